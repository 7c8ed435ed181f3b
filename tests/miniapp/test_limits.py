"""Authentication, invalid frames, and each limit of `skullbot.miniapp.limits`."""

import socket
import time

import aiohttp
import pytest

from skullbot import metrics
from skullbot.miniapp import limits
from tests.harness import wait_until
from tests.miniapp.test_watching import load_watchers, watch_table
from tests.support.inspection import get_table_id, send_http_request


async def test_a_socket_must_authenticate_first_and_in_time(harness, clients, monkeypatch):
    ann = harness.sim.add_user("Ann")
    for frame in (
        {"type": "auth", "init_data": ann.sign_init_data(token="1:other")},
        {"type": "auth", "init_data": ann.sign_init_data(auth_date=int(time.time()) - 86_460)},
        {"type": "auth", "init_data": 5},
        {"type": "ping"},
    ):
        app = await clients.connect()
        await app.socket.send_json(frame)
        assert await app.wait_for_close() == 4401
        assert app.frames == [] and "Telegram" in app.close_reason
    monkeypatch.setattr(limits, "AUTH_TIMEOUT_SECONDS", 0.05)
    assert await (await clients.connect()).wait_for_close() == 4408


async def test_invalid_frames_get_an_error_and_change_nothing(harness, clients):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    app = await clients.open(ann.user, get_table_id(harness))
    action_ids = ("", "nothing", "go:nowhere", "auto_pass:²", "option:level=x", "kick:9", "hint")
    for frame_type, fields in (
        ("move", {}),
        ("move", {"id": "1.place0.0"}),
        ("move", {"id": app.view["moves"][0]["id"].replace("place0", "bid1")}),
        ("react", {"index": -1}),
        ("auth", {"init_data": ""}),
        *[("action", {"id": action_id}) for action_id in action_ids],
    ):
        (reply,) = await app.request(frame_type, **fields)
        assert reply["type"] == "error" and reply["code"] != "internal_error", fields
    await app.socket.send_bytes(b"{}")
    assert (await app.play("Flower"))[-1]["viewer"]["stack"] == ["flower"]


async def test_frame_size_and_rate_are_limited(harness, clients):
    ann = harness.sim.add_user("Ann")
    app = await clients.open(ann)
    await app.send("action", id="x" * limits.MAX_FRAME_BYTES)
    assert await app.wait_for_close() == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    app = await clients.open(ann)
    for _ in range(2 * limits.MAX_FRAME_BURST):
        await app.send("ping")
    assert await app.wait_for_close() == 4429
    assert len(app.get_frames("pong")) >= limits.MAX_FRAME_BURST - 1


async def test_the_oldest_of_too_many_sockets_is_closed(harness, clients):
    ann, initial_count = harness.sim.add_user("Ann"), metrics.SOCKETS._value.get()
    oldest, second, *_ = [await clients.open(ann) for _ in range(limits.MAX_SOCKETS_PER_USER + 1)]
    assert await oldest.wait_for_close() == 4409
    await second.request("ping")
    expected = f"skullbot_sockets {initial_count + limits.MAX_SOCKETS_PER_USER}"
    assert expected in (await send_http_request(clients.port, "/metrics"))[1]


async def test_a_full_worker_rejects_the_handshake(harness, clients, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNAUTHENTICATED_SOCKETS", 1)
    await clients.open(harness.sim.add_user("Ann"))
    await clients.connect()
    with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
        await clients.connect()


async def test_spectators_are_limited_and_players_are_not(harness, clients, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SPECTATORS_PER_TABLE", 1)
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    table_id, users = get_table_id(harness), [harness.sim.add_user(name) for name in ("Di", "Eve")]
    apps = [await clients.open(user, table_id) for user in (*users, ann.user)]
    assert [app.view["route"] for app in apps] == [table_id, "home", table_id]
    assert "Too many" in (await wait_until(lambda: apps[1].get_frames("notice")))[0]["message"]


async def test_a_socket_that_ignores_pings_stops_watching(harness, clients, monkeypatch):
    monkeypatch.setattr(limits, "PING_INTERVAL_SECONDS", 0.4)
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    app = await watch_table(harness, clients, ann)
    app.socket._autoping = False
    await wait_until(lambda: not load_watchers(harness))


async def test_a_slow_reader_is_dropped_and_delays_nobody(harness, clients, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNSENT_BYTES", 4096)
    monkeypatch.setattr(limits, "MAX_FRAME_BURST", 10_000)
    ann, bo = await harness.open_lobby("Ann", "Bo")
    fast, slow = [await clients.open(player.user, get_table_id(harness)) for player in (ann, bo)]
    await wait_until(lambda: len(load_watchers(harness)) == 2)
    slow.socket.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    slow.socket._writer.transport.pause_reading()
    sent_count = 0
    while bo.user.id in load_watchers(harness):
        sent_count += 1
        assert sent_count < 500
        await fast.send("action", id=f"option:shouting={bool(sent_count % 2)}")
        await wait_until(lambda count=sent_count: len(fast.get_frames("view")) > count)
    slow.socket._writer.transport.abort()
