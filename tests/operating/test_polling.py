import pytest

from skullbot import app
from tests.harness import get_bot_messages, wait_for_message, wait_until
from tests.servers import get_free_port
from tests.support.inspection import wait_for_button, wait_for_health_status, wait_for_polls
from tests.support.load_balancer import LoadBalancer


async def test_slow_update_stays_unacknowledged_and_does_not_block_others(harness):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    other_group = harness.add_group()
    admin = await other_group.add_player("Dee", admin=True)
    await wait_for_button(ann, "Flower")
    await harness.wait_until_idle()
    harness.sim.faults.stall("getChatMember", seconds=600)

    slow_update_id = admin.say("/settings").update["update_id"]
    await wait_for_polls(harness, 1)
    toast = await ann.tap("Flower")

    assert "🌹" in toast.text
    assert slow_update_id in harness.sim.updates.pending
    await wait_until(
        lambda: get_bot_messages(other_group.group) and not harness.sim.updates.pending
    )
    assert len(get_bot_messages(other_group.group)) == 1, "a redelivered update is handled once"


async def test_malformed_updates_are_logged_and_acknowledged(harness, get_log_events):
    harness.sim.push({"message": {"text": "/help"}})
    harness.sim.push({"callback_query": {"id": 7}})
    harness.sim.push({"invented_next_year": {}})

    ann = await harness.add_player("Ann")

    assert get_bot_messages(ann.chat)
    await wait_until(lambda: not harness.sim.updates.pending)
    assert len(get_log_events("error")) == 2


@pytest.mark.parametrize("id_offset", [-400_000_000, 400_000_000])
async def test_update_id_discontinuity_is_handled(harness, id_offset):
    ann = await harness.add_player("Ann")
    await harness.wait_until_idle()

    harness.sim.updates.next_id += id_offset
    ann.say("/help", ann.chat)

    await wait_for_message(ann.chat, "/endgame")
    await wait_until(lambda: not harness.sim.updates.pending)


async def test_polling_conflict_is_logged(harness, get_log_events):
    second = await harness.create_bot_process().start()

    await wait_until(lambda: "Another process is polling" in second.output)

    assert "Another process is polling" in get_log_events("error")[0]
    assert "SKULLBOT_WEBHOOK_URL" in second.output


async def test_polling_logs_warning_when_it_removes_webhook(harness_without_bot, get_log_events):
    async with LoadBalancer([]) as load_balancer:
        await harness_without_bot.start_bot(webhook_url=load_balancer.url, port=get_free_port())
        await harness_without_bot.start_bot()

    ann = await harness_without_bot.add_player("Ann")

    assert get_bot_messages(ann.chat)
    assert "Removed the webhook" in get_log_events("warning")[0]


async def test_revoked_token_is_logged_and_fails_health_check(
    harness_without_bot, get_log_events, monkeypatch
):
    monkeypatch.setattr(app, "MAX_FAILURE_SECONDS", 0.2)
    harness, port = harness_without_bot, get_free_port()
    await harness.start_bot(port=port)
    await wait_for_health_status(port, 200)

    harness.sim.faults.fail("getUpdates", status=401, times=None)

    await wait_until(lambda: any("SKULLBOT_TOKEN" in line for line in get_log_events("error")))
    await wait_for_health_status(port, 503, "polling")
    ann = await harness.add_player("Ann", started=False)
    ann.say("/start", ann.chat)
    harness.sim.faults.clear()
    await harness.wait_for_update_confirmation()
    assert await wait_for_health_status(port, 200) == "ok\n"


async def test_stalled_poll_pauses_turn_timers(harness_without_bot):
    harness = harness_without_bot
    await harness.start_bot(turn_seconds=8)
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    button = await wait_for_button(ann, "Skull")
    stall_rule = harness.sim.faults.stall("getUpdates", seconds=10)
    ann.say("/help")  # completes the in-flight poll
    await wait_until(lambda: not stall_rule.left)

    assert "💀" in (await ann.tap_button(*button)).text

    assert "ran out of time" not in harness.board.text


GATEWAY_RESPONSES = [
    (403, "<html>Blocked</html>"),
    (200, "<html>Sign in to the network</html>"),
    (200, "[]"),
    (200, '{"ok": true}'),
    (200, '{"result": null}'),
    (200, '{"ok": false, "error_code": 502, "description": "Bad Gateway"}'),
    (502, '{"error_code": 502, "description": 5, "parameters": "none"}'),
]


@pytest.mark.parametrize(("status", "body"), GATEWAY_RESPONSES)
async def test_non_telegram_response_is_retried(harness, status, body):
    ann, *_ = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.wait_until_idle()
    harness.sim.faults.intercept("getUpdates", status=status, body=body)
    harness.sim.faults.intercept("editMessageText", harness.group, status=status, body=body)

    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await ann.make_move("Bid 1")

    await harness.wait_for_board_text("bid 1")
    assert not harness.sim.faults.rules
