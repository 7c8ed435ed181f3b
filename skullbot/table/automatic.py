"""What happens without a request: forced moves, computer moves, timeouts and expiry."""

from collections.abc import Callable
from enum import Enum, auto
from random import Random
from typing import NamedTuple
from zlib import crc32

from fsm import Discard, Move, Pass, Phase, Place, View
from skullbot.table import closing, matches, play, presence
from skullbot.table.model import Table
from skullbot.table.notation import count_log_entries
from skullbot.table.options import Level
from skullbot.table.timers import (
    OutageEnds,
    TurnTimer,
    get_expiry_time,
    get_running_timers,
    get_time_limit,
    get_turn_timeout,
)
from skullbot.table.values import Ending, Frontend

MAX_CONSECUTIVE_TIMEOUTS = 2  # then a computer plays for the user

# Delays, as multiples of the think time.
CHOSEN_FLIP_DELAY = 0.4  # from choosing a tile to showing its face
FORCED_MOVE_DELAY = 0.75
RESULT_DELAY = 1.5  # from a round's result to the next round

type MoveChooser = Callable[[View, Level, Random], Move]


class StepKind(Enum):
    FORCED_MOVE = auto()
    COMPUTER_MOVE = auto()
    AUTO_PASS = auto()
    INVITATION_EXPIRY = auto()
    MATCH_START = auto()
    VOTED_END = auto()
    TIME_LIMIT = auto()
    TIMEOUT = auto()
    EXPIRY = auto()


_MOVE_KINDS = (StepKind.FORCED_MOVE, StepKind.COMPUTER_MOVE, StepKind.AUTO_PASS, StepKind.TIMEOUT)
_ENDINGS_BY_KIND = frozendict(
    {
        StepKind.VOTED_END: Ending.STOPPED,
        StepKind.TIME_LIMIT: Ending.TIMED_OUT,
        StepKind.EXPIRY: Ending.DESERTED,
    }
)


class Step(NamedTuple):
    due_at: float
    kind: StepKind
    seat_index: int = 0
    frontend: Frontend | None = None  # for a timeout: where the user's move would arrive

    @property
    def is_move(self) -> bool:
        return self.kind in _MOVE_KINDS


def get_next_step(
    table: Table, timers: list[TurnTimer], outage_ends: OutageEnds, think_seconds: float
) -> Step:
    step = Step(get_expiry_time(table, outage_ends), StepKind.EXPIRY)
    if table.has_end_votes and closing.has_majority_to_end(table):  # a non-voter has left
        return Step(table.last_activity_at, StepKind.VOTED_END)
    if table.invitations:
        return Step(table.invitations_expire_at, StepKind.INVITATION_EXPIRY)
    if table.game is None and table.starts_at:
        return Step(table.starts_at, StepKind.MATCH_START)
    if table.tournament:
        step = Step(get_time_limit(table, outage_ends), StepKind.TIME_LIMIT)
    if table.game is None or table.is_paused:
        return step
    is_forced = table.forced_move is not None
    delay = think_seconds if _has_active_user(table) else 0
    running_timers = get_running_timers(table, timers, outage_ends)
    for index in table.game.to_move:
        seat = table.seats[index]
        if is_forced:
            due_at = seat.turn_started_at + delay * _get_forced_delay_factor(table)
            candidate = Step(due_at, StepKind.FORCED_MOVE, index)
        elif not seat.is_present or table.is_auto_passing(index):
            due_at = seat.turn_started_at + delay * _get_delay_factor(table, index)
            kind = StepKind.AUTO_PASS if seat.is_present else StepKind.COMPUTER_MOVE
            candidate = Step(due_at, kind, index)
        elif timer := running_timers.get(index):
            due_at = timer.started_at + get_turn_timeout(table)
            candidate = Step(due_at, StepKind.TIMEOUT, index, timer.frontend)
        else:
            continue
        if candidate.due_at < step.due_at:
            step = candidate
    return step


def apply_step(
    table: Table,
    step: Step,
    choose_move: MoveChooser,
    rng: Random,
    now: float,
    is_staged: bool = False,
) -> None:
    if step.kind is StepKind.INVITATION_EXPIRY:
        table.invitations = []
        return
    if step.kind is StepKind.MATCH_START:
        matches.start_match(table, rng.randbytes(32).hex(), now)
        return
    if ending := _ENDINGS_BY_KIND.get(step.kind):
        table.close(ending, now)
        return
    seat, view = table.seats[step.seat_index], table.require_game().view(step.seat_index)
    match step.kind:
        case StepKind.FORCED_MOVE:
            move = table.forced_move or view.legal_moves[0]
        case StepKind.AUTO_PASS:
            move, seat.timeout_count = Pass(), 0  # like any move that the user chose
        case StepKind.COMPUTER_MOVE:
            move = choose_move(view, "normal" if seat.user_id else table.options.level, rng)
        case StepKind.TIMEOUT:
            move = _choose_timeout_move(view, rng)
            if not table.is_shouting:  # there, a timeout is a normal way to pass
                seat.timeout_count += 1
                is_no_show = table.tournament is not None and not seat.last_tap_at
                if seat.timeout_count >= MAX_CONSECUTIVE_TIMEOUTS or is_no_show:
                    presence.mark_away(table, step.seat_index)
    if seat.user_id and step.kind in (StepKind.COMPUTER_MOVE, StepKind.TIMEOUT):
        table.substituted_move_indexes.append(count_log_entries(table.move_log or b""))
    play.apply_move(table, step.seat_index, move, now, is_staged and _has_active_user(table))


def _has_active_user(table: Table) -> bool:
    """Without one, the computers finish with no delay, which frees the chat for a new table."""
    return table.is_practice or any(
        seat.is_present and not table.is_eliminated(index) for index, seat in enumerate(table.seats)
    )


def _get_forced_delay_factor(table: Table) -> float:
    if table.pending_flip is not None:
        return CHOSEN_FLIP_DELAY
    return RESULT_DELAY if table.require_game().phase is Phase.ROUND_END else FORCED_MOVE_DELAY


def _get_delay_factor(table: Table, seat_index: int) -> float:
    """Return a factor from 0.6 to 1.4. It depends on public data only, so it leaks no tile."""
    key = f"{table.id}/{seat_index}/{table.seats[seat_index].turn_id}"
    return 0.6 + 0.8 * crc32(key.encode()) / 2**32


def _choose_timeout_move(view: View, rng: Random) -> Move:
    """Choose a move whose public effect is independent of the seat's hidden tiles."""
    match view.phase:
        case Phase.PLACING:
            return Place(rng.choice(view.hand)) if view.hand else view.legal_moves[0]
        case Phase.BIDDING:
            return Pass()
        case Phase.PENALTY if view.seat == view.bidder:
            return Discard(rng.choice(view.owned))
        case _:
            return rng.choice(view.legal_moves)
