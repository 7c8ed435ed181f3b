"""Long polling and webhooks."""

import asyncio
import time

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from skullbot.simulator.updates import PollThrottle
from skullbot.simulator.webhook import RetrySchedule

from .api_client import expect_api_error


def get_texts(updates):
    return [update["message"]["text"] for update in updates]


async def test_update_is_pending_until_a_higher_offset_confirms_it(sim, bot, ann):
    for text in "abc":
        ann.say(ann.chat, text)
    first, _ = await bot.call_method("getUpdates", limit=2)
    assert get_texts(await bot.call_method("getUpdates", offset=1)) == ["a", "b", "c"]
    assert get_texts(await bot.call_method("getUpdates", offset=first["update_id"] + 1)) == [
        "b",
        "c",
    ]
    assert get_texts(await bot.call_method("getUpdates", offset=-1)) == ["c"]
    assert await bot.call_method("getUpdates", offset=first["update_id"] + 3, timeout=0.01) == []
    await sim.updates.confirmed()


async def test_repeated_offset_returns_one_update(bot, ann):
    for text in "abc":
        ann.say(ann.chat, text)
    batches = [await bot.call_method("getUpdates") for _ in range(2)]
    assert [get_texts(batch) for batch in batches] == [["a", "b", "c"], ["a"]]


@pytest.mark.parametrize(
    ("offset", "timeout", "now", "expected"),
    [
        (7, 0, 0.49, (1, 3)),
        (7, 30, 0.49, (1, 30)),
        (7, 2, 0.5, (100, 3)),
        (7, 0, 3, (100, 0)),
        (8, 0, 0, (100, 0)),
    ],
)
def test_throttle_depends_on_offset_and_elapsed_time(offset, timeout, now, expected):
    throttle = PollThrottle()
    assert throttle.adjust_request(7, 100, 0, now=0) == (100, 0)
    assert throttle.adjust_request(offset, 100, timeout, now) == expected


def test_webhook_retry_delay_doubles_up_to_a_cap():
    schedule = RetrySchedule()
    delays = [schedule.get_next_delay() for _ in range(12)]
    assert delays[:6] == [0, 2, 4, 8, 16, 32]
    assert all(60 <= delay <= 120 for delay in delays[6:])


def test_retry_after_replaces_the_delay_without_advancing_the_backoff():
    schedule = RetrySchedule()
    delays = [schedule.get_next_delay(retry_after) for retry_after in (5, 0, 1, 9999, 0)]
    assert delays == [5, 2, 1, 3600, 4]


async def test_webhook_waits_for_the_scaled_retry_after(sim, bot, ann):
    sim.webhook_retry_scale = 0.001
    attempt_times = []

    async def handle_update(request):
        attempt_times.append(time.monotonic())
        status = 503 if len(attempt_times) == 1 else 200
        return web.Response(status=status, headers={"Retry-After": "200"})

    async with RawTestServer(handle_update) as server:
        await bot.call_method("setWebhook", url=str(server.make_url("/")))
        ann.say(ann.chat, "a")
        await asyncio.wait_for(sim.updates.confirmed(), 10)
    assert attempt_times[1] - attempt_times[0] >= 0.2


async def test_second_poll_terminates_the_first(bot, ann):
    polls = [asyncio.create_task(bot.get_updates(timeout=30)) for _ in range(2)]
    (ended,), (waiting,) = await asyncio.wait(polls, return_when=asyncio.FIRST_COMPLETED)
    with expect_api_error("409 Conflict: terminated by other getUpdates request"):
        await ended
    ann.say(ann.chat, "a")
    assert get_texts(await waiting) == ["a"]


async def test_allowed_updates_persist_between_calls(bot, ann):
    await bot.get_updates(allowed_updates=["edited_message"])
    await bot.call_method("getUpdates", offset=1)
    ann.edit(ann.say(ann.chat, "a"), "b")
    assert [update["edited_message"]["text"] for update in await bot.get_updates()] == ["b"]


async def test_an_undelivered_tap_expires(sim, bot, ann):
    sim.tap_seconds = 0
    ann.tap(ann.say(ann.chat, "a"), "data")
    ann.say(ann.chat, "b")
    assert get_texts(await bot.get_updates(limit=2)) == ["a", "b"]


async def test_redelivery_raw_updates_and_id_reset(sim, bot, ann):
    message = ann.say(ann.chat, "a")
    delivered = await bot.get_updates()
    assert await bot.get_updates() == []
    sim.redeliver(message)
    assert await bot.get_updates() == delivered
    sim.updates.next_id = 7
    sim.push({"message": "nonsense"})
    assert await bot.get_updates() == [{"update_id": 7, "message": "nonsense"}]


async def test_a_duplicate_does_not_overtake_earlier_updates(sim, bot, ann):
    messages = [ann.say(ann.chat, text) for text in "abc"]
    sim.redeliver(messages[-1])
    assert get_texts(await bot.get_updates(limit=2)) == ["a", "b"]
    assert get_texts(await bot.get_updates()) == ["c"]
    assert get_texts(await bot.get_updates()) == ["c"]


async def test_webhook_is_retried_in_order_until_2xx(sim, bot, ann):
    sim.webhook_retry_scale = 0.01
    received, statuses = [], [500, 302, 200, 204]

    async def handle_update(request):
        assert request.headers["X-Telegram-Bot-Api-Secret-Token"] == "s3cret"
        received.append(await request.json())
        return web.Response(status=statuses.pop(0), headers={"Location": "/elsewhere"})

    async with RawTestServer(handle_update) as server:
        ann.say(ann.chat, "a")
        await bot.call_method("setWebhook", url=str(server.make_url("/")), secret_token="s3cret")
        ann.say(ann.chat, "b")
        await sim.updates.confirmed()
    assert get_texts(received) == ["a", "a", "a", "b"]
    assert "302" in (await bot.call_method("getWebhookInfo"))["last_error_message"]


async def test_webhook_respects_max_connections_and_keeps_undelivered_updates(sim, bot):
    arrived = asyncio.Queue()

    async def handle_update(request):
        arrived.put_nowait(await request.json())
        await asyncio.Event().wait()

    async with RawTestServer(handle_update) as server:
        await bot.call_method("setWebhook", url=str(server.make_url("/")), max_connections=2)
        for name in "abc":
            person = sim.add_user(name)
            person.say(person.chat, name)
        assert sorted(get_texts([await arrived.get(), await arrived.get()])) == ["a", "b"]
        with expect_api_error("409 Conflict: can't use getUpdates method while webhook is active"):
            await bot.get_updates()
        assert (await bot.call_method("getWebhookInfo"))["pending_update_count"] == 3
        await bot.call_method("deleteWebhook")
    assert arrived.empty()
    assert get_texts(await bot.get_updates()) == ["a", "b", "c"]


@pytest.mark.parametrize("url", ["https://bot.invalid/", "http://localhost@bot.invalid/", "hook"])
async def test_a_webhook_must_be_on_loopback(bot, url):
    with expect_api_error("bad webhook"):
        await bot.call_method("setWebhook", url=url)
