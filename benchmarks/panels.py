"""Records how long a flip takes to reach every panel, and how long any panel is out of date."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf
from time import monotonic, time
from typing import NamedTuple

from benchmarks.timed_driver import Latency, TimedTableDriver, get_displayed_round
from skullbot.simulator import Message
from skullbot.simulator.changes import Change
from skullbot.store import pubsub
from skullbot.store.errors import TableNotFoundError
from skullbot.store.tables import COMMITS_CHANNEL
from tests.support.store import Store

_FLIP_LINE = re.compile(r"^(\d+)/\d+ [🌹💀]", re.MULTILINE)


class Display(NamedTuple):
    """One revision of a panel."""

    shown_at: float
    round_number: float
    flip_count: int


@dataclass
class TableLog:
    displays: dict[int, list[Display]] = field(default_factory=lambda: defaultdict(list))  # by user
    # The start time of each flip, by (table id, round, number within the round).
    flips: dict[tuple[str, int, int], float] = field(default_factory=dict)
    move_times: set[float] = field(default_factory=set)


class PanelRecorder:
    """Forced moves have no tap, so moves are read from the store after each commit."""

    def __init__(self, store: Store, drivers: Sequence[TimedTableDriver]) -> None:
        self._store = store
        self._logs = {driver: TableLog() for driver in drivers}
        self._clock_offset = monotonic() - time()
        for driver, log in self._logs.items():
            for user in driver.users:
                user.chat.listen(partial(_record_display, log.displays[user.id]))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:

            def handle_commit(message: bytes) -> None:
                tasks.create_task(self._record_commit(message.split()[0].decode()))

            await pubsub.subscribe(
                self._store.connection, COMMITS_CHANNEL, handle_commit, lambda: None
            )

    def get_flip_latencies(self) -> list[Latency]:
        """From each flip to the last panel that shows it. Infinite if a panel never does."""
        return [
            Latency(
                started_at,
                max(
                    _find_flip_time(displays, started_at, round_number, flip_number)
                    for displays in log.displays.values()
                )
                - started_at,
            )
            for log in self._logs.values()
            for (_, round_number, flip_number), started_at in log.flips.items()
        ]

    def get_update_latencies(self) -> list[Latency]:
        """From each move to the next revision of each panel, or to the present if it has none."""
        now = monotonic()
        return [
            Latency(
                moved_at,
                next((d.shown_at for d in displays if d.shown_at >= moved_at), now) - moved_at,
            )
            for log in self._logs.values()
            for displays in log.displays.values()
            for moved_at in log.move_times
        ]

    async def _record_commit(self, table_id: str) -> None:
        driver = next((driver for driver in self._logs if driver.table_id == table_id), None)
        try:
            table = (await self._store.tables.load(table_id)).table
        except TableNotFoundError:
            return
        if driver is None or table.game is None:
            return
        log, game = self._logs[driver], table.game.view()
        moved_at = table.last_activity_at + self._clock_offset
        log.move_times.add(moved_at)
        if table.pending_flip is not None:  # a chosen flip counts from its tap
            key = (table_id, game.round, game.flipped + 1)
            log.flips.setdefault(key, driver.recent_taps[-1].sent_at)
        elif game.flipped:
            log.flips.setdefault((table_id, game.round, game.flipped), moved_at)


def _record_display(displays: list[Display], change: Change, message: Message) -> None:
    if message.from_bot and change != "deleted":
        flip_count = max(map(int, _FLIP_LINE.findall(message.text)), default=0)
        displays.append(Display(monotonic(), get_displayed_round(message), flip_count))


def _find_flip_time(
    displays: list[Display], started_at: float, round_number: int, flip_number: int
) -> float:
    for display in displays:
        if display.shown_at >= started_at:
            if round_number < display.round_number < inf:
                break
            if display.round_number >= round_number and display.flip_count >= flip_number:
                return display.shown_at
    return inf
