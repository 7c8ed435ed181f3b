"""Helpers that inspect the bot's Redis keys and HTTP endpoints."""

import asyncio

import aiohttp

from skullbot.store.codec import decode_table, decode_timers
from tests.harness import WAIT_TIMEOUT_SECONDS, wait_until


def get_redis_key(harness, name):
    return f"skull:{harness.sim.bot['id']}:{name}"


def get_table_id(harness):
    (table_id,) = harness.redis.client.smembers(get_redis_key(harness, f"chat:{harness.group.id}"))
    return table_id.decode()


def get_table_key(harness):
    return get_redis_key(harness, f"table:{get_table_id(harness)}")


def load_stored_table(harness):
    return decode_table(harness.redis.client.hget(get_table_key(harness), "state")).table


async def wait_for_lease_release(harness):
    """Wait until the bot is idle and no worker holds the table's lease."""
    await harness.wait_until_idle()
    await wait_until(lambda: not harness.redis.client.hexists(get_table_key(harness), "holder"))


async def wait_for_button(player, label):
    """Wait for the panel button `label`, and return (panel, button)."""
    return await wait_until(lambda: (player.panel, player.panel.button(label)))


async def send_http_request(port, path, method="GET", **kwargs):
    """Send a request to the loopback `port`, and return (status, body)."""
    async with aiohttp.request(method, f"http://127.0.0.1:{port}{path}", **kwargs) as response:
        return response.status, await response.text()


async def wait_for_health_status(port, status, reason=""):
    """Return the body of the first response that has `status` and contains `reason`."""
    async with asyncio.timeout(WAIT_TIMEOUT_SECONDS):
        while True:
            actual_status, body = await send_http_request(port, "/healthz")
            if actual_status == status and reason in body:
                return body
            await asyncio.sleep(0.05)


async def wait_for_polls(harness, count):
    """Wait until `count` more getUpdates calls have succeeded."""
    expected_count = harness.sim.counts["getUpdates", 200] + count
    await wait_until(lambda: harness.sim.counts["getUpdates", 200] >= expected_count)


def load_running_timers(harness):
    """Return the indexes of the seats whose current turn has a timer."""
    seats = load_stored_table(harness).seats
    timers = decode_timers(harness.redis.client.hget(get_table_key(harness), "timers"))
    return {t.seat_index for t in timers if t.turn_id == seats[t.seat_index].turn_id}
