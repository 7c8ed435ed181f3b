"""A table driver that records prompt and board latencies."""

import asyncio
import re
from collections import deque
from math import inf
from time import monotonic, time
from typing import NamedTuple

from benchmarks.driver import TableDriver
from benchmarks.harness import BenchmarkHarness
from skullbot.simulator import Message, Tap, User
from skullbot.simulator.changes import Change
from skullbot.table.model import Seat

_ROUND_HEADING = re.compile(r"Round (\d+) ·")


def get_displayed_round(message: Message) -> float:
    """Return the latest round that `message` shows. A game's result has no heading: infinity."""
    return max(map(int, _ROUND_HEADING.findall(message.text)), default=inf)


class Latency(NamedTuple):
    started_at: float
    seconds: float


class TimedTableDriver(TableDriver):
    def __init__(self, harness: BenchmarkHarness, think_seconds: tuple[float, float]) -> None:
        super().__init__(harness.sim, think_seconds=think_seconds)
        self.prompt_latencies: list[Latency] = []
        self.board_latencies: list[Latency] = []
        self._updater = harness.store.updater
        self.recent_taps: deque[Tap] = deque(maxlen=2 * self.user_count)
        self._pending_moves: list[tuple[int, Tap]] = []  # (round, tap) not yet on the board
        self._turn_started_at: dict[int, float] = {}  # of the last timed turn, by user id
        self.group.listen(self._on_group_change)

    def on_move(self, user: User, tap: Tap) -> None:
        self.recent_taps.append(tap)
        self._pending_moves.append((self.round, tap))

    async def on_prompt(self, user: User, panel: Message) -> None:
        shown_at = panel.edited_at or panel.sent_at
        table = await self._updater.load_table(self.table_id)
        seat = table.seats[table.require_seat_index(user.id)]
        self._turn_started_at[user.id] = seat.turn_started_at
        self.prompt_latencies.append(self._get_prompt_latency(seat, shown_at))

    async def record_pending_latencies(self) -> None:
        """Record each undelivered prompt and board update with its latency so far."""
        table = await self._updater.load_table(self.table_id)
        await asyncio.sleep(0.1)  # let on_prompt record a prompt that just arrived
        now = monotonic()
        for seat in (table.seats[index] for index in table.awaited_seat_indexes):
            if self._turn_started_at.get(seat.user_id, 0) < seat.turn_started_at:
                self.prompt_latencies.append(self._get_prompt_latency(seat, now))
        self._record_board_latencies(through_round=inf)

    def _get_prompt_latency(self, seat: Seat, until: float) -> Latency:
        """Return the latency from the tap that began the turn or, after a deliberate pause, from
        the bot's own move. Only the stored turn start distinguishes the two.
        """
        saved_at = seat.turn_started_at - time() + monotonic()
        causes = (
            t.sent_at for t in self.recent_taps if t.sent_at <= saved_at <= (t.answered_at or until)
        )
        started_at = min(causes, default=saved_at)
        return Latency(started_at, until - started_at)

    def _on_group_change(self, change: Change, message: Message) -> None:
        if message.from_bot and change != "deleted":
            self._record_board_latencies(get_displayed_round(message))

    def _record_board_latencies(self, through_round: float) -> None:
        now = monotonic()
        shown = [tap for round_number, tap in self._pending_moves if round_number <= through_round]
        self.board_latencies += [Latency(tap.sent_at, now - tap.sent_at) for tap in shown]
        del self._pending_moves[: len(shown)]
