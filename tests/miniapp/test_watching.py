"""While a player watches in the app, their panel rests. It takes over when they stop."""

import asyncio

from skullbot.store.codec import decode_timers, decode_watchers
from skullbot.table.values import Frontend
from tests.harness import get_move_buttons, wait_until
from tests.miniapp.client import create_miniapp_settings
from tests.support.inspection import get_redis_key, get_table_id, get_table_key


def load_watchers(harness):
    return decode_watchers(harness.redis.client.hget(get_table_key(harness), "watchers") or b"")


def load_timer_frontend(harness, seat_index):
    timers = decode_timers(harness.redis.client.hget(get_table_key(harness), "timers"))
    return {timer.seat_index: timer.frontend for timer in timers}[seat_index]


async def watch_table(harness, clients, player, port=None):
    await wait_until(lambda: player.panel.button("Flower"))
    app = await clients.open(player.user, get_table_id(harness), port)
    await wait_until(lambda: player.user.id in load_watchers(harness))
    return app


async def test_the_panel_rests_until_the_page_is_hidden_or_closed(harness, clients):
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    app = await watch_table(harness, clients, ann)
    await harness.wait_until_idle()
    panel_before = ann.panel.id, ann.panel.text
    await app.play("Skull")
    await harness.place_tiles([bo, cy], "Flower", "Flower")
    await wait_until(lambda: app.view["moves"])
    await harness.wait_until_idle()
    assert (ann.panel.id, ann.panel.text) == panel_before
    assert load_timer_frontend(harness, 0) is Frontend.APP

    await app.send("visibility", visible=False)
    await wait_until(lambda: ann.panel.button("Bid 1"))
    await wait_until(lambda: load_timer_frontend(harness, 0) is Frontend.CHAT)
    await app.send("visibility", visible=True)
    await wait_until(lambda: load_timer_frontend(harness, 0) is Frontend.APP)
    await app.play("Bid 1")
    await app.close()
    await wait_until(lambda: not get_move_buttons(ann.panel))


async def test_a_watching_player_times_out(harness_without_bot, clients):
    harness = harness_without_bot
    await harness.start_bot(turn_seconds=0.3, **create_miniapp_settings(clients.port))
    ann, *_ = await harness.open_lobby("Ann", "Bo", "Cy")
    app = await clients.open(ann.user, get_table_id(harness))
    await app.perform("start")
    await wait_until(lambda: any(v["viewer"].get("stack") for v in app.get_frames("view")))


async def test_two_workers_share_moves_and_reactions_and_survive_a_crash(
    harness_without_bot, clients
):
    harness, other = harness_without_bot, create_miniapp_settings()
    webhook_url = f"http://127.0.0.1:{clients.port}/telegram"
    await harness.start_bot(webhook_url=webhook_url, **create_miniapp_settings(clients.port))
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    worker = await harness.create_bot_process(webhook_url=webhook_url, **other).start()
    ann_app = await watch_table(harness, clients, ann, other["port"])
    bo_app = await watch_table(harness, clients, bo)

    await ann_app.play("Skull")
    await wait_until(lambda: bo_app.table["seats"][0]["stack"])
    await bo_app.send("react", index=2)
    expected = [{"type": "reaction", "seat": 1, "index": 2}]
    await wait_until(lambda: ann_app.get_frames("reaction") == expected)
    second_socket = await clients.open(bo.user, get_table_id(harness), other["port"])
    assert (await second_socket.request("react", index=0))[-1]["code"] == "too_many_requests"

    worker.kill()
    # Expire its heartbeat now, rather than in four seconds. The other worker renews its own.
    redis, workers_key = harness.redis.client, get_redis_key(harness, "app-workers")
    redis.zadd(workers_key, dict.fromkeys(redis.zrange(workers_key, 0, -1), 0))
    await bo_app.play("Flower")
    await cy.tap("Flower")
    await wait_until(lambda: load_watchers(harness) == {bo.user.id})
    await wait_until(lambda: ann.panel.button("Bid 1"))


async def test_watchers_and_frames_survive_a_redis_restart(harness, clients):
    ann, bo, _ = await harness.start_game("Ann", "Bo", "Cy")
    ann_app, bo_app = [await watch_table(harness, clients, player) for player in (ann, bo)]
    harness.redis.kill()
    await bo_app.send("move", id=bo_app.view["moves"][0]["id"])
    assert await bo_app.wait_for_close() == 1013
    await asyncio.to_thread(harness.redis.start)
    await wait_until(lambda: load_watchers(harness) == {ann.user.id})

    await harness.modify_table(lambda table: setattr(table, "title", "Renamed"))
    await wait_until(lambda: "Renamed" in ann_app.table["subheading"])


async def test_a_worker_whose_heartbeat_expired_saves_its_watchers_again(harness, clients):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await watch_table(harness, clients, ann)
    redis = harness.redis.client
    with redis.pipeline() as removal:  # what another worker does after the expiry
        removal.delete(*redis.keys(get_redis_key(harness, "watched:*")))
        removal.hdel(get_table_key(harness), "watchers").execute()
    await wait_until(lambda: load_watchers(harness) == {ann.user.id})
    await harness.stop_bot()
    assert not load_watchers(harness)
