"""Turn timers: deadlines, reminders and the effect of outages on them."""

from collections.abc import Mapping
from math import inf

from msgspec import Struct

from skullbot.table.model import Table
from skullbot.table.options import DAY_SECONDS
from skullbot.table.values import Frontend

REMINDER_SECONDS = 20
LOBBY_EXPIRY_SECONDS = 3600
GRACE_SECONDS = 600  # an outage does not restart a timeout that has more than this left
GRACE_TURN_COUNT = 6
MIN_SHOUTING_SECONDS = 8


class TurnTimer(Struct, frozen=True, array_like=True):
    """When the prompt for a turn was delivered, and which front end shows it."""

    seat_index: int
    turn_id: int
    started_at: float
    frontend: Frontend = Frontend.CHAT


type OutageEnds = Mapping[Frontend, float]  # when each front end's last outage ended


def get_running_timers(
    table: Table, timers: list[TurnTimer], outage_ends: OutageEnds
) -> dict[int, TurnTimer]:
    """Return the timers of the current turns by seat index, adjusted for outages."""
    if table.is_practice:
        return {}
    timeout = get_turn_timeout(table)
    return {
        timer.seat_index: TurnTimer(
            timer.seat_index,
            timer.turn_id,
            adjust_start_for_outage(timer.started_at, timeout, outage_ends[timer.frontend]),
            timer.frontend,
        )
        for timer in timers
        if timer.turn_id == table.seats[timer.seat_index].turn_id
    }


def adjust_start_for_outage(started_at: float, timeout: float, outage_ended_at: float) -> float:
    """Return `outage_ended_at` if too little of `timeout` remained then, else `started_at`."""
    remaining_seconds = started_at + timeout - outage_ended_at
    return outage_ended_at if remaining_seconds < min(timeout, GRACE_SECONDS) else started_at


def get_turn_timeout(table: Table) -> float:
    seconds = table.turn_seconds
    return max(seconds / 9, min(seconds, MIN_SHOUTING_SECONDS)) if table.is_shouting else seconds


def get_reminder_delay(table: Table) -> float:
    if table.is_shouting:  # a short timeout is a normal way to pass there
        return REMINDER_SECONDS if get_turn_timeout(table) > REMINDER_SECONDS else inf
    return min(REMINDER_SECONDS, table.turn_seconds / 2)


def get_time_limit(table: Table, outage_ends: OutageEnds) -> float:
    """Return when a tournament table is stopped. An outage leaves it a few more turns."""
    if table.tournament is None:
        return inf
    grace_seconds = GRACE_TURN_COUNT * table.turn_seconds
    return max(table.tournament.ends_at, outage_ends[Frontend.CHAT] + grace_seconds)


def get_expiry_time(table: Table, outage_ends: OutageEnds) -> float:
    """Return when the table closes if it has no further activity."""
    minimum = LOBBY_EXPIRY_SECONDS if table.game is None else DAY_SECONDS
    timeout = max(minimum, 3 * table.turn_seconds)
    outage_ended_at = outage_ends[Frontend.CHAT]
    return adjust_start_for_outage(table.last_activity_at, timeout, outage_ended_at) + timeout
