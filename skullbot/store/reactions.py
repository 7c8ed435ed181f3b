"""Emoji reactions. They are published to every worker, and never stored."""

from collections.abc import Callable
from typing import NamedTuple

from skullbot.store import pubsub
from skullbot.store.connection import RedisConnection

_CHANNEL = "reactions"

_PUBLISH = f"""
local id, seat_index, emoji_index, interval_ms = unpack(ARGV)
local key = PREFIX .. 'reacted:' .. id .. ':' .. seat_index
if not redis.call('SET', key, 1, 'NX', 'PX', interval_ms) then return 0 end
redis.call('PUBLISH', PREFIX .. '{_CHANNEL}', id .. ' ' .. seat_index .. ' ' .. emoji_index)
return 1
"""


class Reaction(NamedTuple):
    table_id: str
    seat_index: int
    emoji_index: int


class ReactionChannel:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._publish = connection.register_script(_PUBLISH)

    async def publish(self, reaction: Reaction, min_interval_seconds: float) -> bool:
        """Return False if the seat's last reaction was within `min_interval_seconds`."""
        return bool(await self._publish(*reaction, int(min_interval_seconds * 1000)))

    async def subscribe(self, on_reaction: Callable[[Reaction], None]) -> None:
        """Deliver the reactions of all workers, this one included, until cancelled."""

        def handle_message(message: bytes) -> None:
            try:
                table_id, seat_index, emoji_index = message.decode().split()
                reaction = Reaction(table_id, int(seat_index), int(emoji_index))
            except ValueError:  # from another release
                return
            on_reaction(reaction)

        await pubsub.subscribe(self._connection, _CHANNEL, handle_message, lambda: None)
