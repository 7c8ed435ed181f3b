"""Latency from a tap to its toast, measured at the simulator over a slow network."""

from benchmarks.cpu import TABLE_COUNT
from benchmarks.driver import FAST_THINK_SECONDS, TableDriver
from benchmarks.harness import open_harness
from benchmarks.results import Result, get_percentile
from skullbot.simulator import Tap, User
from tests.servers import NO_RATE_LIMITS

ROUND_TRIP_SECONDS = 0.05
# A tap that just misses a poll waits one round trip for the next, and takes one more itself.
TARGET_SECONDS = 2 * ROUND_TRIP_SECONDS + 0.03
DURATION_SECONDS = 30
STAGGER_SECONDS = 10


async def measure(duration_factor: float) -> list[Result]:
    taps: list[Tap] = []

    class TapRecordingDriver(TableDriver):
        def on_move(self, user: User, tap: Tap) -> None:
            taps.append(tap)

    async with open_harness(latency=ROUND_TRIP_SECONDS) as harness:
        harness.spawn_bot(**NO_RATE_LIMITS)  # or Telegram's limits would slow these tables down
        drivers = [
            TapRecordingDriver(harness.sim, think_seconds=FAST_THINK_SECONDS)
            for _ in range(TABLE_COUNT)
        ]
        async with harness.run_drivers(drivers, STAGGER_SECONDS * duration_factor):
            taps.clear()
            await harness.measure_play(DURATION_SECONDS * duration_factor)
            measured_taps = taps.copy()
            await harness.wait_until(lambda: all(tap.answered_at for tap in measured_taps))
    latencies = [1000 * (tap.answered_at - tap.sent_at) for tap in measured_taps]
    return [
        Result(
            "tap to toast, median",
            get_percentile(latencies, 50),
            "ms",
            note=f"{len(latencies)} taps",
        ),
        Result(
            "tap to toast, 99th percentile",
            get_percentile(latencies, 99),
            "ms",
            maximum=1000 * TARGET_SECONDS,
        ),
    ]
