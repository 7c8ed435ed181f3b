"""A corrupt or failing table must not block other tables."""

import pytest

from skullbot.bot.message_sync import MessageSynchronizer
from skullbot.bot.rendering import notices
from skullbot.bot.transport import Transport
from skullbot.worker import scheduler
from tests.harness import wait_for_message, wait_until
from tests.support.inspection import (
    get_redis_key,
    get_table_id,
    get_table_key,
    wait_for_button,
    wait_for_lease_release,
)

CORRUPTIONS = {
    "state": lambda redis, table: redis.hset(table, "state", b"\x93\x01"),
    "no state": lambda redis, table: redis.hdel(table, "state"),
    "format": lambda redis, table: redis.hset(table, "format", "one"),
    "type": lambda redis, table: redis.set(table, "no hash"),
}


@pytest.mark.parametrize("corruption", CORRUPTIONS)
async def test_corrupt_table_is_quarantined_and_group_can_start_new_game(
    harness, get_log_events, corruption
):
    players = await harness.start_game("Ann", "Bo", "Cy")
    await wait_for_lease_release(harness)
    table_id = get_table_id(harness)

    CORRUPTIONS[corruption](harness.redis.client, get_table_key(harness))
    harness.redis.client.zadd(get_redis_key(harness, "agenda"), {table_id: 0})

    await wait_until(
        lambda: harness.redis.client.exists(get_redis_key(harness, f"damaged:{table_id}"))
    )
    (error_event,) = await wait_until(lambda: get_log_events("error"))
    assert "corrupt" in error_event
    ann, *_ = await harness.start_game(*players)
    await wait_until(lambda: table_id not in ann.panel.button("Flower").data)
    assert "🌹" in (await ann.tap("Flower")).text


async def test_corrupt_message_state_causes_messages_to_be_resent(harness):
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles([bo, cy], "Flower", "Flower")
    await wait_for_lease_release(harness)

    harness.redis.client.hset(get_table_key(harness), "messages", b"\xc1")
    await ann.tap("Flower")

    await wait_for_button(ann, "Bid 3")
    await wait_until(lambda: harness.board.button("Bid 3"))


async def test_render_failure_is_retried_and_does_not_block_other_tables(
    harness, get_log_events, monkeypatch
):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await wait_for_button(ann, "Skull")
    failing_table_ids, synchronize = {get_table_id(harness)}, MessageSynchronizer.synchronize

    def synchronize_or_fail(synchronizer, snapshot, now):
        assert snapshot.id not in failing_table_ids
        return synchronize(synchronizer, snapshot, now)

    monkeypatch.setattr(MessageSynchronizer, "synchronize", synchronize_or_fail)
    monkeypatch.setattr(scheduler, "FAULT_RETRY_SECONDS", 0.5)
    await ann.tap("Skull")
    other_group = harness.add_group()
    other_players = await other_group.start_game("Dee", computers=2)

    assert "🏆" in (await other_group.play_until_game_over(other_players)).text
    assert "will be retried" in get_log_events("error")[0]
    failing_table_ids.clear()
    await wait_until(lambda: ann.stack == "💀")


async def test_handler_exception_is_logged_and_reported_to_user(
    harness, get_log_events, monkeypatch
):
    ann = await harness.add_player("Ann")
    monkeypatch.setattr(notices, "render_rules", None)
    ann.say("/rules")
    await wait_for_message(harness.group, "Something went wrong")
    assert get_log_events("error") == ["an update could not be handled"]


def test_lone_surrogate_does_not_fail_update_batch():
    batch = rb'{"ok": true, "result": [{"update_id": 1, "odd": "\ud83d"}, {"update_id": 2}]}'
    assert Transport.parse_json_payload(batch)["result"][1] == {"update_id": 2}


async def test_corrupt_tournament_and_notification_do_not_stop_the_worker(harness):
    redis = harness.redis.client
    tournament_key, outbox_key = (get_redis_key(harness, k) for k in ("tournament:0", "outbox:7"))
    redis.set(tournament_key, "not a hash")
    redis.zadd(get_redis_key(harness, "tournament-schedule"), {"0": 0})
    redis.hset(outbox_key, "-1", b"en \xc1")
    redis.zadd(get_redis_key(harness, "outbox"), {"7": 0})

    await wait_until(lambda: not redis.exists(tournament_key, outbox_key))
    await harness.open_lobby("Ann")
