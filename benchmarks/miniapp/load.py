"""Plays tables of six over WebSockets, and measures each move until all six have its frame."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import batched
from time import monotonic
from typing import NamedTuple

from benchmarks import machine
from benchmarks.harness import TIMEOUT_SECONDS, BenchmarkError
from benchmarks.miniapp.sockets import ClientSocket

SEAT_COUNT = 6
CONNECT_BATCH_SIZE = 20  # tables


class TableLoad(ABC):
    def __init__(self) -> None:
        self.sockets = [ClientSocket(self.handle_message) for _ in range(SEAT_COUNT)]
        self.latencies: list[float] = []
        self.error: bytes | None = None
        self._waiting_sockets: set[ClientSocket] = set()
        self._sent_at = 0.0
        self._interval_seconds = 0.0
        self._due_at = float("inf")
        self._timer: asyncio.TimerHandle | None = None

    @abstractmethod
    async def connect(self) -> None:
        """Return when every seat has the table's state."""

    @abstractmethod
    def handle_message(self, socket: ClientSocket, message: bytes) -> None:
        """Call `record_view` if `message` is a new state of the game."""

    @abstractmethod
    def send_move(self) -> bool:
        """Return False if no seat has a move."""

    def start(self, delay_seconds: float, interval_seconds: float) -> None:
        """A move that cannot be made on time is made as soon as it can, which keeps the rate."""
        self._due_at, self._interval_seconds = monotonic() + delay_seconds, interval_seconds
        self._move_if_due()

    def stop(self) -> None:
        self._due_at = float("inf")
        if self._timer:
            self._timer.cancel()

    def record_view(self, socket: ClientSocket) -> None:
        if socket in self._waiting_sockets:
            self._waiting_sockets.remove(socket)
            if not self._waiting_sockets:
                self.latencies.append(monotonic() - self._sent_at)
        self._move_if_due()

    def _move_if_due(self) -> None:
        if self._waiting_sockets or self._timer or self._due_at == float("inf"):
            return
        if (delay := self._due_at - (now := monotonic())) > 0.001:
            self._timer = asyncio.get_running_loop().call_later(delay, self._handle_timer)
        elif self.send_move():
            self._waiting_sockets, self._sent_at = set(self.sockets), now
            self._due_at += self._interval_seconds

    def _handle_timer(self) -> None:
        self._timer = None
        self._move_if_due()


class LoadSample(NamedTuple):
    seconds: float
    cpu_seconds: list[float]  # by process
    latencies: list[float]  # one for each move

    def get_cpu_ms_per_move(self, process_index: int = 0) -> float:
        return 1000 * self.cpu_seconds[process_index] / len(self.latencies)


@asynccontextmanager
async def connect_tables(tables: Sequence[TableLoad]) -> AsyncIterator[None]:
    for batch in batched(tables, CONNECT_BATCH_SIZE, strict=False):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await asyncio.gather(*[table.connect() for table in batch])
    try:
        yield
    finally:
        for table in tables:
            table.stop()
            for socket in table.sockets:
                socket.close()


async def measure_load(
    tables: Sequence[TableLoad], pids: Sequence[int], seconds: float
) -> LoadSample:
    for table in tables:
        table.latencies.clear()
    started_at, cpu_before = monotonic(), [machine.read_cpu_seconds(pid) for pid in pids]
    await asyncio.sleep(seconds)
    cpu_seconds = [machine.read_cpu_seconds(p) - b for p, b in zip(pids, cpu_before, strict=True)]
    for table in tables:
        if table.error or any(socket.is_closed for socket in table.sockets):
            raise BenchmarkError(f"a socket closed or got an error: {table.error!r}")
    latencies = [*table.latencies for table in tables]
    if not latencies:
        raise BenchmarkError(f"no table made a move in {seconds} s")
    return LoadSample(monotonic() - started_at, cpu_seconds, latencies)
