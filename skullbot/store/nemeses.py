"""Whose skulls have caught a user, and how often.

The scope is a group's id, or `OVERALL_SCOPE`. `caught-by:<scope>:<user>` has the counts, and
`caught:<scope>:<user>` is the reverse index, with which an erasure finds them.
"""

from typing import NamedTuple

from skullbot.store.connection import RedisConnection
from skullbot.store.leaderboards import decode_record

OVERALL_SCOPE = "all"
MAX_TRACKED_OPPONENTS = 30  # a new one replaces the one with the lowest count

NEMESES_LUA = f"""
local function get_counts_key(scope, id) return PREFIX .. 'caught-by:' .. scope .. ':' .. id end
local function get_index_key(scope, id) return PREFIX .. 'caught:' .. scope .. ':' .. id end

local function add_catches(scope, user_id, owner_id, count)
    local key = get_counts_key(scope, user_id)
    local is_new = not redis.call('ZSCORE', key, owner_id)
    if is_new and redis.call('ZCARD', key) >= {MAX_TRACKED_OPPONENTS} then
        redis.call('SREM', get_index_key(scope, redis.call('ZPOPMIN', key)[1]), user_id)
    end
    redis.call('ZINCRBY', key, count, owner_id)
    redis.call('SADD', get_index_key(scope, owner_id), user_id)
end

local function erase_catches(scope, user_id)
    for _, owner_id in ipairs(redis.call('ZRANGE', get_counts_key(scope, user_id), 0, -1)) do
        redis.call('SREM', get_index_key(scope, owner_id), user_id)
    end
    for _, other_id in ipairs(redis.call('SMEMBERS', get_index_key(scope, user_id))) do
        redis.call('ZREM', get_counts_key(scope, other_id), user_id)
    end
    redis.call('DEL', get_counts_key(scope, user_id), get_index_key(scope, user_id))
end

local function move_catches(old_scope, new_scope, user_id)
    local rows = redis.call('ZRANGE', get_counts_key(old_scope, user_id), 0, -1, 'WITHSCORES')
    for i = 1, #rows, 2 do add_catches(new_scope, user_id, rows[i], rows[i + 1]) end
    redis.call('DEL', get_counts_key(old_scope, user_id), get_index_key(old_scope, user_id))
end
"""

_LOAD = f"""
local scope, user_id = unpack(ARGV)
local owner_id, count =
    unpack(redis.call('ZREVRANGE', get_counts_key(scope, user_id), 0, 0, 'WITHSCORES'))
if not owner_id then return end
local chat_id = scope == '{OVERALL_SCOPE}' and owner_id or scope
return {{redis.call('HGET', PREFIX .. 'records:' .. chat_id, owner_id), count}}
"""


class Nemesis(NamedTuple):
    name: str
    catch_count: int


class NemesisRepository:
    """Reads the counts. They are written in `records`."""

    def __init__(self, connection: RedisConnection) -> None:
        self._load = connection.register_script(NEMESES_LUA + _LOAD)

    async def load_nemesis(self, user_id: int, group_id: int | None) -> Nemesis | None:
        reply = await self._load(group_id or OVERALL_SCOPE, user_id)
        return Nemesis(decode_record(reply[0]).name, int(reply[1])) if reply else None
