"""The real bot behind the demo's page, in real Chromium."""

from random import Random

import pytest
from playwright.async_api import expect

from skullbot.simulator import Simulator
from tests.harness import BotHarness, get_bot_messages, get_move_buttons, wait_until
from tests.simulator.browser import PHONE, chromium, open_page


@pytest.fixture
async def harness(redis_server, tmp_path):
    async with Simulator(limits=None, page=True) as sim:
        harness = BotHarness(sim, redis_server, tmp_path)
        harness.group = sim.page.group
        await harness.start_bot()
        yield harness
        await harness.stop_bot()


async def test_new_user_completes_game_in_browser(harness):
    rng, private_chat = Random(1), harness.sim.page.person.chat
    async with chromium() as browser, open_page(browser, harness.sim.url, PHONE) as page:
        await page.group.say("/newgame")
        for label in ("Add computer", "Add computer", "Start"):
            await page.group.tap(label)
        await page.group.follow("Private chat")
        await page.private.start()
        while True:
            await wait_until(
                lambda: (
                    "🏆" in harness.board.text
                    or get_move_buttons(get_bot_messages(private_chat)[-1])
                )
            )
            if "🏆" in harness.board.text:
                break
            await page.private.tap(
                rng.choice(get_move_buttons(get_bot_messages(private_chat)[-1])).label
            )
            await harness.wait_until_idle()
        await page.group.show()
        await expect(page.group.texts.last).to_contain_text("🏆")
        await expect(page.group.button("Rematch")).to_be_visible()


async def test_markup_in_name_is_rendered_as_text(harness):
    name = "<img src=x>"
    async with chromium() as browser, open_page(browser, harness.sim.url) as page:
        await page.add_person(name)
        await page.group.say("/newgame")
        await expect(page.group.texts.last).to_contain_text(f"{name} · Werewolves")
        await expect(page.page.locator("img[src=x]")).to_have_count(0)
