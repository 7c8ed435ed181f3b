"""Rate limits, faults by rule, and chaos."""

import asyncio
import contextlib

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from skullbot.simulator import Limits, Simulator
from skullbot.simulator.limits import RateLimiter
from skullbot.simulator.protocol import ApiError

from .api_client import BotApiClient, BotApiError, expect_api_error, wait_until


def get_retry_delays(messages):
    """Return the retry_after for each (chat id, time) in messages, or 0 if it is accepted."""
    limiter, delays = RateLimiter(Limits()), []
    for chat_id, now in messages:
        try:
            limiter.consume_quota(chat_id, now)
            delays.append(0)
        except ApiError as error:
            delays.append(error.parameters["retry_after"])
    return delays


def test_chat_limit_is_a_burst_of_three_then_one_per_second():
    assert get_retry_delays((1, now) for now in (0, 0, 0, 0, 1, 1.5, 2)) == [0, 0, 0, 1, 0, 1, 0]


def test_limit_of_twenty_per_minute_applies_only_to_groups():
    times = [*range(21), 60, 60.5]
    assert get_retry_delays((-1, now) for now in times) == [0] * 20 + [40, 0, 1]
    assert not any(get_retry_delays((1, now) for now in times))


def test_total_limit_is_thirty_per_second():
    assert get_retry_delays([*((chat, 0) for chat in range(31)), (30, 1)]) == [0] * 30 + [1, 0]


async def test_only_sends_and_edits_are_rate_limited(http):
    async with Simulator(Limits(group_per_minute=2), latency=0.002) as sim:
        bot, group = BotApiClient(sim, http), sim.add_group("Game night")
        message = await bot.send_message(group)
        await bot.edit_message(message, "Edited")
        with expect_api_error("429 Too Many Requests: retry after") as error:
            await bot.send_message(group)
        assert error.value.parameters["retry_after"] > 1
        assert await bot.answer_tap(sim.add_user("Ann").tap(message, "data").id)
        assert await bot.delete_message(message)
        assert await bot.send_message(sim.add_group("Other group"))


async def test_rule_matches_method_chat_and_call_count(sim, bot, group):
    sim.faults.fail("sendMessage", group, retry_after=30, times=2)
    other = sim.add_group("Other group")
    await bot.send_message(other)
    await bot.call_method("getChatAdministrators", chat_id=group.id)
    for _ in range(2):
        with expect_api_error("429 .*retry after 30"):
            await bot.send_message(group)
    await bot.send_message(group)
    sends = [(call.chat_id, call.status) for call in sim.calls if call.method == "sendMessage"]
    assert sends == [(other.id, 200), (group.id, 429), (group.id, 429), (group.id, 200)]


async def test_calls_are_counted_when_they_are_not_recorded(sim, bot):
    sim.record = False
    sim.faults.fail(times=None)
    with expect_api_error("502 Bad Gateway"):
        await bot.call_method("getMe")
    sim.faults.clear()
    await bot.call_method("getMe")
    assert (sim.calls, sim.counts) == ([], {("getMe", 502): 1, ("getMe", 200): 1})


async def test_a_call_whose_reply_is_lost_was_applied(sim, bot, group):
    sim.faults.lose_reply()
    with pytest.raises(aiohttp.ClientConnectionError):
        await bot.send_message(group, "Delivered")
    assert (group.last.text, sim.calls[-1].reply_lost) == ("Delivered", True)


async def test_stalled_call_is_applied_after_client_cancellation(sim, bot, group):
    sim.faults.stall(chat=group, seconds=0.2)
    sending = asyncio.create_task(bot.send_message(group, "Late"))
    await wait_until(lambda: not sim.faults.rules)
    sending.cancel()
    assert group.messages == []
    assert (await group.changed()).text == "Late"


async def test_hang_polling_blocks_current_and_new_polls_until_cleared(sim, bot, ann):
    polls = [asyncio.create_task(bot.get_updates(timeout=30))]
    await wait_until(lambda: sim.updates.is_polling)
    sim.faults.hang_polling()
    ann.say(ann.chat, "a")
    polls.append(asyncio.create_task(bot.get_updates()))
    finished, _ = await asyncio.wait(polls, timeout=0.1)
    assert not finished
    sim.faults.clear()
    assert [len(updates) for updates in await asyncio.gather(*polls)] == [1, 1]


@pytest.mark.parametrize(("status", "expected"), [(None, "Connection refused"), (502, "502 Bad")])
async def test_webhook_fault_is_reported_by_get_webhook_info(sim, bot, ann, status, expected):
    sim.webhook_retry_scale = 0.01
    received = []

    async def handle_update(request):
        received.append(await request.json())
        return web.Response()

    async with RawTestServer(handle_update) as server:
        await bot.call_method("setWebhook", url=str(server.make_url("/")))
        sim.faults.fail_webhook(status=status)
        ann.say(ann.chat, "a")
        await wait_until(lambda: sim.updates.webhook.last_error)
        info = await bot.call_method("getWebhookInfo")
        assert (info["pending_update_count"], received) == (1, [])
        assert info["last_error_date"] and expected in info["last_error_message"]
        sim.faults.clear()
        await sim.updates.confirmed()
    assert len(received) == 1


async def test_chaos_is_deterministic_for_a_seed(sim, bot):
    for _ in range(2):
        sim.faults.chaos(seed=1, share=0.5, stall=0.002)
        for _ in range(30):
            with contextlib.suppress(BotApiError, aiohttp.ClientConnectionError):
                await bot.call_method("getMe")
    outcomes = [(call.status >= 500, call.reply_lost) for call in sim.calls]
    assert outcomes[:30] == outcomes[30:]
    assert set(outcomes) == {(False, False), (True, False), (False, True)}


async def test_chaos_duplicates_and_reorders_updates_without_loss(sim, bot, ann):
    sim.faults.chaos(seed=1, share=0.5, stall=0.01)
    for number in range(30):
        ann.say(ann.chat, str(number))
    sim.faults.clear()
    received = []
    while not len(received) > len(set(received)) == 30:
        received += [int(update["message"]["text"]) for update in await bot.get_updates(timeout=30)]
    assert list(dict.fromkeys(received)) != list(range(30))
