"""The real page in Chromium, against real workers."""

from playwright.async_api import expect

from skullbot.simulator import Simulator
from tests.harness import BotHarness, wait_until
from tests.miniapp.browser import open_app
from tests.miniapp.client import create_miniapp_settings
from tests.miniapp.test_watching import load_watchers
from tests.simulator.browser import chromium, open_page
from tests.support.inspection import get_table_id
from tests.support.load_balancer import LoadBalancer

SMALL_PHONE = {"width": 320, "height": 568}


async def test_a_mixed_game_goes_on_after_one_of_two_workers_is_killed(
    harness_without_bot, clients
):
    harness, other = harness_without_bot, create_miniapp_settings()
    webhook_url = f"http://127.0.0.1:{clients.port}/telegram"
    await harness.start_bot(webhook_url=webhook_url, **create_miniapp_settings(clients.port))
    ann, bo, cy = await harness.start_game("Ann", "<img src=x>", "Cy")
    worker = await harness.create_bot_process(webhook_url=webhook_url, **other).start()
    path = f"/app/?table={get_table_id(harness)}"
    # The first connections all go to the worker that is killed.
    async with chromium() as browser, LoadBalancer([other["port"]]) as balancer:
        ann_url = balancer.url.replace("/telegram", path)
        bo_url = f"http://127.0.0.1:{clients.port}{path}"
        async with (
            open_app(browser, ann.user, ann_url, motion=True) as ann_app,
            open_app(browser, bo.user, bo_url, SMALL_PHONE) as bo_app,
        ):
            await expect(ann_app.page.locator(".seat").nth(1)).to_contain_text("<img src=x>")
            await ann_app.play("Flower")
            await bo_app.play("Flower")
            await cy.tap("Flower")
            await ann_app.play("Bid 1")

            worker.kill()
            await expect(ann_app.page.locator("#connection-status")).to_have_text("Reconnecting…")
            await bo_app.play("Pass")
            await cy.tap("Pass")
            balancer.add_port(clients.port)

            await ann_app.play("Flower")
            await expect(ann_app.page.locator("h1")).to_contain_text("Round 2")
            await bo_app.locate_move("Flower").press("Enter")
            await cy.tap("Flower")
            await ann_app.play("Bid 3")
            await ann_app.play("Flip \u2068Cy\u2069")
            for app in (ann_app, bo_app):
                await expect(app.page.locator("#card h2")).to_contain_text("Ann")
                await expect(app.trophy).to_be_visible()
            assert await bo_app.page.evaluate("document.documentElement.scrollWidth") == 320
            await harness.wait_for_board_text("🏆")


async def test_a_player_switches_between_the_demos_sheet_and_the_panel(redis_server, tmp_path):
    async with Simulator(limits=None, page=True) as sim, chromium() as browser:
        harness = BotHarness(sim, redis_server, tmp_path)
        harness.group = sim.page.group
        await harness.start_bot(**create_miniapp_settings())
        try:
            async with open_page(browser, sim.url) as page:
                await page.group.say("/newgame")
                for label in ("Add computer", "Add computer", "Start"):
                    await page.group.tap(label)
                await page.group.follow("Open table")
                await page.private.start()
                sheet = await page.private.open_mini_app("Open table")
                await sheet.frame.get_by_role("button", name="Skull", exact=True).click()
                await expect(sheet.frame.locator(".own-stack .skull")).to_be_visible()
                await wait_until(lambda: load_watchers(harness))
                await sheet.minimize()
                await expect(page.private.texts.filter(has_text="Your stack: 💀")).to_be_visible()
        finally:
            await harness.stop_bot()
