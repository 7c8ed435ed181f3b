import json
import re
import socket
import sys

import aiohttp
import pytest

from tests.harness import wait_until
from tests.support.inspection import wait_for_button, wait_for_polls


async def get_startup_error(bot):
    """Spawn `bot`, assert that it exits with status 1, and return its single error line."""
    assert await bot.spawn().wait() == 1
    (line,) = bot.output.splitlines()
    assert line.startswith("skullbot: ")
    return line


@pytest.mark.parametrize(
    ("settings", "expected_error"),
    [
        ({"token": None}, "SKULLBOT_TOKEN is not set"),
        ({"token": "123:not-the-right-one"}, "rejects the token"),
        ({"redis_url": "unix:///nowhere?ssl=true"}, "SKULLBOT_REDIS_URL has a bad option"),
        ({"turn_seconds": "soon"}, "SKULLBOT_TURN_SECONDS"),
    ],
)
async def test_startup_error_names_invalid_setting(harness_without_bot, settings, expected_error):
    line = await get_startup_error(harness_without_bot.create_bot_process(**settings))
    assert expected_error in line
    assert "not-the-right-one" not in line and harness_without_bot.sim.token not in line


async def test_startup_fails_when_redis_is_unreachable(harness_without_bot):
    harness_without_bot.redis.kill()
    url = harness_without_bot.redis.url.replace("//", "//:hunter2@")
    line = await get_startup_error(harness_without_bot.create_bot_process(redis_url=url))
    assert "SKULLBOT_REDIS_URL" in line and "hunter2" not in line


async def test_startup_fails_when_telegram_is_unreachable(harness_without_bot):
    harness_without_bot.sim.faults.lose_reply(times=None)
    line = await get_startup_error(harness_without_bot.create_bot_process())
    assert "Telegram cannot be reached" in line and harness_without_bot.sim.token not in line


@pytest.mark.parametrize("command", ["run", "doctor"])
async def test_an_error_that_quotes_the_url_does_not_print_the_token(harness_without_bot, command):
    sim = harness_without_bot.sim
    sim.faults.fail("getMe", status=400, description=f"No route to /bot{sim.token}/getMe")
    bot = harness_without_bot.create_bot_process(command).spawn()
    assert await bot.wait() == 1
    assert "no route" in bot.output.lower()
    assert sim.token.partition(":")[2].lower() not in bot.output.lower()


async def test_the_version_is_printed(harness_without_bot):
    bot = harness_without_bot.create_bot_process("--version").spawn()
    assert await bot.wait() == 0
    assert re.fullmatch(r"skullbot \d+\.\d+\.\d+\n", bot.output)


async def test_a_busy_port_leaves_no_embedded_server_behind(harness_without_bot):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        line = await get_startup_error(
            harness_without_bot.create_bot_process(port=listener.getsockname()[1], redis_url=None)
        )
    assert "SKULLBOT_PORT" in line
    assert not (harness_without_bot.directory / "data" / "redis.pid").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
async def test_port_is_bound_only_on_configured_host(harness_without_bot):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        await harness_without_bot.start_bot(host="127.0.0.2", port=port)
        async with aiohttp.request("GET", f"http://127.0.0.2:{port}/healthz") as health:
            assert health.status == 200


async def test_non_durable_redis_logs_one_warning(harness_without_bot):
    harness_without_bot.redis.client.config_set(
        "appendonly", "no", "maxmemory-policy", "allkeys-lru"
    )

    bot = await harness_without_bot.create_bot_process().start()

    warning, running = map(json.loads, bot.output.splitlines())
    assert (warning["level"], running["event"]) == ("warning", "running")
    assert "appendonly yes" in warning["event"] and "noeviction" in warning["event"]


async def test_sigterm_acknowledges_updates_and_releases_leases(harness_without_bot):
    harness = harness_without_bot
    bot = await harness.create_bot_process().start()
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await ann.tap("Flower")

    assert await bot.stop() == 0

    assert not harness.sim.updates.pending
    (table,) = harness.redis.client.scan_iter("*:table:*")
    assert not harness.redis.client.hexists(table, "holder")


async def test_sigterm_exits_cleanly_with_telegram_stalled_and_redis_down(harness_without_bot):
    harness = harness_without_bot
    bot = await harness.create_bot_process().start()
    ann, bo, _ = await harness.start_game("Ann", "Bo", "Cy")
    button = await wait_for_button(bo, "Skull")
    await wait_for_button(ann, "Flower")
    stall_rule = harness.sim.faults.stall(chat=ann.chat, seconds=600)
    await ann.tap("Flower")
    await wait_until(lambda: not stall_rule.left)
    harness.redis.kill()
    unsaved = bo.user.tap(*button)
    await wait_for_polls(harness, 3)
    harness.sim.faults.stall(seconds=600, times=None)

    assert await bot.stop() == 0

    assert "Traceback" not in bot.output
    assert unsaved.update["update_id"] in harness.sim.updates.pending
