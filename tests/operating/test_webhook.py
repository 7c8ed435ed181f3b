import asyncio
from time import time
from urllib.parse import urlsplit

import aiohttp
import msgspec
import pytest

from skullbot.bot import webhook
from skullbot.http_server import MAX_BODY_BYTES
from tests.harness import get_bot_messages, wait_until
from tests.servers import get_free_port
from tests.support.inspection import (
    load_stored_table,
    send_http_request,
    wait_for_button,
    wait_for_health_status,
    wait_for_lease_release,
)
from tests.support.load_balancer import LoadBalancer

NEWGAME_MESSAGE = {
    "message_id": 1,
    "date": int(time()),
    "text": "/newgame",
    "entities": [{"type": "bot_command", "offset": 0, "length": 8}],
}


@pytest.fixture
async def harness(harness_without_bot):
    port = get_free_port()
    await harness_without_bot.start_bot(webhook_url=f"http://127.0.0.1:{port}/telegram", port=port)
    return harness_without_bot


async def post_update(harness, secret, **body):
    headers = {} if secret is None else {"X-Telegram-Bot-Api-Secret-Token": secret}
    port = urlsplit(harness.sim.updates.webhook.settings.url).port
    return (await send_http_request(port, "/telegram", "POST", headers=headers, **body))[0]


async def test_update_requires_webhook_secret(harness):
    ann = await harness.add_player("Ann", started=False)
    message = NEWGAME_MESSAGE | {"chat": harness.group.to_json()}
    update = {"update_id": 1, "message": message | {"from": ann.user.to_json()}}
    secret = harness.sim.updates.webhook.settings.secret

    for wrong_secret in (None, "", secret[:-1], secret + "0", "é"):
        assert await post_update(harness, wrong_secret, json=update) == 403
    assert not harness.redis.client.keys("*:table:*")

    assert await post_update(harness, secret, json=update) == 200
    assert load_stored_table(harness).host_id == ann.user.id
    await harness.wait_for_board_text("Ann")


async def test_name_with_lone_surrogate_is_accepted(harness):
    ann = await harness.add_player("Ann", started=False)
    message = NEWGAME_MESSAGE | {"chat": harness.group.to_json()}
    sender = ann.user.to_json() | {"first_name": "Ann\ud83d"}
    update = {"update_id": 1, "message": message | {"from": sender}}

    assert (
        await post_update(harness, harness.sim.updates.webhook.settings.secret, json=update) == 200
    )
    await harness.wait_for_board_text("Ann")


async def test_revoked_token_is_logged(harness, get_log_events):
    ann = await harness.add_player("Ann")
    harness.sim.faults.fail("sendMessage", status=401)
    ann.say("/newgame")
    await harness.wait_for_board_text("Ann")
    assert "SKULLBOT_TOKEN" in get_log_events("error")[0]


async def test_oversized_or_malformed_body_is_rejected(harness):
    secret = harness.sim.updates.webhook.settings.secret

    assert await post_update(harness, secret, json={"filler": "x" * MAX_BODY_BYTES}) == 413
    for body in (b"", b"[]", b"{", b"\xff", b'{"a":' + b"[" * 100_000):
        assert await post_update(harness, secret, data=body) == 400
    assert await post_update(harness, secret, json={"update_id": 1, "message": 5}) == 200, (
        "non-2xx is redelivered"
    )

    assert get_bot_messages((await harness.add_player("Ann")).chat)


async def test_webhook_returns_2xx_only_after_commit(harness, monkeypatch):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await wait_for_lease_release(harness)
    button = await wait_for_button(ann, "Skull")
    monkeypatch.setattr(webhook, "WEBHOOK_TIMEOUT_SECONDS", 0.3)
    harness.redis.kill()

    tap = ann.user.tap(*button)
    await wait_until(lambda: "503" in harness.sim.updates.webhook.last_error["last_error_message"])
    assert tap.answered_at is None
    settings = harness.sim.updates.webhook.settings
    headers = {"X-Telegram-Bot-Api-Secret-Token": settings.secret}
    body = msgspec.json.encode(tap.update)
    async with aiohttp.request("POST", settings.url, data=body, headers=headers) as response:
        assert (response.status, response.headers["Retry-After"]) == (503, "1")

    monkeypatch.undo()
    harness.redis.start()
    await wait_until(lambda: ann.stack == "💀" and not harness.sim.updates.pending)


async def test_a_rolling_restart_of_two_workers_loses_no_move(harness_without_bot):
    harness, ports = harness_without_bot, [get_free_port(), get_free_port()]
    async with LoadBalancer(ports) as load_balancer:
        workers = [
            harness.create_bot_process(webhook_url=load_balancer.url, port=port) for port in ports
        ]
        await asyncio.gather(*[worker.start() for worker in workers])
        ann, bo, cy = players = await harness.start_game("Ann", "Bo", "Cy")

        await wait_for_button(cy, "Flower")
        moves = [[(player, "Flower") for player in players], [(ann, "Bid 1")]]
        for worker, port, concurrent_moves in zip(workers, ports, moves, strict=True):
            taps = [player.make_move(label) for player, label in concurrent_moves]
            *_, status = await asyncio.gather(*taps, worker.stop())
            assert status == 0
            await worker.start()
            await wait_for_health_status(port, 200)

        await wait_for_button(bo, "Pass")
        assert [player.stack for player in players] == ["🌹"] * 3
        assert "🏆" in (await harness.play_until_game_over(players)).text
    assert [len(worker.output.splitlines()) for worker in workers] == [2, 2], (
        "only startups are logged"
    )
