"""CPU and memory cost of idle open tables."""

import asyncio
from dataclasses import dataclass
from time import monotonic

from benchmarks import cpu, machine
from benchmarks.driver import TableDriver
from benchmarks.harness import UNTHROTTLED_SETTINGS, BenchmarkError, BenchmarkHarness, open_harness
from benchmarks.results import Result
from benchmarks.seeding import seed_tables
from benchmarks.strategies import Strategy, choose_prolonging_move, choose_typical_move

SMALL_TABLE_COUNT, LARGE_TABLE_COUNT = 1_000, 10_000
MIDDLE_ROUND, LATE_ROUND = 4, 18  # 18 is the last round that can have all six players
IDLE_SECONDS = 10


@dataclass(frozen=True)
class ScaleRun:
    cpu_ms_per_move: float
    results: list[Result]


async def measure(duration_factor: float) -> list[Result]:
    small_run, large_run = (
        await _measure_with_idle_tables(SMALL_TABLE_COUNT, duration_factor),
        await _measure_with_idle_tables(LARGE_TABLE_COUNT, duration_factor),
    )
    async with open_harness() as harness:
        late_kilobytes = await _measure_kilobytes_per_table(
            harness, SMALL_TABLE_COUNT, choose_prolonging_move, LATE_ROUND
        )
    growth = large_run.cpu_ms_per_move / small_run.cpu_ms_per_move
    return [
        *small_run.results,
        *large_run.results,
        Result(
            f"CPU a move, {LARGE_TABLE_COUNT:,} open against {SMALL_TABLE_COUNT:,}",
            growth,
            "x",
            maximum=1.2,
        ),
        Result(f"Redis for a table in round {LATE_ROUND}", late_kilobytes, "KB", maximum=10),
    ]


async def _measure_with_idle_tables(table_count: int, duration_factor: float) -> ScaleRun:
    async with open_harness() as harness:
        kilobytes_per_table = await _measure_kilobytes_per_table(
            harness, table_count, choose_typical_move, MIDDLE_ROUND
        )
        startup_seconds = await _measure_time_to_first_poll(harness)
        await asyncio.sleep(2)  # the command menus are still being registered
        idle = await harness.measure_during(asyncio.sleep(IDLE_SECONDS * duration_factor))
        if harness.sim.counts["editMessageText", 400] or harness.sim.counts["sendMessage", 400]:
            raise BenchmarkError("the seeded tables caused API calls")
        cpu_ms_per_move = (
            await cpu.measure_under_load(harness, TableDriver, duration_factor * 3)
        ).cpu_ms_per_move
        memory = machine.read_peak_resident_bytes(harness.pid) / 10**6
        if await harness.store.tables.count_open_tables() < table_count:
            raise BenchmarkError("the seeded tables did not stay open")
    label = f"{table_count:,} open"
    results = [
        Result(f"{label}: start to first poll", startup_seconds, "s", maximum=1.5),
        Result(f"{label}: idle, of a core", 100 * idle.cpu_seconds / idle.seconds, "%", maximum=1),
        Result(
            f"{label}: CPU a move", cpu_ms_per_move, "ms", note=f"{cpu.TABLE_COUNT} more in play"
        ),
        Result(f"{label}: peak memory", memory, "MB", maximum=100),
        Result(
            f"{label}: Redis for a table in round {MIDDLE_ROUND}",
            kilobytes_per_table,
            "KB",
            maximum=10,
        ),
    ]
    return ScaleRun(cpu_ms_per_move, results)


async def _measure_kilobytes_per_table(
    harness: BenchmarkHarness, table_count: int, strategy: Strategy, round_number: int
) -> float:
    """Seed `table_count` tables, and return Redis KB per table, with indexes and overhead."""

    def get_used_memory() -> int:
        memory = harness.redis.client.info("memory")
        return memory["used_memory"] - memory["mem_clients_normal"] - memory["mem_aof_buffer"]

    before = get_used_memory()
    await seed_tables(harness.store, table_count, strategy, round_number)
    return (get_used_memory() - before) / table_count / 1000


async def _measure_time_to_first_poll(harness: BenchmarkHarness) -> float:
    user = harness.sim.add_user("Ann")
    user.say(user.chat, "/help")  # a poll is counted on return, so queue an update
    started_at = monotonic()
    harness.spawn_bot(**UNTHROTTLED_SETTINGS)
    await harness.wait_until(lambda: harness.sim.counts["getUpdates", 200], interval_seconds=0.005)
    return monotonic() - started_at
