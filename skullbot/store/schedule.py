"""The schedule: one sorted set with the time at which each table is next due.

A leased table stays in the set, due when its lease expires, so a worker's crash needs no cleanup.
"""

from math import inf
from typing import NamedTuple

from skullbot.store.codec import FORMAT, StoredTable, decode_table, parse_format
from skullbot.store.connection import RedisConnection

LEASE_SECONDS = 4
FAULT_RETENTION_SECONDS = 60  # a longer time with no fault ends a series

_CLAIM = f"""
local client_id, now, max_count = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local schedule, leases = PREFIX .. 'agenda', {{}}
local due = redis.call('ZRANGEBYSCORE', schedule, '-inf', now, 'WITHSCORES', 'LIMIT', 0, max_count)
for i = 1, #due, 2 do
    local id, key = due[i], PREFIX .. 'table:' .. due[i]
    if redis.call('EXISTS', key) == 0 then
        redis.call('ZREM', schedule, id)
    else
        redis.call('ZADD', schedule, now + {LEASE_SECONDS}, id)
        -- A key of the wrong type must not fail the other claims: it is a corrupt table.
        local stored = redis.pcall(
            'HMGET', key, 'holder', 'counted', 'format', 'state', 'timers', 'messages', 'watchers')
        if stored.err then stored = {{false, false, false, false, false, false, false}} end
        if (tonumber(stored[3]) or 0) <= {FORMAT} then  -- a newer format waits for a newer worker
            redis.pcall('HSET', key, 'holder', client_id)
            leases[#leases + 1] = {{id, due[i + 1], unpack(stored, 1, 7)}}
        end
    end
end
return {{leases, redis.call('ZRANGE', schedule, 0, 0, 'WITHSCORES')[2]}}
"""

_RENEW_OR_RELEASE = f"""
local client_id, id, known_version, known_timers, known_watchers, messages, now, due_at =
    unpack(ARGV)
local key = PREFIX .. 'table:' .. id
local holder, format, version, timers, watchers =
    unpack(redis.call('HMGET', key, 'holder', 'format', 'version', 'timers', 'watchers'))
if holder ~= client_id or format ~= '{FORMAT}' then return 0 end
redis.call('HSET', key, 'messages', messages)
local is_unchanged = version == known_version and (timers or '') == known_timers
    and (watchers or '') == known_watchers
if due_at and is_unchanged then
    redis.call('HDEL', key, 'holder')
    redis.call('ZADD', PREFIX .. 'agenda', due_at, id)
    return 0
end
redis.call('ZADD', PREFIX .. 'agenda', now + {LEASE_SECONDS}, id)
return is_unchanged and 1 or redis.call('HMGET', key, 'state', 'timers', 'version', 'watchers')
"""

_RECORD_FAULT = f"""
local key = PREFIX .. 'failing:' .. ARGV[1]
local first_fault_at = redis.call('GET', key) or ARGV[2]
redis.call('SET', key, first_fault_at, 'EX', {FAULT_RETENTION_SECONDS})
return first_fault_at
"""


class Lease(NamedTuple):
    table_id: str
    due_at: float
    is_inherited: bool  # the previous holder did not release it, so its last calls are unknown
    has_recorded_results: bool
    stored_format: bytes | None
    state: bytes | None
    timers: bytes | None
    messages: bytes | None
    watchers: bytes | None

    @property
    def needs_migration(self) -> bool:
        return parse_format(self.stored_format) < FORMAT


class TableSchedule:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._client_id = connection.client_id
        self._claim = connection.register_script(_CLAIM)
        self._renew_or_release = connection.register_script(_RENEW_OR_RELEASE)
        self._record_fault = connection.register_script(_RECORD_FAULT)

    async def claim_due_tables(self, now: float, max_count: int) -> tuple[list[Lease], float]:
        """Lease up to `max_count` tables due by `now`. Also return when the next one is due."""
        rows, *next_due_at = await self._claim(self._client_id, now, max_count)
        leases = [
            Lease(table_id.decode(), float(due_at), holder is not None, bool(counted), *fields)
            for table_id, due_at, holder, counted, *fields in rows
        ]
        return leases, float(next_due_at[0]) if next_due_at else inf

    async def reload_lease(self, lease: Lease) -> Lease:
        """Read the table's fields again, as after a migration."""
        key = f"{self._connection.key_prefix}table:{lease.table_id}"
        fields = await self._connection.execute(
            "HMGET", key, "format", "state", "timers", "messages", "watchers"
        )
        return Lease(*lease[:4], *fields)

    async def renew_or_release(
        self, known: StoredTable, messages: bytes, now: float, due_at: float | None
    ) -> StoredTable | None:
        """Save `messages`, then release the table until `due_at` or, without one, renew the lease.

        If the table, timers or watchers differ from `known`, the lease is renewed in any case, so
        that the change is processed. Return the current table, or None if the lease has ended.
        """
        table, release = known.table, () if due_at is None else (due_at,)
        reply = await self._renew_or_release(
            self._client_id, table.id, table.version, known.encoded_timers,
            known.encoded_watchers, messages, now, *release,
        )  # fmt: skip
        if isinstance(reply, list):
            state, timers, version, watchers = reply
            return decode_table(state, timers, table.id, version or b"", watchers)
        return known if reply else None

    async def record_fault(self, table_id: str, now: float) -> float:
        """Return when the table's current series of faults began."""
        return float(await self._record_fault(table_id, now))
