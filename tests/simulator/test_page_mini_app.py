"""The Mini App sheet and the simulator's telegram-web-app.js, in Chromium."""

from types import SimpleNamespace

import aiohttp
import pytest
import pytest_asyncio
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from playwright.async_api import Error, expect
lazy from aiogram.utils.web_app import safe_parse_webapp_init_data

from skullbot.simulator import Simulator

from .api_client import BotApiClient, build_web_app_button, wait_until
from .browser import DESKTOP, PHONE, chromium, open_page

# One browser serves the whole module, so the tests share its event loop.
pytestmark = pytest.mark.asyncio(loop_scope="module")

APP_HTML = """<!doctype html>
<script src="{simulator_url}/js/telegram-web-app.js"></script>
<body style="
  margin: 0; box-sizing: border-box; height: var(--tg-viewport-stable-height);
  padding-bottom: var(--tg-safe-area-inset-bottom);
  background: var(--tg-theme-bg-color); color: var(--tg-theme-text-color)">
<h1></h1><output></output>
<script>
  const app = Telegram.WebApp;
  const log = (text) => document.querySelector("output").append(text + " ");
  document.querySelector("h1").textContent = app.initDataUnsafe.user?.first_name;
  for (const name of ["activated", "deactivated"]) app.onEvent(name, () => log(name));
  app.BackButton.onClick(() => log("back"));
  app.ready();
</script>"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as launched:
        yield launched


@pytest_asyncio.fixture(loop_scope="module")
async def demo(browser):
    async def serve_app(request):
        return web.Response(text=APP_HTML.format(simulator_url=sim.url), content_type="text/html")

    async with (
        Simulator(limits=None, page=True) as sim,
        RawTestServer(serve_app) as server,
        aiohttp.ClientSession() as http,
        open_page(browser, sim.url, PHONE) as page,
    ):
        ann, bot, app_url = sim.page.person, BotApiClient(sim, http), str(server.make_url("/app/"))
        ann.say(ann.chat, "/start")
        await bot.send_message(ann.chat, "Your turn", [build_web_app_button("Open", app_url)])
        yield SimpleNamespace(sim=sim, page=page, ann=ann, bot=bot, app_url=app_url)


async def read_init_data(sim, app):
    return safe_parse_webapp_init_data(sim.token, await app.evaluate("Telegram.WebApp.initData"))


async def test_sheet_reports_theme_viewport_and_safe_area(demo):
    app = await demo.page.private.open_mini_app("Open")
    body = app.frame.locator("body")
    await expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    await expect(body).to_have_css("padding-bottom", "16px")
    await demo.page.page.emulate_media(color_scheme="dark")
    await expect(body).to_have_css("background-color", "rgb(24, 34, 46)")
    assert await app.evaluate("Telegram.WebApp.colorScheme") == "dark"
    await demo.page.page.set_viewport_size(DESKTOP)
    await expect(body).to_have_css("height", f"{(await app.iframe.bounding_box())['height']:g}px")
    await expect(demo.page.group.root).to_be_visible()


async def test_sheet_controls_reach_the_app_and_the_app_controls_the_sheet(demo):
    app = await demo.page.private.open_mini_app("Open")
    await expect(app.back_button).to_be_hidden()
    await app.evaluate("void app.BackButton.show()")
    await app.back_button.click()
    await app.minimize()
    await expect(demo.page.private.root).to_be_visible()
    await app.restore()
    await expect(app.frame.locator("output")).to_have_text("back deactivated activated")
    await app.evaluate("void app.HapticFeedback.impactOccurred('heavy')")
    await expect(app.haptic).to_have_text("heavy")
    await app.evaluate("app.setHeaderColor('#102030')")
    await expect(app.root.locator("header")).to_have_css("background-color", "rgb(16, 32, 48)")

    await app.evaluate(f"app.openTelegramLink('https://t.me/{demo.sim.username}?start=x')")
    await expect(demo.page.private.texts.last).to_have_text("/start x")
    await app.restore()
    await app.evaluate("void setTimeout(app.close)")
    await expect(app.iframe).to_have_count(0)
    await expect(app.restore_button).to_be_hidden()


async def test_menu_button_opens_the_app_and_a_user_switch_relaunches_it(demo):
    button = {"type": "web_app", **build_web_app_button("Play", demo.app_url)}
    await demo.bot.call_method("setChatMenuButton", menu_button=button)
    app = await demo.page.private.open_mini_app()
    assert (await read_init_data(demo.sim, app)).user.id == demo.ann.id
    await demo.page.add_person("Bo", "de")
    await expect(app.frame.locator("h1")).to_have_text("Bo")
    assert (await read_init_data(demo.sim, app)).user.language_code == "de"

    await app.minimize()
    await demo.page.become("Ann")
    await expect(app.frame.locator("h1")).to_have_text("Ann")
    await expect(app.frame.locator("output")).to_have_text("deactivated")
    await app.restore()
    await app.close()
    await expect(app.iframe).to_have_count(0)


async def test_startapp_link_opens_the_main_app_or_else_the_private_chat(demo):
    sim, page = demo.sim, demo.page
    link = {"text": "Table", "url": f"https://t.me/{sim.username}?startapp=t1"}
    await demo.bot.send_message(sim.page.group, "Round 1", [link])
    await page.add_person("Bo")
    await page.group.follow("Table")
    await expect(page.private.start_button).to_be_focused()

    sim.has_main_web_app, sim.main_web_app_url = True, demo.app_url
    app = await page.group.open_mini_app("Table")
    data = await read_init_data(sim, app)
    assert (data.start_param, data.chat_type, data.user.allows_write_to_pm) == ("t1", "group", None)

    for allow, expected in (False, "false"), (True, "false true"):
        await app.evaluate("app.requestWriteAccess(log)")
        await app.answer_write_access(allow=allow)
        await expect(app.frame.locator("output")).to_have_text(expected)
    await wait_until(lambda: sim.users[data.user.id].chat.is_writable)


async def test_script_works_in_a_top_level_page(demo):
    page = await demo.page.page.context.new_page()
    await page.goto(demo.ann.get_launch_url(demo.app_url, dark=True))
    await page.goto(f"{demo.app_url}?without=fragment")
    await expect(page.locator("h1")).to_have_text("Ann")
    await expect(page.locator("body")).to_have_css("background-color", "rgb(24, 34, 46)")
    await expect(page.locator("body")).to_have_css("height", f"{PHONE['height']}px")
    await page.evaluate("Telegram.WebView.receiveEvent('visibility_changed', {is_visible: false})")
    assert await page.evaluate("app.isActive") is False
    versions = await page.evaluate("['7.10', '8', '8.1', '10.0'].map(app.isVersionAtLeast)")
    assert versions == [True, True, False, False]
    await page.evaluate("app.setBottomBarColor('bg_color')")
    assert await page.evaluate("Telegram.WebView.sentEvents") == [
        {"eventType": "web_app_ready", "eventData": {}},
        {"eventType": "web_app_set_bottom_bar_color", "eventData": {"color": "#18222e"}},
    ]
    with pytest.raises(Error, match="got strong"):
        await page.evaluate("app.HapticFeedback.impactOccurred('strong')")


async def test_message_effect_is_shown_and_animated(demo):
    page = demo.page
    await page.page.emulate_media(reduced_motion="no-preference")
    await page.private.show()
    await demo.bot.send_message(demo.ann.chat, "You win", message_effect_id="5046509860389126442")
    await page.private.effects.locator(".effect-particle").first.wait_for(state="attached")
    await expect(page.private.effects).to_have_text("🎉")
