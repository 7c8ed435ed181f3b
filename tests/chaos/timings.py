"""python -m tests.chaos.timings: how long a restart after kill -9 takes, and a stop."""

import asyncio
import os
import signal
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic
from types import SimpleNamespace

from skullbot.simulator import Simulator
from tests.harness import BotHarness, wait_until
from tests.servers import RedisServer, get_free_port
from tests.support.inspection import wait_for_button

TABLE_COUNT = 20
RUN_COUNT = 3


async def stall_leader_prompts(harness, table_count):
    """Start `table_count` games, stall each leader's prompt, and return the leaders."""
    groups = [harness.add_group() for _ in range(table_count)]
    games = await asyncio.gather(*[group.start_game("Ann", "Bo", "Cy") for group in groups])
    await asyncio.gather(
        *[harness.place_tiles(players[:2], "Flower", "Flower") for players in games]
    )
    stall_rule = [harness.sim.faults.stall(chat=ann.chat, seconds=600) for ann, _, _ in games]
    await asyncio.gather(*[cy.tap("Flower") for _, _, cy in games])
    await wait_until(lambda: not any(rule.left for rule in stall_rule))
    return [ann for ann, _, _ in games]


async def measure_restart(harness):
    """The worst case: the dead worker had just taken every table's lease."""
    bot = await harness.create_bot_process().start()
    leaders = await stall_leader_prompts(harness, TABLE_COUNT)
    bot.kill()
    started_at = monotonic()
    bot.spawn()
    await asyncio.gather(*[wait_for_button(leader, "Bid 1") for leader in leaders])
    return monotonic() - started_at


async def measure_stop(harness):
    bot = await harness.create_bot_process().start()
    await harness.start_game("Ann", "Bo", "Cy")
    return await time_shutdown(bot)


async def measure_stop_during_outage(harness):
    """Telegram and Redis are unresponsive, with a webhook request and a send in flight."""
    port = get_free_port()
    bot = await harness.create_bot_process(
        port=port, webhook_url=f"http://127.0.0.1:{port}/"
    ).start()
    (ann,) = await stall_leader_prompts(harness, 1)
    harness.sim.faults.stall(seconds=600, times=None)
    harness.redis.client.client_pause(60_000)
    ann.say("/board")
    await asyncio.sleep(0.5)
    return await time_shutdown(bot)


async def measure_stop_with_frozen_redis(harness):
    bot = await harness.create_bot_process(redis_url=None).start()
    harness.redis = SimpleNamespace(url=f"unix://{harness.directory}/data/redis.sock")
    (ann,) = await stall_leader_prompts(harness, 1)
    os.kill(int((harness.directory / "data" / "redis.pid").read_text()), signal.SIGSTOP)
    ann.say("/board")
    harness.sim.faults.stall(seconds=600, times=None)
    await asyncio.sleep(0.5)
    return await time_shutdown(bot)


async def time_shutdown(bot):
    started_at = monotonic()
    assert await bot.stop() == 0, bot.output
    return monotonic() - started_at


async def run_scenario(scenario):
    with TemporaryDirectory() as directory, RedisServer(directory) as redis:
        async with Simulator(limits=None) as sim:
            harness = BotHarness(sim, redis, Path(directory))
            try:
                return await scenario(harness)
            finally:
                await harness.stop_bot()


async def main():
    for label, scenario in {
        f"restart after kill -9 to the last of {TABLE_COUNT} pending prompts": measure_restart,
        "SIGTERM to exit": measure_stop,
        "  with Telegram stalled and Redis paused": measure_stop_during_outage,
        "  with Telegram stalled and the embedded Redis frozen": measure_stop_with_frozen_redis,
    }.items():
        seconds = [await run_scenario(scenario) for _ in range(RUN_COUNT)]
        print(f"{label}: median {median(seconds):.1f} s, longest {max(seconds):.1f} s", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
