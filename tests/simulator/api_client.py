"""A minimal Bot API client, with which a test acts as the bot."""

import asyncio

import pytest

WAIT_TIMEOUT_SECONDS = 10


class BotApiError(Exception):
    def __init__(self, reply):
        super().__init__(f"{reply['error_code']} {reply['description']}")
        self.parameters = reply.get("parameters")


async def wait_until(condition):
    """Poll condition() until it is truthy, for at most WAIT_TIMEOUT_SECONDS."""
    async with asyncio.timeout(WAIT_TIMEOUT_SECONDS):
        while not condition():
            await asyncio.sleep(0.001)


def expect_api_error(reason):
    return pytest.raises(BotApiError, match=reason)


def build_keyboard(*rows):
    """Return an InlineKeyboardMarkup. A string in rows is a button's text and callback data."""
    rows = [
        [{"text": b, "callback_data": b} if isinstance(b, str) else b for b in row] for row in rows
    ]
    return {"inline_keyboard": rows}


def build_web_app_button(text, url):
    return {"text": text, "web_app": {"url": url}}


class BotApiClient:
    def __init__(self, sim, http):
        self.base_url = f"{sim.url}/bot{sim.token}"
        self.http = http
        self.offset = 0

    async def call_method(self, method, **params):
        async with self.http.post(f"{self.base_url}/{method}", json=params) as response:
            reply = await response.json()
        if not reply["ok"]:
            assert response.status == reply["error_code"]
            raise BotApiError(reply)
        return reply["result"]

    async def send_message(self, chat, text="Hello", *rows, **params):
        """Send text as HTML, and return the simulator's Message."""
        params |= {"text": text, "parse_mode": "HTML", "reply_markup": build_keyboard(*rows)}
        sent = await self.call_method("sendMessage", chat_id=chat.id, **params)
        return chat.find_message(sent["message_id"])

    async def edit_message(self, message, text, *rows):
        params = {"text": text, "parse_mode": "HTML", "reply_markup": build_keyboard(*rows)}
        return await self._call_for_message(message, "editMessageText", **params)

    async def delete_message(self, message):
        return await self._call_for_message(message, "deleteMessage")

    async def answer_tap(self, tap_id, **params):
        return await self.call_method("answerCallbackQuery", callback_query_id=tap_id, **params)

    async def get_updates(self, **params):
        """Return the updates since the previous call."""
        updates = await self.call_method("getUpdates", offset=self.offset, **params)
        self.offset = max([self.offset] + [update["update_id"] + 1 for update in updates])
        return updates

    async def _call_for_message(self, message, method, **params):
        return await self.call_method(
            method, chat_id=message.chat.id, message_id=message.id, **params
        )
