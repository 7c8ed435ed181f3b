"""Play a game up to a reveal, open its Mini App on the demo page, and save the screenshot."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from skullbot.simulator import Simulator
from tests.harness import BotHarness, Player, wait_for_message
from tests.miniapp.client import create_miniapp_settings
from tests.servers import RedisServer
from tests.simulator.browser import chromium, open_page

SCREENSHOT_PATH = Path(__file__).parent.parent / "docs" / "images" / "game.png"
ART_LOAD_SECONDS = 1
VIEWPORT = {"width": 1000, "height": 900}


async def play_two_rounds(harness: BotHarness) -> None:
    host = Player(harness, harness.sim.page.person)
    host.say("/start", host.chat)
    ann, bo, cy, di = players = await harness.start_game(host, "Bo", "Cy", "Di")
    await harness.place_tiles(players, "Flower", "Flower", "Flower", "Skull")
    for player, label in (
        (ann, "Bid 1"), (bo, "Bid 3"), (cy, "Pass"), (di, "Pass"), (ann, "Pass"),
        (bo, "Flip Ann"), (bo, "Flip Di"), (di, "Take 2"),
    ):  # fmt: skip
        await player.make_move(label)
    await wait_for_message(ann.chat, "Round 2")
    await harness.place_tiles(players, "Flower", "Flower", "Skull", "Flower")
    for player, label in (
        (bo, "Flower"), (cy, "Bid 1"), (di, "Bid 2"), (ann, "Bid 3"),
        (bo, "Pass"), (cy, "Pass"), (di, "Pass"), (ann, "Flip Di"),
    ):  # fmt: skip
        await player.make_move(label)
    await harness.wait_until_idle()


async def main() -> None:
    with TemporaryDirectory() as directory, RedisServer(directory) as redis:
        async with Simulator(limits=None, page=True) as sim, chromium() as browser:
            harness = BotHarness(sim, redis, directory)
            harness.group = sim.page.group
            await harness.start_bot(**create_miniapp_settings())
            await play_two_rounds(harness)
            async with open_page(browser, sim.url, VIEWPORT, device_scale_factor=1.5) as page:
                sheet = await page.private.open_mini_app("Open table")
                await sheet.frame.locator(".seat-target").first.wait_for()
                await page.page.mouse.move(0, 0)
                await asyncio.sleep(ART_LOAD_SECONDS)
                await page.screenshot(SCREENSHOT_PATH)
            await harness.stop_bot()


if __name__ == "__main__":
    asyncio.run(main())
