"""A Playwright driver for the Mini App as a top-level page, as a phone's web view loads it."""

from contextlib import asynccontextmanager

from tests.simulator.browser import PHONE


class AppPage:
    def __init__(self, page):
        self.page = page
        self.trophy = page.locator(".trophy")

    def locate_move(self, label):
        """A button matches only while the page accepts taps."""
        dock = self.page.locator("body:not(.locked) #dock")
        return dock.get_by_role("button", name=label, exact=True).first

    async def play(self, label):
        await self.locate_move(label).click()

    async def perform(self, action_id):
        await self.page.locator(f'body:not(.locked) [data-action-id^="{action_id}"]').click()


@asynccontextmanager
async def open_app(browser, user, url, viewport=PHONE, *, dark=False, motion=False):
    """Open `url` as the simulator's `user`. A script error or a blocked resource fails the test."""
    reduced_motion = "no-preference" if motion else "reduce"
    async with await browser.new_context(
        viewport=viewport, reduced_motion=reduced_motion
    ) as context:
        page, errors = await context.new_page(), []
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Policy" in line.text and errors.append(line.text))
        await page.goto(user.get_launch_url(url, dark=dark))
        await page.locator("#app").wait_for()
        yield AppPage(page)
        assert errors == []
