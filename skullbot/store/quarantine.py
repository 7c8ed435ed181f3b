"""Corrupt tables. Each is kept for inspection under a key that expires.

The set `quarantine` has their ids, so that an erasure need not scan the keyspace.
"""

import asyncio
from collections.abc import AsyncIterator

from skullbot.store.codec import encode
from skullbot.store.connection import RedisConnection

QUARANTINE_SECONDS = 7 * 24 * 3600
SCAN_BATCH_SIZE = 2000

_INDEX_KINDS = ("live", "place", "chat", "seated", "matched", "listed", "closed")

_PREAMBLE = f"""
local index = PREFIX .. 'quarantine'
local function get_key(id) return PREFIX .. 'damaged:' .. id end
local function remove_stale_ids()
    for _, id in ipairs(redis.call('SMEMBERS', index)) do
        if redis.call('EXISTS', get_key(id)) == 0 then redis.call('SREM', index, id) end
    end
end
local function add_to_index(id)
    if redis.call('SADD', index, id) == 1 then redis.call('EXPIRE', index, {QUARANTINE_SECONDS}) end
end
"""

# `quarantined:<id>` lists the tables of a user, whose id the corrupt data may no longer contain.
_QUARANTINE = f"""
local id = ARGV[1]
if redis.call('EXISTS', PREFIX .. 'table:' .. id) == 0 then return 0 end
redis.call('RENAME', PREFIX .. 'table:' .. id, get_key(id))
redis.call('EXPIRE', get_key(id), {QUARANTINE_SECONDS})
remove_stale_ids()
add_to_index(id)
redis.call('ZREM', PREFIX .. 'agenda', id)
for i = 2, #ARGV do
    redis.call('SREM', PREFIX .. ARGV[i], id)
    local user_id = string.match(ARGV[i], '^%a+:(%d+)$')
    if user_id then
        redis.call('SADD', PREFIX .. 'quarantined:' .. user_id, id)
        redis.call('EXPIRE', PREFIX .. 'quarantined:' .. user_id, {QUARANTINE_SECONDS})
    end
end
return 1
"""

# The search of each state finds the tables that no index had for the user.
_DELETE_TABLES_OF_USER = """
local user_index, encoded_user_id = PREFIX .. 'quarantined:' .. ARGV[1], ARGV[2]
for _, id in ipairs(redis.call('SMEMBERS', user_index)) do redis.call('DEL', get_key(id)) end
redis.call('DEL', user_index)
for _, id in ipairs(redis.call('SMEMBERS', index)) do
    local state = redis.pcall('HGET', get_key(id), 'state')
    if type(state) == 'string' and string.find(state, encoded_user_id, 1, true) then
        redis.call('DEL', get_key(id))
    end
end
remove_stale_ids()
"""


class QuarantineRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._is_index_complete = False
        self._index_lock = asyncio.Lock()
        self._quarantine = connection.register_script(_PREAMBLE + _QUARANTINE)
        self._add_to_index = connection.register_script(_PREAMBLE + "add_to_index(ARGV[1])")
        self._delete_tables_of_user = connection.register_script(_PREAMBLE + _DELETE_TABLES_OF_USER)
        self._is_member = connection.register_script(
            "return redis.pcall('SISMEMBER', PREFIX .. ARGV[1], ARGV[2]) == 1"
        )

    async def add_table(self, table_id: str) -> bool:
        """Return False if the table no longer exists.

        Its data cannot be trusted to name its indexes, so all indexes are searched.
        """
        indexes = []
        async for keys in self._scan_keys("*"):
            candidates = [key for key in keys if key.partition(":")[0] in _INDEX_KINDS]
            matches = await asyncio.gather(*[self._is_member(key, table_id) for key in candidates])
            indexes += [key for key, matched in zip(candidates, matches, strict=True) if matched]
        return bool(await self._quarantine(table_id, *indexes))

    async def complete_index(self) -> None:
        """Add the tables that format 1 quarantined with no index. Only the first call scans."""
        async with self._index_lock:
            if self._is_index_complete:
                return
            async for keys in self._scan_keys("damaged:*"):
                await asyncio.gather(*[self._add_to_index(key.partition(":")[2]) for key in keys])
            self._is_index_complete = True

    async def delete_tables_of_user(self, user_id: int) -> None:
        await self.complete_index()
        await self._delete_tables_of_user(user_id, encode(user_id))

    async def _scan_keys(self, pattern: str) -> AsyncIterator[list[str]]:
        """Yield batches of keys, without their prefix."""
        prefix, cursor = self._connection.key_prefix, b""
        while cursor != b"0":
            cursor, keys = await self._connection.execute(
                "SCAN", cursor or 0, "MATCH", prefix + pattern, "COUNT", SCAN_BATCH_SIZE
            )
            yield [key.decode(errors="replace").removeprefix(prefix) for key in keys]
