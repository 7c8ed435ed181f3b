"""Latency of prompts, boards and flips under Telegram's rate limits, with the default delays."""

import asyncio
from dataclasses import dataclass
from statistics import mean, median
from time import monotonic

from benchmarks.driver import FAST_THINK_SECONDS
from benchmarks.harness import Sample, open_harness
from benchmarks.panels import PanelRecorder
from benchmarks.results import Result, get_percentile
from benchmarks.timed_driver import Latency, TimedTableDriver
from skullbot.simulator import Limits

MAX_MEDIAN_PROMPT_SECONDS = 0.2
MAX_PROMPT_SECONDS = 1.2
MAX_BOARD_SECONDS = 4.5
MAX_FLIP_SECONDS = 2
TARGET_PERCENTILE = 95
DURATION_SECONDS = 120
REVEAL_TABLE_COUNT = 10
CAPACITY_TABLE_COUNT = 40
OVERLOAD_TABLE_COUNTS = (50, 70)
SLOW_THINK_SECONDS = (3, 5)
MOVES_PER_ROUND = 12  # about; the tables start over one round, so that their reveals do not align
MESSAGE_METHODS = ("sendMessage", "editMessageText")


@dataclass(frozen=True)
class LoadRun:
    table_count: int
    sample: Sample
    prompt_latencies: list[float]
    board_latencies: list[float]
    flip_latencies: list[float]
    panel_latencies: list[float]
    rate_limited_count: int  # over the whole run


async def measure_reveal(duration_factor: float) -> list[Result]:
    run = await _run_load(REVEAL_TABLE_COUNT, FAST_THINK_SECONDS, duration_factor)
    return _summarize_run(run, has_latency_targets=True, has_flip_target=True)


async def measure_capacity(duration_factor: float) -> list[Result]:
    run = await _run_load(CAPACITY_TABLE_COUNT, SLOW_THINK_SECONDS, duration_factor)
    return _summarize_run(run, has_latency_targets=True)


async def measure_overload(duration_factor: float) -> list[Result]:
    """Measure the table counts concurrently, each with its own bot and simulator."""
    runs = await asyncio.gather(
        *[_run_load(count, SLOW_THINK_SECONDS, duration_factor) for count in OVERLOAD_TABLE_COUNTS]
    )
    return [result for run in runs for result in _summarize_run(run)]


def format_share_name(table_count: int, kind: str) -> str:
    return f"{table_count} tables: {kind} in time"


def _summarize_run(
    run: LoadRun, has_latency_targets: bool = False, has_flip_target: bool = False
) -> list[Result]:
    sample, label = run.sample, f"{run.table_count} tables"

    def summarize_share(
        kind: str, latencies: list[float], limit: float, has_target: bool
    ) -> Result:
        note = f"within {limit} s, of {len(latencies)}; {_format_distribution(latencies)}"
        return Result(
            format_share_name(run.table_count, kind),
            100 * mean(latency <= limit for latency in latencies),
            "%",
            minimum=TARGET_PERCENTILE if has_target else None,
            note=note,
        )

    messages_per_tap = sample.get_calls_per_move(*MESSAGE_METHODS)
    cpu_utilization = sample.cpu_seconds / sample.seconds
    return [
        Result(
            f"{label}: prompt, median",
            median(run.prompt_latencies),
            "s",
            maximum=MAX_MEDIAN_PROMPT_SECONDS if has_latency_targets else None,
        ),
        summarize_share("prompts", run.prompt_latencies, MAX_PROMPT_SECONDS, has_latency_targets),
        summarize_share("boards", run.board_latencies, MAX_BOARD_SECONDS, has_latency_targets),
        summarize_share("flips", run.flip_latencies, MAX_FLIP_SECONDS, has_flip_target),
        Result(
            f"{label}: any move to any panel, median",
            median(run.panel_latencies),
            "s",
            note=_format_distribution(run.panel_latencies),
        ),
        Result(f"{label}: 429s", run.rate_limited_count, maximum=0),
        Result(
            f"{label}: slowest table's taps, of the median",
            100 * min(sample.moves) / median(sample.moves),
            "%",
            minimum=50,
        ),
        Result(
            f"{label}: messages a second",
            messages_per_tap * sum(sample.moves) / sample.seconds,
            note=f"{messages_per_tap:.2f} a tap; {cpu_utilization:.0%} of a core",
        ),
    ]


def _format_distribution(latencies: list[float]) -> str:
    p95 = get_percentile(latencies, TARGET_PERCENTILE)
    return f"p95 {p95:.1f} s, maximum {max(latencies):.1f} s"


async def _run_load(
    table_count: int, think_seconds: tuple[float, float], duration_factor: float
) -> LoadRun:
    async with open_harness(Limits()) as harness, asyncio.TaskGroup() as tasks:
        harness.spawn_bot()
        drivers = [TimedTableDriver(harness, think_seconds) for _ in range(table_count)]
        panels = PanelRecorder(harness.store, drivers)
        recording = tasks.create_task(panels.run())
        async with harness.run_drivers(drivers, MOVES_PER_ROUND * mean(think_seconds)):
            started_at = monotonic()
            sample = await harness.measure_play(DURATION_SECONDS * duration_factor)
            # Any message that is still pending after this delay is late.
            await asyncio.sleep(MAX_BOARD_SECONDS)
            await asyncio.gather(*[driver.record_pending_latencies() for driver in drivers])
        recording.cancel()

        def filter_to_sample(latencies: list[Latency]) -> list[float]:
            return [
                latency.seconds
                for latency in latencies
                if 0 <= latency.started_at - started_at <= sample.seconds
            ]

        return LoadRun(
            table_count,
            sample,
            filter_to_sample([*driver.prompt_latencies for driver in drivers]),
            filter_to_sample([*driver.board_latencies for driver in drivers]),
            filter_to_sample(panels.get_flip_latencies()),
            filter_to_sample(panels.get_update_latencies()),
            sum(count for (_, status), count in harness.sim.counts.items() if status == 429),
        )
