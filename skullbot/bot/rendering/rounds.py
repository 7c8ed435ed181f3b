"""The lines that describe a round: its heading, its latest moves, its reveal and its summary."""

from fsm import WINS_NEEDED, Event, Kind, Phase
from skullbot.bot.rendering.names import get_player_names
from skullbot.bot.rendering.screen import format_bold
from skullbot.i18n import Translator
from skullbot.table.view import TableView
from skullbot.texts import events as event_texts
from skullbot.texts.symbols import format_tiles
from skullbot.texts.turns import PHASE_NAMES

_MIN_CLOSE_CALL_BID = 3
_MAX_LISTED_BIDS = 12
_MAX_LISTED_FLIPS = 12
_FLIPPED_FACES = frozendict({Kind.FOUND_FLOWER: "🌹", Kind.FOUND_SKULL: "💀"})


def format_round_heading(_: Translator, round_number: int, phase: Phase) -> str:
    return f"{format_bold(_('Round {number}', number=round_number))} · {_(PHASE_NAMES[phase])}"


def format_round_summary(_: Translator, view: TableView, round_number: int) -> list[list[str]]:
    """Return a finished round as blocks of lines."""
    events, names = view.game.events_of(round_number), get_player_names(_, view).html
    all_bids = [f"{names[event.seat]} {event.value}" for event in events if event.kind is Kind.BID]
    bids = "… " * (len(all_bids) > _MAX_LISTED_BIDS) + ", ".join(all_bids[-_MAX_LISTED_BIDS:])
    return [
        [format_round_heading(_, round_number, Phase.ROUND_END), _("Bids: {bids}", bids=bids)],
        _format_reveal(_, names, events, _MAX_LISTED_FLIPS),
        _format_outcome(_, names, view, round_number),
    ]


def format_current_round(_: Translator, view: TableView, is_compact: bool) -> list[str]:
    """Return the latest moves or, once the challenge has begun, the reveal."""
    game, names = view.game, get_player_names(_, view).html
    events, max_event_count = game.events_of(game.round), 1 if is_compact else 3
    if game.phase in (Phase.PLACING, Phase.BIDDING):
        # The leader is in the heading, and the first tiles are in the seats' lines.
        moves = events[1 + sum([1 for seat in game.seats if seat.tiles]) :]
        if not moves and game.round > 1:
            return [event_texts.format_previous_round(_, names, view)]
        return [event_texts.format_event(_, names, e, game.laid) for e in moves[-max_event_count:]]
    lines = _format_reveal(_, names, events, max_event_count + 1)
    if game.phase is not Phase.REVEALING:
        return [*lines, *_format_outcome(_, names, view, game.round)]
    if next_flip := event_texts.format_next_flip(_, names, view):
        lines.append(f"{game.flipped + 1}/{game.bid} 🫳 {next_flip}")
    elif is_compact:  # a button for each stack follows, so only the latest line fits
        del lines[:-1]
    else:
        lines.append(f"{game.flipped + 1}/{game.bid} ❓")
    if game.seats[game.to_move[0]].wins == WINS_NEEDED - 1:
        lines.append(f"⚡ {format_bold(_('This is for the game!'))}")
    return lines


def format_shown_stacks(_: Translator, view: TableView) -> list[str]:
    return [
        f"👀 {_('Round {number}', number=view.last_finished_round)}: "
        + _("{name} had placed {tiles}", name=name, tiles=format_tiles(seat.shown_stack))
        for name, seat in zip(get_player_names(_, view).html, view.seats, strict=True)
        if seat.shown_stack
    ]


def _format_outcome(
    _: Translator, names: list[str], view: TableView, round_number: int
) -> list[str]:
    headline, *consequences = event_texts.format_outcome(_, names, view, round_number)
    return [format_bold(headline), *consequences]


def _format_reveal(
    _: Translator, names: list[str], events: list[Event], max_line_count: int
) -> list[str]:
    """List each flip. The earliest ones share a line if there are more than `max_line_count`."""
    placed_count = sum([event.kind in (Kind.PLACED, Kind.PLACED_LOAN) for event in events])
    challenge = next(event for event in events if event.kind is Kind.CHALLENGED)
    flips, bid = [event for event in events if event.kind in _FLIPPED_FACES], challenge.value
    lines = [f"🎯 {format_bold(event_texts.format_event(_, names, challenge, placed_count))}"]
    if bid == placed_count:
        # Translators: a bid of all the tiles on the table.
        lines.insert(0, f"🔥 {_('Burn out: every tile on the table!')}")
    merged_count = len(flips) - max_line_count + 1 if len(flips) > max_line_count else 0
    if merged_count:  # a skull ends the reveal, so these are flowers
        lines.append(f"{merged_count}/{bid} {'🌹' * merged_count}")
    for number, (kind, seat_index, owner) in enumerate(flips[merged_count:], merged_count + 1):
        # Translators: where a flipped tile came from; it follows the tile's emoji.
        source = _("from {name}", name=names[owner])
        if owner == seat_index:
            # Translators: where a flipped tile came from; it follows the tile's emoji.
            source = _("own tile")
        lines.append(f"{number}/{bid} {_FLIPPED_FACES[kind]} {source}")
        if kind is Kind.FOUND_SKULL and number == bid >= _MIN_CLOSE_CALL_BID:
            lines.append(_("So close! It was the very last flip."))
    return lines
