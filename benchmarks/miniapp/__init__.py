"""The Mini App: 1,000 busy tables on one worker, and its CPU cost against boardgame.io's server."""

import asyncio
import resource
from collections.abc import Sequence
from statistics import median

from benchmarks import machine
from benchmarks.miniapp.baseline_tables import install_baseline, open_baseline_tables
from benchmarks.miniapp.load import LoadSample, TableLoad, measure_load
from benchmarks.miniapp.skull_tables import open_skull_tables
from benchmarks.results import Result, get_percentile

SMALL_TABLE_COUNT, LARGE_TABLE_COUNT = 100, 1000
MOVE_INTERVAL_SECONDS = 4
PACED_SECONDS = 24
REPETITION_COUNT = 7
REPETITION_SECONDS = 3
WARM_UP_SECONDS = 6  # for Node.js's compiler too


async def measure_capacity(duration_factor: float) -> list[Result]:
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
    results, costs = [], []
    for table_count in (SMALL_TABLE_COUNT, LARGE_TABLE_COUNT):
        async with open_skull_tables(table_count) as (harness, tables):
            for index, table in enumerate(tables):
                table.start(MOVE_INTERVAL_SECONDS * index / table_count, MOVE_INTERVAL_SECONDS)
            await asyncio.sleep(MOVE_INTERVAL_SECONDS)
            sample = await measure_load(tables, [harness.pid], PACED_SECONDS * duration_factor)
            peak_bytes = machine.read_peak_resident_bytes(harness.pid)
        costs.append(sample.get_cpu_ms_per_move())
        results += _summarize_paced_run(table_count, sample, peak_bytes)
    name = f"CPU a move, {LARGE_TABLE_COUNT} tables against {SMALL_TABLE_COUNT}"
    return [*results, Result(name, costs[1] / costs[0], "x", maximum=1.2)]


async def measure_cpu(duration_factor: float) -> list[Result]:
    install_baseline()
    samples: list[LoadSample] = []
    baseline_samples: list[LoadSample] = []
    async with (
        open_skull_tables(SMALL_TABLE_COUNT, think_seconds=0) as (harness, tables),
        open_baseline_tables(SMALL_TABLE_COUNT) as (baseline_pid, baseline_tables),
    ):
        pids = [harness.pid, harness.redis.client.info("server")["process_id"]]
        for seconds in (WARM_UP_SECONDS, *[REPETITION_SECONDS] * REPETITION_COUNT):
            duration = seconds * duration_factor
            samples.append(await _measure_unpaced(tables, pids, duration))
            baseline_samples.append(
                await _measure_unpaced(baseline_tables, [baseline_pid], duration)
            )
    rates = [1000 / sample.get_cpu_ms_per_move() for sample in samples[1:]]
    baseline_rates = [1000 / sample.get_cpu_ms_per_move() for sample in baseline_samples[1:]]
    ratios = [rate / baseline for rate, baseline in zip(rates, baseline_rates, strict=True)]
    redis_costs = [sample.get_cpu_ms_per_move(1) for sample in samples[1:]]
    return [
        _summarize_values("Skullbot, moves per CPU-second", rates),
        _summarize_values("boardgame.io, moves per CPU-second", baseline_rates),
        _summarize_values("Skullbot against boardgame.io", ratios, "x", minimum=2),
        _summarize_values("Redis's CPU a move, not counted above", redis_costs, "ms"),
    ]


async def _measure_unpaced(
    tables: Sequence[TableLoad], pids: Sequence[int], seconds: float
) -> LoadSample:
    for table in tables:
        table.start(0, 0)
    sample = await measure_load(tables, pids, seconds)
    for table in tables:
        table.stop()
    await asyncio.sleep(0.3)  # the moves in flight must not compete with the other server
    return sample


def _summarize_paced_run(table_count: int, sample: LoadSample, peak_bytes: int) -> list[Result]:
    label, latencies_ms = f"{table_count} tables", [1000 * value for value in sample.latencies]
    percentiles = ", ".join(f"p{n} {get_percentile(latencies_ms, n):.1f}" for n in (50, 99))
    rate, offered_rate = len(latencies_ms) / sample.seconds, table_count / MOVE_INTERVAL_SECONDS
    utilization = f"{sample.cpu_seconds[0] / sample.seconds:.0%} of a core"
    p95_ms = get_percentile(latencies_ms, 95)
    return [
        Result(f"{label}, players' moves a second", rate, note=f"of {offered_rate:.0f} offered"),
        Result(f"{label}, move to six screens, p95", p95_ms, "ms", maximum=100, note=percentiles),
        Result(f"{label}, CPU a move", sample.get_cpu_ms_per_move(), "ms", note=utilization),
        Result(f"{label}, peak memory", peak_bytes / 2**20, "MB", maximum=500),
    ]


def _summarize_values(
    name: str, values: list[float], unit: str = "", minimum: float | None = None
) -> Result:
    note = f"{min(values):.4g} to {max(values):.4g}"
    return Result(name, median(values), unit, minimum=minimum, note=note)
