"""Typed `Bot` methods over the bot's transport, and the meaning of Telegram's errors."""

import asyncio
import os
import sys
import time

import pytest
from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import TelegramError

from skullbot.bot.api_errors import TokenRejectedError
from skullbot.bot.delivery_errors import Failure, classify_error
from skullbot.bot.transport import call_method, connect_bot
from skullbot.errors import StartupError
from skullbot.simulator import Simulator
from tests.servers import get_free_port
from tests.simulator.images import build_png


@pytest.fixture
async def sim():
    async with Simulator(limits=None) as sim:
        yield sim


@pytest.fixture
async def bot(sim):
    async with connect_bot(sim.token, sim.url) as bot:
        yield bot


async def test_typed_methods_work_with_and_without_an_upload(sim, bot):
    group = sim.add_group("The Crown")
    keyboard = InlineKeyboardMarkup([[InlineKeyboardButton("Join", callback_data="join")]])

    text = await bot.send_message(group.id, "Hé", reply_markup=keyboard)
    photo = await bot.send_photo(group.id, build_png(64, 48), "Cards", reply_markup=keyboard)

    assert (text.text, text.chat.title, photo.photo[-1].width) == ("Hé", "The Crown", 64)
    assert [(m.text, m.button("Join").data) for m in group.messages] == [
        ("Hé", "join"),
        ("Cards", "join"),
    ]


async def test_a_call_is_cancelled_even_if_its_response_has_arrived(sim, bot):
    for expected_count in range(2, 22):
        call = asyncio.create_task(call_method(bot, "getMe", {}))
        while sim.counts["getMe", 200] < expected_count:
            await asyncio.sleep(0)
        await asyncio.sleep(0)
        time.sleep(0.005)  # the client's thread reads the response while the event loop is blocked
        if call.cancel():
            with pytest.raises(asyncio.CancelledError):
                await call


async def test_startup_errors_name_the_cause_but_not_the_token(monkeypatch, tmp_path):
    async def get_startup_error():
        with pytest.raises(StartupError) as caught:
            async with connect_bot("1:hush", f"http://127.0.0.1:{get_free_port()}"):
                pass
        return str(caught.value)

    monkeypatch.setattr("skullbot.bot.retries.MAX_RETRY_DELAY_SECONDS", 0)
    message = await get_startup_error()
    assert "Connection refused" in message and "hush" not in message
    if sys.platform == "linux":  # other systems ignore these variables
        monkeypatch.setenv("SSL_CERT_FILE", os.devnull)
        monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
        assert "ca-certificates" in await get_startup_error()


ERRORS = {
    Failure.NOT_MODIFIED: [(400, "message is not modified: specified new message content")],
    Failure.MESSAGE_GONE: [
        (400, "message to edit not found"),
        (400, "message not found"),
        (400, "message can't be edited"),
        (400, "MESSAGE_EDIT_TIME_EXPIRED"),
        (400, "MESSAGE_AUTHOR_REQUIRED"),
        (400, "MSG_ID_INVALID"),
    ],
    Failure.CHAT_BLOCKED: [
        (400, "chat not found"),
        (400, "message thread not found"),
        (400, "TOPIC_CLOSED"),
        (400, "not enough rights to send text messages to the chat"),
        (400, "have no write access to the chat"),
        (400, "CHAT_SEND_PLAIN_FORBIDDEN"),
        (400, "CHAT_RESTRICTED"),
        (400, "CHANNEL_PRIVATE"),
        (400, "CHAT_ADMIN_REQUIRED"),
        (400, "USER_BANNED_IN_CHANNEL"),
        (403, "bot was blocked by the user"),
        (403, "bot was kicked from the supergroup chat"),
    ],
    Failure.TRANSIENT: [
        (400, "EDIT_MESSAGE_TEMP_RESTRICTED"),
        (400, "INVENTED_NEXT_YEAR"),
        (401, "Unauthorized"),
        (404, "Not Found"),
        (502, "Bad Gateway"),
    ],
}


@pytest.mark.parametrize("expected", ERRORS, ids=lambda failure: failure.name)
async def test_errors_are_classified(sim, bot, expected):
    for status, description in ERRORS[expected]:
        prefix = {400: "Bad Request: ", 403: "Forbidden: "}.get(status, "")
        sim.faults.fail("sendMessage", status=status, description=prefix + description)
        with pytest.raises(TelegramError) as caught:
            await bot.send_message(1, "Hello")
        assert classify_error(caught.value) is expected, description
        assert isinstance(caught.value, TokenRejectedError) == (status == 401)
