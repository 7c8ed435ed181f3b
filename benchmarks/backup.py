"""Duration of a backup and a restore, and how long a backup delays the games in play."""

import asyncio
from pathlib import Path
from time import monotonic

from benchmarks.driver import TableDriver
from benchmarks.harness import UNTHROTTLED_SETTINGS, BenchmarkError, BenchmarkHarness, open_harness
from benchmarks.results import Result
from benchmarks.seeding import seed_tables
from benchmarks.strategies import choose_typical_move
from tests.servers import BotProcess

TABLE_COUNTS = (10_000, 100_000)
PLAYING_TABLE_COUNT = 8
THINK_SECONDS = (0.1, 0.3)
ROUND_NUMBER = 4
PROBE_INTERVAL_SECONDS = 0.01


async def measure(duration_factor: float) -> list[Result]:
    return [*await _measure_with_tables(table_count) for table_count in TABLE_COUNTS]


async def _measure_with_tables(table_count: int) -> list[Result]:
    async with open_harness() as harness:
        file = Path(harness.directory, "backup")
        await seed_tables(harness.store, table_count, choose_typical_move, ROUND_NUMBER)
        harness.spawn_bot(**UNTHROTTLED_SETTINGS)
        drivers = [
            TableDriver(harness.sim, think_seconds=THINK_SECONDS)
            for _ in range(PLAYING_TABLE_COUNT)
        ]
        write_seconds: list[float] = []
        async with harness.run_drivers(drivers), asyncio.TaskGroup() as group:
            group.create_task(_probe_writes(harness, write_seconds))
            backup = await harness.measure_during(_run_command(harness, "backup", file))
            group.cancel()
        megabytes = file.stat().st_size / 10**6
        content = file.read_bytes()
    async with open_harness() as harness:
        (file := Path(harness.directory, "backup")).write_bytes(content)
        started_at = monotonic()
        await _run_command(harness, "restore", file)
        restore_seconds = monotonic() - started_at
        if await harness.store.tables.count_open_tables() < table_count:
            raise BenchmarkError(f"fewer than {table_count} tables were restored")
    label = f"{table_count:,} tables"
    return [
        Result(
            f"{label}: backup", backup.seconds, "s", note=f"{sum(backup.moves)} moves meanwhile"
        ),
        Result(f"{label}: slowest write meanwhile", max(write_seconds), "s", maximum=1),
        Result(f"{label}: file", megabytes, "MB"),
        Result(f"{label}: restore", restore_seconds, "s"),
    ]


async def _probe_writes(harness: BenchmarkHarness, durations: list[float]) -> None:
    while True:
        started_at = monotonic()
        await harness.store.connection.execute("INCR", "probe")
        durations.append(monotonic() - started_at)
        await asyncio.sleep(PROBE_INTERVAL_SECONDS)


async def _run_command(harness: BenchmarkHarness, name: str, file: Path) -> None:
    command = BotProcess(harness.sim, harness.directory, name, file, redis_url=harness.redis.url)
    if await asyncio.to_thread(command.spawn().process.wait):
        raise BenchmarkError(f"{name} failed:\n{command.output}")
