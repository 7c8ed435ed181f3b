"""Taps per CPU-second, beside an aiogram bot with no game that makes as many Bot API calls."""

from collections.abc import Callable
from functools import partial
from statistics import median

from benchmarks.baselines.driver import BaselineDriver, BaselineProcess
from benchmarks.driver import TableDriver
from benchmarks.harness import UNTHROTTLED_SETTINGS, BenchmarkHarness, Driver, Sample, open_harness
from benchmarks.results import Result
from skullbot.simulator import Simulator

TABLE_COUNT = 64
REPETITION_COUNT = 5
# A fixed number of taps covers the same part of each game, whatever the machine's speed.
TAPS_PER_TABLE = 20
WARM_UP_TAPS_PER_TABLE = 8  # also desynchronizes the tables
BOT_NAME, BASELINE_NAME = "Skullbot", "aiogram"
TARGET_RATIO = 2
TAP_METHODS = ("answerCallbackQuery", "sendMessage", "editMessageText", "deleteMessage")


async def measure(duration_factor: float) -> list[Result]:
    # The bots alternate, so that noise affects both equally.
    pairs = [
        await _measure_pair() for _ in range(max(1, round(REPETITION_COUNT * duration_factor)))
    ]
    ratios = [bot.moves_per_cpu_second / baseline.moves_per_cpu_second for bot, baseline in pairs]
    return [
        _summarize_rate(BOT_NAME, [bot for bot, _ in pairs]),
        _summarize_rate(BASELINE_NAME, [baseline for _, baseline in pairs]),
        Result(
            f"{BOT_NAME} against {BASELINE_NAME}",
            median(ratios),
            "x",
            minimum=TARGET_RATIO,
            note=f"{min(ratios):.2f} to {max(ratios):.2f}",
        ),
    ]


async def measure_under_load(
    harness: BenchmarkHarness,
    create_driver: Callable[[Simulator], Driver],
    duration_factor: float = 1,
    table_count: int = TABLE_COUNT,
) -> Sample:
    async with harness.run_drivers([create_driver(harness.sim) for _ in range(table_count)]):
        await harness.wait_for_moves(table_count * WARM_UP_TAPS_PER_TABLE)
        tap_count = round(TABLE_COUNT * TAPS_PER_TABLE * duration_factor)
        sample = await harness.measure_during(harness.wait_for_moves(tap_count))
        await harness.wait_for_all_drivers_to_move()
        return sample


async def run_for_profiler(seconds: float) -> list[Result]:
    """Apply the benchmark's load for `seconds`, and print the bot's pid for a profiler."""
    async with open_harness() as harness:
        harness.spawn_bot(**UNTHROTTLED_SETTINGS)
        async with harness.run_drivers([TableDriver(harness.sim) for _ in range(TABLE_COUNT)]):
            print(f"pid {harness.pid}", flush=True)
            sample = await harness.measure_play(seconds)
    calls = [
        Result(f"{method} ({status})", count / sum(sample.moves), "a tap")
        for (method, status), count in sample.calls.most_common()
    ]
    return [_summarize_rate(BOT_NAME, [sample]), *calls]


def format_rate_name(bot_name: str) -> str:
    return f"{bot_name}, taps per CPU-second"


async def _measure_pair() -> tuple[Sample, Sample]:
    """Measure the bot, then the baseline with the number of calls that the bot made."""
    async with open_harness() as harness:
        harness.spawn_bot(**UNTHROTTLED_SETTINGS)
        sample = await measure_under_load(harness, TableDriver)
    calls_per_tap = sample.get_calls_per_move(*TAP_METHODS)
    async with open_harness() as harness:
        harness.spawn_bot(BaselineProcess, calls_per_tap=calls_per_tap)
        create_driver = partial(BaselineDriver, calls_per_tap=calls_per_tap)
        return sample, await measure_under_load(harness, create_driver)


def _summarize_rate(name: str, samples: list[Sample]) -> Result:
    rates = [sample.moves_per_cpu_second for sample in samples]
    calls = median(sample.get_calls_per_move(*TAP_METHODS) for sample in samples)
    polls = median(sample.get_calls_per_move("getUpdates") for sample in samples)
    cpu_utilization = median(sample.cpu_seconds / sample.seconds for sample in samples)
    note = (
        f"{min(rates):.0f} to {max(rates):.0f}; {calls:.2f} calls and {polls:.2f} polls a tap; "
        f"{cpu_utilization:.0%} of a core"
    )
    return Result(format_rate_name(name), median(rates), note=note)
