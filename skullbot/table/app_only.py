"""A table that is displayed only in the Mini App needs no worker after a move.

It has no message to update, so the move's own commit can start the timers and set the due time.
"""

from math import inf
from typing import NamedTuple

from skullbot.table.automatic import get_next_step
from skullbot.table.model import Table
from skullbot.table.timers import TurnTimer
from skullbot.table.values import Frontend

# An outage only postpones a step, and the worker checks again when the table is due.
_NO_OUTAGES = frozendict.fromkeys(Frontend, -inf)


class AppOnlyPlan(NamedTuple):
    timers: list[TurnTimer]
    due_at: float


def plan_app_only_turns(
    table: Table,
    timers: list[TurnTimer],
    watching_ids: frozenset[int],
    think_seconds: float,
    now: float,
) -> AppOnlyPlan | None:
    """Return None if a chat may have to display the move that `table` has just had."""
    has_board = table.chat is not None and not table.is_practice
    if has_board or table.spectators or table.ending or not watching_ids.issuperset(table.user_ids):
        return None
    running = {(timer.seat_index, timer.turn_id): timer for timer in timers}
    indexes = [] if table.is_practice else table.awaited_seat_indexes
    turns = [(index, table.seats[index].turn_id) for index in indexes]
    timers = [running.get(turn) or TurnTimer(*turn, now, Frontend.APP) for turn in turns]
    return AppOnlyPlan(timers, get_next_step(table, timers, _NO_OUTAGES, think_seconds).due_at)
