"""The latest tap of each user, kept for a fraction of a second and shared by all workers."""

from math import ceil

from skullbot.store.connection import RedisConnection

_RECORD_IF_FIRST = """
local key, query_id, milliseconds = PREFIX .. 'tap:' .. ARGV[1], ARGV[2], ARGV[3]
if redis.call('SET', key, query_id, 'NX', 'PX', milliseconds) then return 1 end
return redis.call('GET', key) == query_id and 1 or 0
"""


class TapRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._record_if_first = connection.register_script(_RECORD_IF_FIRST)

    async def record_if_first(self, key: str, query_id: str, seconds: float) -> bool:
        """Return False if another query was recorded under `key` within `seconds`."""
        return bool(await self._record_if_first(key, query_id, ceil(seconds * 1000)))

    async def delete(self, key: str) -> None:
        await self._connection.execute("DEL", f"{self._connection.key_prefix}tap:{key}")
