"""The chat page in Chromium, with the test as the bot."""

import asyncio
import re
import time
from types import SimpleNamespace

import aiohttp
import pytest
import pytest_asyncio
from playwright.async_api import expect

from skullbot.simulator import Simulator

from .api_client import BotApiClient
from .browser import PHONE, chromium, open_page

# One browser serves the whole module, so the tests share its event loop.
pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as launched:
        yield launched


@pytest_asyncio.fixture(loop_scope="module")
async def demo(browser):
    async with (
        Simulator(limits=None, page=True) as sim,
        aiohttp.ClientSession() as http,
        open_page(browser, sim.url, timezone_id="UTC") as page,
    ):
        sim.updates.drop_pending()
        fixtures = {"ann": sim.page.person, "group": sim.page.group, "bot": BotApiClient(sim, http)}
        yield SimpleNamespace(sim=sim, page=page, keys=page.page.keyboard, **fixtures)


async def wait_for_update(bot, update_type):
    while True:
        for update in await bot.get_updates(timeout=30, limit=1):
            if update_type in update:
                return update[update_type]


async def tap_and_answer(bot, pane, label, **answer):
    tapping = asyncio.create_task(pane.tap(label))
    query = await wait_for_update(bot, "callback_query")
    await bot.answer_tap(query["id"], **answer)
    await tapping
    return query


async def test_deep_links_switch_tabs_at_phone_width(demo):
    page, bot, link = demo.page, demo.bot, f"https://t.me/{demo.sim.username}"
    await page.page.set_viewport_size(PHONE)
    await expect(page.private.root).to_be_hidden()
    await page.group.root.get_by_role("button", name="Send /newgame").click()
    assert (await wait_for_update(bot, "message"))["text"] == f"/newgame@{demo.sim.username}"

    await bot.send_message(
        demo.group, "A table", ["🪑 Join", {"text": "Hand", "url": f"{link}?start=h"}]
    )
    await tap_and_answer(bot, page.group, "Join", url=f"{link}?start=seat")
    await expect(page.private.start_button).to_be_focused()
    await expect(page.private.root.get_by_text("Press Start")).to_be_visible()
    await page.private.start()
    assert (await wait_for_update(bot, "message"))["text"] == "/start seat"

    await bot.send_message(demo.group, "News")
    await bot.send_message(demo.ann.chat, "Hi", [{"text": "Add me", "url": f"{link}?startgroup=g"}])
    await expect(page.group.tab.get_by_label("1 unread")).to_be_visible()
    await page.private.follow("Add me")
    assert (await wait_for_update(bot, "message"))["text"] == f"/start@{demo.sim.username} g"
    await expect(page.group.tab.get_by_label("unread")).to_have_count(0)
    await page.group.follow("Hand")
    await expect(page.private.texts).to_have_text(["/start seat", "Hi", "/start h"])


async def test_answer_with_text_does_not_open_its_url(demo):
    page, url = demo.page, f"https://t.me/{demo.sim.username}?start=seat"
    await page.page.set_viewport_size(PHONE)
    await demo.bot.send_message(demo.group, "A table", ["Join"])
    await tap_and_answer(demo.bot, page.group, "Join", text="Seated", url=url)
    await expect(page.group.toast).to_have_text("Seated")
    await expect(page.private.root).to_be_hidden()


async def test_private_chat_and_toast_are_per_user(demo):
    page, bot = demo.page, demo.bot
    await page.private.start()
    await page.add_person("Bo", "de")
    await bot.send_message(demo.ann.chat, "Your secret")
    await expect(page.person("Ann").get_by_label("1 unread")).to_be_visible()
    await expect(page.private.texts).to_have_count(0)

    await bot.send_message(demo.group, "Bidding", ["Pass"])
    query = await tap_and_answer(bot, page.group, "Pass", text="You pass.")
    assert (query["from"]["first_name"], query["from"]["language_code"]) == ("Bo", "de")
    await expect(page.group.toast).to_have_text("You pass.")
    await page.become("Ann")
    assert await page.group.toast.text_content() == ""
    await page.page.reload()
    await expect(page.private.texts).to_have_text(["/start", "Your secret"])


