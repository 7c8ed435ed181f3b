"""Subscriptions, on their own connection. Messages sent while it is down are lost."""

import asyncio
from collections.abc import Callable

from redis.exceptions import RedisError

from skullbot.store.connection import RedisConnection

RECONNECT_DELAY_SECONDS = 0.25


async def subscribe(
    connection: RedisConnection,
    channel: str,
    on_message: Callable[[bytes], None],
    on_connect: Callable[[], None],
) -> None:
    """Deliver messages until cancelled. `on_connect` is called after each (re)subscription."""
    subscriber = connection.pool.make_connection()  # type: ignore[no-untyped-call]
    while True:
        try:
            await subscriber.send_command("SUBSCRIBE", connection.key_prefix + channel)
            await subscriber.read_response()
            on_connect()
            while True:
                _, _, message = await subscriber.read_response()
                on_message(message)
        except RedisError, OSError:
            pass
        finally:
            await subscriber.disconnect(nowait=True)
        await asyncio.sleep(RECONNECT_DELAY_SECONDS)
