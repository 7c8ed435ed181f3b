"""Updates that were acknowledged before they were handled, kept in case the process stops."""

import json
from contextlib import suppress
from typing import Any

from skullbot.store.connection import RedisConnection

RETENTION_SECONDS = 600

_ADD = f"""
redis.call('HSET', PREFIX .. 'inbox', unpack(ARGV))
redis.call('EXPIRE', PREFIX .. 'inbox', {RETENTION_SECONDS})
"""


class InboxRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._key = f"{connection.key_prefix}inbox"
        self._add = connection.register_script(_ADD)

    async def add_updates(self, updates: list[dict[str, Any]]) -> None:
        await self._add(*[*(update["update_id"], json.dumps(update)) for update in updates])

    async def remove_update(self, update_id: int) -> None:
        await self._connection.execute("HDEL", self._key, update_id)

    async def load_updates(self) -> list[dict[str, Any]]:
        """Return the updates in the order of their ids."""
        updates = {}
        for encoded in await self._connection.execute("HVALS", self._key):
            with suppress(ValueError, LookupError, TypeError):
                update = json.loads(encoded)
                updates[int(update["update_id"])] = update
        return [updates[update_id] for update_id in sorted(updates)]
