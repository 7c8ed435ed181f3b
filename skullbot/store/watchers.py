"""Who has each table open in the Mini App, by worker.

The table's hash has a field `watchers`, which maps a worker's client id to its users' ids, so a
lease reads it at no extra cost. A worker renews one heartbeat, however many sockets it has. When
that expires, any other worker removes its entries.
"""

from collections.abc import Collection

from skullbot.store.connection import RedisConnection
from skullbot.store.tables import ANNOUNCE_CHANGE_LUA

EXPIRY_SECONDS = 4
MAX_REMOVAL_BATCH_SIZE = 1000

# Heartbeats use the server's clock, which all workers share.
_COMMON = """
local workers, server_time = PREFIX .. 'app-workers', tonumber(redis.call('TIME')[1])
local function set_watchers(id, worker_id, user_ids, now, sender_id)
    local key = PREFIX .. 'table:' .. id
    local version, holder, stored =
        unpack(redis.pcall('HMGET', key, 'version', 'holder', 'watchers'))
    if not version then return nil end
    local is_valid, by_worker = pcall(cmsgpack.unpack, stored or '')
    if not is_valid or type(by_worker) ~= 'table' then by_worker = {} end
    if by_worker[worker_id] == user_ids then return nil end
    by_worker[worker_id] = user_ids
    if next(by_worker) then
        redis.call('HSET', key, 'watchers', cmsgpack.pack(by_worker))
    else
        redis.call('HDEL', key, 'watchers')
    end
    return announce_change(id, version, holder, now, sender_id)
end
"""

_SAVE = f"""
local client_id, id, user_ids, now = unpack(ARGV)
local is_empty = user_ids == ''
redis.call(is_empty and 'SREM' or 'SADD', PREFIX .. 'watched:' .. client_id, id)
if not is_empty then
    redis.call('ZADD', workers, 'NX', server_time + {EXPIRY_SECONDS}, client_id)
end
return set_watchers(id, client_id, not is_empty and user_ids or nil, now, client_id)
"""

_RENEW = f"""
local client_id, now = ARGV[1], ARGV[2]
local own_count = redis.call('SCARD', PREFIX .. 'watched:' .. client_id)
if own_count > 0 then redis.call('ZADD', workers, server_time + ARGV[3], client_id) end
for _, worker_id in ipairs(redis.call('ZRANGEBYSCORE', workers, '-inf', server_time)) do
    local ids = redis.call('SPOP', PREFIX .. 'watched:' .. worker_id, {MAX_REMOVAL_BATCH_SIZE})
    for _, id in ipairs(ids) do set_watchers(id, worker_id, nil, now, '-') end
    if #ids < {MAX_REMOVAL_BATCH_SIZE} then redis.call('ZREM', workers, worker_id) end
end
return own_count
"""


class WatcherRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._client_id = connection.client_id
        self._save = connection.register_script(ANNOUNCE_CHANGE_LUA + _COMMON + _SAVE)
        self._renew = connection.register_script(ANNOUNCE_CHANGE_LUA + _COMMON + _RENEW)

    async def save(self, table_id: str, user_ids: Collection[int], now: float) -> bool | None:
        """Replace this worker's entry. Return whether the table is leased, or None if unchanged."""
        encoded = " ".join(map(str, sorted(user_ids)))
        is_leased = await self._save(self._client_id, table_id, encoded, now)
        return None if is_leased is None else bool(is_leased)

    async def renew_heartbeat(self, now: float, expiry_seconds: int = EXPIRY_SECONDS) -> int:
        """Also remove the entries of expired workers. Return this worker's number of entries."""
        return int(await self._renew(self._client_id, now, expiry_seconds))
