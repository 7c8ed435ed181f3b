"""A Playwright driver for the chat page in Chromium."""

import contextlib
import re
import shutil

import pytest
from playwright.async_api import async_playwright, expect

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1200, "height": 800}
BROWSER_EXECUTABLES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM_ARGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-sync",
]
GROUP, PRIVATE = "Group chat", "Private chat"


@contextlib.asynccontextmanager
async def chromium():
    """Launch a headless browser, or skip the test if there is none on PATH."""
    path = next(filter(None, map(shutil.which, BROWSER_EXECUTABLES)), None)
    if not path:
        pytest.skip("the browser tests need chromium on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=CHROMIUM_ARGS)
        async with browser:
            yield browser


@contextlib.asynccontextmanager
async def open_page(browser, url, viewport=DESKTOP, *, dark=False, **options):
    """Open the chat page at url. A script error or a blocked resource fails the test."""
    scheme = "dark" if dark else "light"
    context = await browser.new_context(
        viewport=viewport, color_scheme=scheme, reduced_motion="reduce", **options
    )
    async with context:
        page = await context.new_page()
        errors = []
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Policy" in line.text and errors.append(line.text))
        await page.goto(url)
        chat_page = ChatPage(page)
        await chat_page.me.wait_for()
        yield chat_page
        assert errors == []


class ChatPage:
    """`page` is Playwright's own. Attributes that are not coroutines are its locators."""

    def __init__(self, page):
        self.page = page
        self.group = Pane(page, GROUP)
        self.private = Pane(page, PRIVATE)
        self.mini_app = MiniApp(page)
        self.people = page.get_by_role("group", name="You are")
        self.me = self.people.get_by_role("button", pressed=True)
        self.alert = page.get_by_role("alertdialog")

    def person(self, name):
        return self.people.get_by_role("button", name=name, exact=True)

    async def become(self, name):
        await self.person(name).click()

    async def add_person(self, name, language="en"):
        """Add a user to the group, and switch to that user."""
        await self.page.get_by_role("button", name="Add person").click()
        form = self.page.get_by_role("dialog", name="Add a person")
        await form.get_by_role("textbox", name="Name").fill(name)
        await form.get_by_label("Telegram language").select_option(language)
        await form.get_by_role("button", name="Add").click()
        await expect(self.me).to_have_attribute("aria-label", name)

    async def dismiss_alert(self):
        await self.alert.get_by_role("button", name="OK").click()

    async def screenshot(self, path):
        await self.page.screenshot(path=path)


class MiniApp:
    """The Mini App sheet. `frame` locates elements inside the app."""

    def __init__(self, page):
        self.root = page.locator("#mini-app-sheet")
        self.iframe = self.root.locator("iframe")
        self.frame = self.iframe.content_frame
        self.back_button = self.root.get_by_role("button", name="Back")
        self.restore_button = page.get_by_role("button", name="Restore the Mini App")
        # Its text is the style of the most recent haptic feedback, such as "heavy" or "success".
        self.haptic = self.root.locator("#mini-app-haptic")

    async def evaluate(self, expression):
        """Evaluate a JavaScript expression inside the app, once Telegram.WebApp exists."""
        frame = await (await self.iframe.element_handle()).content_frame()
        await frame.wait_for_function("() => window.Telegram?.WebApp", polling=20)
        return await frame.evaluate(expression)

    async def minimize(self):
        await self.root.get_by_role("button", name="Minimize").click()

    async def restore(self):
        await self.restore_button.click()

    async def close(self):
        await self.root.get_by_role("button", name="Close").click()

    async def answer_write_access(self, *, allow):
        await self.root.get_by_role("button", name="Allow" if allow else "Cancel").click()


class Pane:
    """One chat. Its locators work while its tab is inactive, and its actions select the tab."""

    def __init__(self, page, name):
        self.page = page
        self.root = page.locator(f'section[aria-label="{name}"]')
        self.tab = page.get_by_role("tab", name=name)
        self.messages = self.root.locator("article")
        self.texts = self.messages.locator(".text")
        self.buttons = self.messages.locator(".keyboard button")
        self.toast = self.root.get_by_role("status")
        self.box = self.root.get_by_role("combobox", name="Message")
        self.start_button = self.root.locator("button.start")
        self.menu_button = self.root.locator("button.app-menu")
        self.effects = self.messages.locator(".effect")

    def button(self, label):
        """Locate the newest button that matches label: a pattern, or the text after an emoji."""
        if isinstance(label, str):
            label = re.compile(rf"^([^\w\s]+ )?{re.escape(label)}$".replace("/", r"\/"))
        return self.buttons.filter(has_text=label).last

    async def show(self):
        """Make this chat visible, minimizing a Mini App that covers it."""
        mini_app = MiniApp(self.page)
        if not await self.root.is_visible() and await mini_app.root.is_visible():
            await mini_app.minimize()
        if not await self.root.is_visible():
            await self.tab.click()

    async def say(self, text):
        await self.show()
        await self.box.fill(text)
        async with self.page.expect_response("**/say"):
            await self.box.press("Enter")

    async def start(self):
        """Press Start in a private chat that was never opened."""
        await self.show()
        await self.start_button.click()
        await self.box.wait_for()

    async def tap(self, label):
        """Tap a callback button, and return its answer: a dict of text, alert and url."""
        await self.show()
        await self.button(label).wait_for()
        async with self.page.expect_response("**/tap") as response_info:
            await self.button(label).click()
        response = await response_info.value
        assert response.ok, await response.text()
        return await response.json()

    async def open_mini_app(self, label=None):
        """Tap a `web_app` or `startapp` button, or the menu button if label is None."""
        await self.show()
        await (self.button(label) if label else self.menu_button).click()
        mini_app = MiniApp(self.page)
        await mini_app.root.wait_for()
        return mini_app

    async def follow(self, label):
        """Tap a link button."""
        await self.show()
        await self.button(label).click()
