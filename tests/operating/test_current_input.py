"""A timeout is applied only once the taps that were sent in time are known to be handled."""

from time import monotonic

import pytest
from prometheus_client import REGISTRY

from skullbot import app
from skullbot.bot import webhook_monitor
from tests.harness import wait_until
from tests.servers import get_free_port
from tests.support.inspection import load_stored_table, wait_for_button, wait_for_health_status

TURN_SECONDS = 1


async def start_bot(harness, mode, **settings):
    port = get_free_port()
    if mode == "webhook":
        settings["webhook_url"] = f"http://127.0.0.1:{port}/telegram"
        harness.sim.webhook_retry_scale = 0.05
    await harness.start_bot(port=port, **settings)
    return port


async def start_turn(harness, mode):
    """Return a player whose timer has just started, and their Skull button."""
    await start_bot(harness, mode, turn_seconds=TURN_SECONDS)
    (ann,) = await harness.start_game("Ann", computers=2)
    return ann, await wait_for_button(ann, "Skull")


async def wait_past_deadline(panel):
    await wait_until(lambda: monotonic() > panel.sent_at + TURN_SECONDS + 0.5)


def count_timeouts(harness):
    return load_stored_table(harness).seats[0].timeout_count


@pytest.mark.parametrize("mode", ["polling", "webhook"])
async def test_timeout_is_prompt_when_updates_flow(harness_without_bot, mode):
    initial_count = REGISTRY.get_sample_value("skullbot_timeouts_total")
    _, (panel, _) = await start_turn(harness_without_bot, mode)

    await wait_until(lambda: count_timeouts(harness_without_bot))

    assert TURN_SECONDS <= monotonic() - panel.sent_at < TURN_SECONDS + 1
    await wait_until(lambda: REGISTRY.get_sample_value("skullbot_timeouts_total") > initial_count)


@pytest.mark.parametrize(
    ("mode", "inject_fault"),
    [
        ("polling", lambda faults: faults.hang_polling()),
        ("webhook", lambda faults: faults.fail_webhook(status=502)),
        ("webhook", lambda faults: (faults.fail_webhook(), faults.fail(times=None))),
    ],
    ids=["poll hangs", "proxy is down", "Telegram answers 502"],
)
async def test_tap_sent_in_time_counts(harness_without_bot, mode, inject_fault):
    harness = harness_without_bot
    ann, (panel, button) = await start_turn(harness, mode)
    inject_fault(harness.sim.faults)
    tap = ann.user.tap(panel, button)

    await wait_past_deadline(panel)
    assert count_timeouts(harness) == 0
    harness.sim.faults.clear()

    assert "💀" in (await tap).text


async def test_expired_taps_do_not_end_a_webhook_outage(harness_without_bot):
    harness = harness_without_bot
    ann, (panel, button) = await start_turn(harness, "webhook")
    harness.sim.faults.fail_webhook()
    ann.user.tap(panel, button)
    await wait_past_deadline(panel)

    harness.sim.updates.drop_pending()
    expected_count = harness.sim.counts["getWebhookInfo", 200] + 2
    await wait_until(lambda: harness.sim.counts["getWebhookInfo", 200] >= expected_count)

    assert count_timeouts(harness) == 0


@pytest.mark.parametrize(
    ("mode", "inject_fault", "expected_problem"),
    [
        ("webhook", lambda faults: faults.fail_webhook(), "webhook"),
        ("polling", lambda faults: faults.fail("sendMessage", times=None), "sending"),
    ],
)
async def test_health_check_fails_while_nothing_flows(
    harness_without_bot, monkeypatch, mode, inject_fault, expected_problem
):
    harness = harness_without_bot
    monkeypatch.setattr(webhook_monitor, "CHECK_INTERVAL_SECONDS", 0.1)
    port = await start_bot(harness, mode)
    ann = await harness.add_player("Ann")
    monkeypatch.setattr(app, "MAX_FAILURE_SECONDS", 0.6)

    inject_fault(harness.sim.faults)
    ann.say("/newgame")

    await wait_for_health_status(port, 503, expected_problem)
    harness.sim.faults.clear()
    await wait_for_health_status(port, 200)