async def test_markup_in_names_and_messages_is_escaped(demo):
    page, markup = demo.page, "<img src=x onerror=alert(1)><u>Bo"
    await page.add_person(markup)
    await page.group.say(markup)
    await page.become("Ann")
    await demo.bot.send_message(demo.group, markup.replace("<", "&lt;"), [markup])
    await tap_and_answer(demo.bot, page.group, markup, text=markup, show_alert=True)
    await expect(page.alert).to_contain_text(markup)
    await page.dismiss_alert()
    await expect(page.group.texts).to_have_text([markup, markup])
    await expect(page.group.messages.first.locator(".sender")).to_have_text(markup)
    await expect(page.page.locator("img[src=x], u")).to_have_count(0)


async def test_entities_are_rendered(demo):
    soon = int(time.time()) + 3 * 3600
    text = (
        "💀 <b>bold\n<i>both</i></b>\nمرحبا Ann\n<blockquote expandable>1\n2\n3\n4</blockquote>\n"
        f'<tg-time unix="{soon}" format="r">soon</tg-time> '
        '<tg-time unix="1800000000" format="t">then</tg-time> /rules'
    )
    button = {"text": "Skull", "callback_data": "s", "style": "danger"}
    message = await demo.bot.send_message(demo.group, text, [button])
    rendered = demo.page.group.texts
    await expect(rendered.locator("b")).to_have_text(["bold", "both"])
    await expect(rendered.locator("b > i")).to_have_text("both")
    await expect(rendered.locator(".line")).to_have_count(8)
    await expect(rendered.locator(".line:dir(rtl)")).to_have_text("مرحبا Ann")
    await expect(rendered.locator("time")).to_have_text(["in 3 hours", re.compile(r"8:00\sAM")])
    await expect(demo.page.group.button("Skull")).to_have_attribute("data-style", "danger")

    await expect(rendered.get_by_text("4", exact=True)).not_to_be_in_viewport(ratio=0.5)
    await rendered.get_by_role("button", name="Expand quote").click()
    await demo.bot.edit_message(message, f"{text} edited")
    await expect(rendered).to_contain_text("edited")
    await expect(rendered.get_by_text("4", exact=True)).to_be_in_viewport(ratio=0.5)
    await rendered.get_by_role("link", name="/rules").click()
    assert (await wait_for_update(demo.bot, "message"))["text"] == f"/rules@{demo.sim.username}"


async def test_page_is_operable_by_keyboard(demo):
    group, bot, keys = demo.page.group, demo.bot, demo.keys
    menu = [{"command": command, "description": "…"} for command in ("board", "rules", "rematch")]
    await bot.call_method("setMyCommands", commands=menu)
    await expect(group.root.get_by_role("button", name="Command menu")).to_be_enabled()
    await group.box.press_sequentially("/r")
    await expect(group.root.get_by_role("option")).to_have_count(2)
    for key in "ArrowDown", "ArrowDown", "Enter":
        await keys.press(key)
    assert (await wait_for_update(bot, "message"))["text"] == f"/rematch@{demo.sim.username}"

    board = await bot.send_message(demo.group, "Bidding", ["Bid 1", "Pass"])
    await group.button("Pass").wait_for()
    for _ in range(2):
        await keys.press("Shift+Tab")
    await bot.edit_message(board, "Bo bids 1", ["Bid 2", "Bid 3", "Pass"])
    await group.button("Bid 2").wait_for()
    await keys.press("Enter")
    assert (await wait_for_update(bot, "callback_query"))["data"] == "Pass"
    await bot.edit_message(board, "Over")
    await expect(group.messages.last).to_be_focused()
    await bot.delete_message(board)
    await expect(group.messages).to_have_count(1)
    await expect(group.messages).to_be_focused()
