"""The part of a frame that every viewer gets. It is built from the public view."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from fsm import WINS_NEEDED, Event, Flip, Kind, Phase
from skullbot.i18n import Translator
from skullbot.miniapp.presenter.names import get_player_names, isolate_direction
from skullbot.miniapp.protocol import FlippedTile, PublicSeat, PublicTable, TileSide, Timer
from skullbot.table.options import Options
from skullbot.table.view import TableView
from skullbot.texts import events as event_texts
from skullbot.texts import status
from skullbot.texts.options import format_enabled_variants
from skullbot.texts.tables import format_table_title
from skullbot.texts.turns import PHASE_NAMES

MAX_DETAIL_COUNT = 4
MAX_LOGGED_EVENT_COUNT = 5

# A line stays in the log for several moves.
_format_event = lru_cache(maxsize=8192)(event_texts.format_event)


class _Round:
    """The current round, rebuilt from its events: at its end, the game has cleared the stacks."""

    def __init__(self, view: TableView) -> None:
        self.stacks: list[list[TileSide]] = [[] for _ in view.seats]
        self.flips: list[FlippedTile] = []
        self.outcome: Literal["success", "failure"] | None = None
        self.placed_count = self.bid = 0
        self.bidder: int | None = None
        self.described_events: list[tuple[Event, int]] = []  # with the tiles placed until then
        for event in view.game.events_of(view.game.round):
            kind, seat_index, value = event
            if kind is Kind.PLACED or kind is Kind.PLACED_LOAN:
                stack = self.stacks[seat_index]
                stack.append("back" if kind is Kind.PLACED else "loan_back")
                self.placed_count += 1
                if len(stack) > 1:
                    self.described_events.append((event, self.placed_count))
            elif kind <= Kind.CHALLENGED:
                self.described_events.append((event, self.placed_count))
                if kind is Kind.BID or kind is Kind.CHALLENGED:
                    self.bid, self.bidder = value, seat_index
            elif kind is Kind.FOUND_FLOWER or kind is Kind.FOUND_SKULL:
                self._flip_top_tile(value, is_skull=kind is Kind.FOUND_SKULL)
            elif kind is Kind.MET_BID:
                self.outcome = "success"

    def _flip_top_tile(self, owner: int, is_skull: bool) -> None:
        stack = self.stacks[owner]
        level = len(stack) - 1 - sum([flip.owner == owner for flip in self.flips])
        flip = FlippedTile(owner, "loan" if stack[level] == "loan_back" else "flower")
        if is_skull:
            flip, self.outcome = FlippedTile(owner, "skull"), "failure"
        stack[level] = flip.face
        self.flips.append(flip)


def create_public_table(_: Translator, view: TableView, timers: Mapping[int, Timer]) -> PublicTable:
    assert view.seat_index is None, "view must be the public view"
    subheading = _format_subheading(_, format_title(_, view), view.options)
    if view.is_lobby:
        return _create_lobby_table(_, view, subheading)
    game, names, current = view.game, get_player_names(view).isolated, _Round(view)
    log = [
        _format_event(_, names, event, placed_count)
        for event, placed_count in current.described_events[-MAX_LOGGED_EVENT_COUNT:]
    ]
    headline, details = log[-1], []
    if current.outcome:
        headline, *details = outcome = event_texts.format_outcome(_, names, view, game.round)
        log += outcome
    elif game.phase is Phase.REVEALING:
        headline = event_texts.format_next_flip(_, names, view) or headline
        if game.seats[game.to_move[0]].wins == WINS_NEEDED - 1:
            details.append(f"⚡ {_('This is for the game!')}")
    elif game.round > 1 and len(current.described_events) == 1:
        details.append(event_texts.format_previous_round(_, names, view))
    notices = [*status.format_absences(_, names, view), status.format_end_votes(_, view)]
    log += filter(None, [event_texts.format_shot_tally(_, names, view), *notices])
    if view.is_paused:
        headline, details = _("Paused until somebody is back."), []
    elif view.end_vote_count:
        details.append(notices[-1])
    return PublicTable(
        game.phase.value,
        format_heading(_, view),
        _create_seats(_, view, current, timers),
        subheading,
        game.round,
        current.placed_count,
        current.bid,
        current.bidder,
        tuple(current.flips),
        view.forced_move.owner if type(view.forced_move) is Flip and not view.is_paused else None,
        current.outcome,
        game.winner,
        view.is_paused,
        headline,
        tuple(details[:MAX_DETAIL_COUNT]),
        tuple(log),
    )


def format_title(_: Translator, view: TableView) -> str:
    return format_table_title(_, view, lambda text: text and isolate_direction(text))


def format_heading(_: Translator, view: TableView) -> str:
    if view.is_lobby:
        return _("Who is in for Skull?")
    return f"{_('Round {number}', number=view.game.round)} · {_(PHASE_NAMES[view.game.phase])}"


@lru_cache(maxsize=4096)
def _format_subheading(_: Translator, title: str, options: Options) -> str:
    return " · ".join(filter(None, [title, *format_enabled_variants(_, options)]))


def _create_lobby_table(_: Translator, view: TableView, subheading: str) -> PublicTable:
    names = get_player_names(view).plain
    seats = [
        PublicSeat(names[index], is_leader=index == view.host_index, is_computer=seat.is_computer)
        for index, seat in enumerate(view.seats)
    ]
    invited = ", ".join(map(isolate_direction, view.invited_names))
    return PublicTable(
        "lobby",
        format_heading(_, view),
        tuple(seats),
        subheading,
        headline=status.format_lobby_status(_, view),
        details=(_("Seats kept for {names}", names=invited),) if invited else (),
    )


def _create_seats(
    _: Translator, view: TableView, current: _Round, timers: Mapping[int, Timer]
) -> tuple[PublicSeat, ...]:
    game, names, seats = view.game, get_player_names(view).plain, []
    is_bidding = game.phase is Phase.BIDDING
    is_over = game.phase is Phase.ROUND_END or game.phase is Phase.GAME_OVER
    movers = () if view.ending or view.is_paused or view.is_result_held else game.to_move
    for index, (info, seat) in enumerate(zip(view.seats, game.seats, strict=True)):
        has_passed, has_placed_loan = is_bidding and seat.passed, seat.loan_at is not None
        seats.append(
            PublicSeat(
                names[index],
                seat.tiles,
                seat.tiles if is_over else seat.tiles - seat.placed + has_placed_loan,
                seat.borrowed and not has_placed_loan,
                tuple(current.stacks[index]),
                info.shown_stack,  # type: ignore[arg-type]  # a Tile's value is its Face
                seat.wins,
                seat.bid if is_bidding else current.bid * (index == current.bidder),
                _("passed") if has_passed else "" if seat.tiles else _("out"),
                has_passed,
                not seat.tiles,
                index == game.leader,
                index in movers,
                info.is_computer or info.is_away,
                timers.get(index),
            )
        )
    return tuple(seats)
