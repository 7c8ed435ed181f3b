"""The benchmark harness: a simulator, a Redis server, and one measured bot process."""

import asyncio
import re
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any, Protocol

from benchmarks import machine
from skullbot.simulator import Limits, Simulator
from tests.servers import NO_RATE_LIMITS, BotProcess, RedisServer
from tests.support.store import Store

UNTHROTTLED_SETTINGS = {**NO_RATE_LIMITS, "think_seconds": 0}
TIMEOUT_SECONDS = 60
_ERROR_LOG_PATTERN = re.compile(r'"level": "(error|critical)"|Traceback')


class BenchmarkError(Exception):
    """The run failed, so its results are invalid."""


class Driver(Protocol):
    """Generates the load of one chat."""

    move_count: int

    async def play(self) -> None: ...


@dataclass(frozen=True)
class Sample:
    seconds: float
    cpu_seconds: float
    moves: list[int]  # by driver
    calls: Counter[tuple[str, int]]  # by method and status

    @property
    def moves_per_cpu_second(self) -> float:
        return sum(self.moves) / self.cpu_seconds

    @property
    def cpu_ms_per_move(self) -> float:
        return 1000 / self.moves_per_cpu_second

    def get_calls_per_move(self, *methods: str) -> float:
        """Return the API calls per move for `methods`, or for all methods if none is given."""
        counts = [n for (method, _), n in self.calls.items() if method in methods or not methods]
        return sum(counts) / sum(self.moves)


class BenchmarkHarness:
    def __init__(self, sim: Simulator, redis: RedisServer, store: Store, directory: str) -> None:
        self.sim, self.redis, self.store, self.directory = sim, redis, store, directory
        self.bot: BotProcess | None = None
        self._drivers: Sequence[Driver] = ()

    @property
    def pid(self) -> int:
        return self.bot.process.pid

    def spawn_bot(
        self, process_class: Callable[..., BotProcess] = BotProcess, **settings: Any
    ) -> None:
        self.bot = process_class(
            self.sim, self.directory, redis_url=self.redis.url, **settings
        ).spawn()

    def require_health(self) -> None:
        if self.bot and (
            self.bot.process.poll() is not None or _ERROR_LOG_PATTERN.search(self.bot.output)
        ):
            raise BenchmarkError(f"the bot died or logged an error:\n{self.bot.output[-3000:]}")

    async def wait_until(
        self, condition: Callable[[], object], interval_seconds: float = 0.1
    ) -> None:
        deadline = monotonic() + TIMEOUT_SECONDS
        while not condition():
            self.require_health()
            if monotonic() > deadline:
                raise BenchmarkError(f"condition was still false after {TIMEOUT_SECONDS} s")
            await asyncio.sleep(interval_seconds)

    async def wait_for_all_drivers_to_move(self) -> None:
        before = self._get_move_counts()
        await self.wait_until(lambda: all(self._get_move_counts_since(before)))

    @asynccontextmanager
    async def run_drivers(
        self, drivers: Sequence[Driver], stagger_seconds: float = 0
    ) -> AsyncIterator[None]:
        """Start `drivers` evenly over `stagger_seconds`, and enter once each has made a move."""
        self._drivers, tasks = drivers, []
        async with asyncio.TaskGroup() as group:
            for driver in drivers:
                tasks.append(group.create_task(driver.play()))
                await asyncio.sleep(stagger_seconds / len(drivers))
            await self.wait_until(lambda: all(self._get_move_counts()))
            yield
            for task in tasks:
                task.cancel()

    async def measure_during(self, awaitable: Awaitable[object]) -> Sample:
        started_at, cpu_seconds = monotonic(), machine.read_cpu_seconds(self.pid)
        moves, calls = self._get_move_counts(), self.sim.counts.copy()
        await awaitable
        self.require_health()
        cpu_seconds = machine.read_cpu_seconds(self.pid) - cpu_seconds
        return Sample(
            monotonic() - started_at,
            cpu_seconds,
            self._get_move_counts_since(moves),
            self.sim.counts - calls,
        )

    async def measure_play(self, seconds: float) -> Sample:
        """Measure for `seconds`. Raise BenchmarkError if a driver then makes no more moves."""
        sample = await self.measure_during(asyncio.sleep(seconds))
        await self.wait_for_all_drivers_to_move()
        return sample

    async def wait_for_moves(self, move_count: int) -> None:
        """Wait until the drivers have made `move_count` more moves in total."""
        before = self._get_move_counts()
        await self.wait_until(lambda: sum(self._get_move_counts_since(before)) >= move_count)

    def _get_move_counts(self) -> list[int]:
        return [driver.move_count for driver in self._drivers]

    def _get_move_counts_since(self, before: list[int]) -> list[int]:
        return [
            current - previous
            for current, previous in zip(self._get_move_counts(), before, strict=True)
        ]


@asynccontextmanager
async def open_harness(
    limits: Limits | None = None, latency: float = 0
) -> AsyncIterator[BenchmarkHarness]:
    async with AsyncExitStack() as stack:
        directory = stack.enter_context(TemporaryDirectory(prefix="skullbot-bench-"))
        redis = stack.enter_context(RedisServer(directory))
        sim = await stack.enter_async_context(Simulator(limits, latency, record=False))
        store = Store(redis.url, sim.bot["id"])
        stack.push_async_callback(store.connection.close)
        harness = BenchmarkHarness(sim, redis, store, directory)
        stack.callback(lambda: harness.bot and harness.bot.kill())
        yield harness
        harness.require_health()
        if harness.bot:
            await harness.bot.stop()  # SIGKILL would abort its in-flight calls
