"""CPU cost of other workloads: table sizes, webhooks, lobbies, long games and computers."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from statistics import median
from typing import Any

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.cpu import measure_under_load
from benchmarks.driver import TableDriver
from benchmarks.harness import UNTHROTTLED_SETTINGS, Sample, open_harness
from benchmarks.results import Result
from benchmarks.strategies import choose_prolonging_move
from fsm import MAX_PLAYERS, MIN_PLAYERS
from skullbot.bot.rendering.callback_data import CallbackAction
from skullbot.simulator import Simulator
from skullbot.table.options import LEVELS
from tests.servers import get_free_port

TABLE_COUNT = 16
DURATION_SECONDS = 3
MAX_DECISION_MS = 20
EARLY_ROUND, LATE_ROUND, MEASURED_ROUND_COUNT = 2, 30, 6  # no eliminations yet
LONG_GAME_TABLE_COUNT = 8


class LobbyChurnDriver(TableDriver):
    """Never starts a game: the last user joins and leaves as fast as the lobby updates."""

    async def play(self) -> None:
        await self.open_lobby()
        for user in self.users[1:-1]:
            await self.tap_group_button(user, CallbackAction.JOIN)
        while True:
            for action in (CallbackAction.JOIN, CallbackAction.LEAVE):
                board_changed = self.group.changed()
                await self.tap_group_button(self.users[-1], action)
                await board_changed
                self.move_count += 1


async def measure_seats(duration_factor: float) -> list[Result]:
    port = get_free_port()
    webhook = {"port": port, "webhook_url": f"http://127.0.0.1:{port}/updates"}
    workloads: dict[str, tuple[Callable[[Simulator], TableDriver], dict[str, Any]]] = {
        "a move at three seats": (partial(TableDriver, user_count=MIN_PLAYERS), {}),
        "a move at six seats": (TableDriver, {}),
        "a move at twelve seats": (partial(TableDriver, user_count=MAX_PLAYERS), {}),
        "a move at six seats, by webhook": (TableDriver, webhook),
        "a tap in a lobby of three": (partial(LobbyChurnDriver, user_count=MIN_PLAYERS), {}),
        "a tap in a lobby of twelve": (partial(LobbyChurnDriver, user_count=MAX_PLAYERS), {}),
    }
    results = []
    for name, (create_driver, settings) in workloads.items():
        sample = await _measure_workload(create_driver, duration_factor, **settings)
        results.append(_summarize_cost(name, sample))
    return results


async def measure_long_game(duration_factor: float) -> list[Result]:
    """Alternate rounds between two bots, so that noise affects both equally."""
    async with (
        _open_long_games(EARLY_ROUND) as measure_early,
        _open_long_games(LATE_ROUND) as measure_late,
    ):
        costs = [(await measure_early(), await measure_late()) for _ in range(MEASURED_ROUND_COUNT)]
    first, last = map(median, zip(*costs, strict=True))
    growth = median(after / before for before, after in costs)
    return [
        Result(f"a move at twelve seats, from round {EARLY_ROUND}", first, "CPU ms"),
        Result(f"a move at twelve seats, from round {LATE_ROUND}", last, "CPU ms"),
        Result("a late move against an early one", growth, "x", maximum=1.2),
    ]


@asynccontextmanager
async def _open_long_games(first: int) -> AsyncIterator[Callable[[], Awaitable[float]]]:
    """Play to round `first`. Yield a function that plays a round and returns CPU ms per move."""
    async with open_harness() as harness:
        harness.spawn_bot(**UNTHROTTLED_SETTINGS)
        drivers = [
            TableDriver(harness.sim, MAX_PLAYERS, strategy=choose_prolonging_move, pause_at_round=2)
            for _ in range(LONG_GAME_TABLE_COUNT)
        ]

        def are_all_paused() -> bool:
            return all(driver.round >= driver.pause_at_round for driver in drivers)

        async def measure_next_round() -> float:
            for driver in drivers:
                driver.pause_at_round += 1
            return (
                await harness.measure_during(
                    harness.wait_until(are_all_paused, interval_seconds=0.02)
                )
            ).cpu_ms_per_move

        async with harness.run_drivers(drivers):
            await harness.wait_until(are_all_paused)
            while drivers[0].pause_at_round < first:
                await measure_next_round()
            yield measure_next_round


async def measure_computers(duration_factor: float) -> list[Result]:
    return [
        await _measure_level(level, n, duration_factor)
        for level in LEVELS
        for n in (MIN_PLAYERS, MAX_PLAYERS)
    ]


async def _measure_level(level: str, seat_count: int, duration_factor: float) -> Result:
    """Measure tables with one user each. The computers' move count comes from /metrics."""
    async with open_harness() as harness:
        harness.spawn_bot(**UNTHROTTLED_SETTINGS, port=(port := get_free_port()))
        create_driver = partial(
            TableDriver, user_count=1, computers=seat_count - 1, options=[f"level={level}"]
        )
        async with harness.run_drivers([create_driver(harness.sim) for _ in range(TABLE_COUNT)]):
            before = await _read_move_count(port)
            sample = await harness.measure_during(asyncio.sleep(DURATION_SECONDS * duration_factor))
            moves = await _read_move_count(port) - before
            await harness.wait_for_all_drivers_to_move()
    name, cost = (
        f"any move at {seat_count} seats, {level} computers",
        1000 * sample.cpu_seconds / moves,
    )
    return Result(name, cost, "CPU ms", maximum=MAX_DECISION_MS, note=f"{moves:,.0f} moves")


async def _read_move_count(port: int) -> float:
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    return sum(s.value for f in families for s in f.samples if s.name == "skullbot_moves_total")


async def _measure_workload(
    create_driver: Callable[[Simulator], TableDriver], duration_factor: float, **settings: Any
) -> Sample:
    async with open_harness() as harness:
        harness.spawn_bot(**UNTHROTTLED_SETTINGS, **settings)
        return await measure_under_load(harness, create_driver, duration_factor / 2, TABLE_COUNT)


def _summarize_cost(name: str, sample: Sample) -> Result:
    note = f"{sample.get_calls_per_move():.2f} calls each"
    return Result(name, sample.cpu_ms_per_move, "CPU ms", note=note)
