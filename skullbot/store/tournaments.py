"""Tournaments: compare-and-set, indexes, and a sorted set of due times and leases.

The protocol is that of the tables: see `tables` and `schedule`.
"""

from enum import IntEnum
from math import inf
from typing import NamedTuple

from msgspec import msgpack

from skullbot.store.codec import FORMAT, encode, parse_format
from skullbot.store.connection import RedisConnection
from skullbot.store.errors import (
    CorruptTableError,
    DuplicateRequestError,
    IndexLimitError,
    TableNotFoundError,
    VersionConflictError,
)
from skullbot.store.schedule import LEASE_SECONDS
from skullbot.store.tables import IDEMPOTENCY_SECONDS
from skullbot.table.errors import MAX_TOURNAMENTS_PER_GROUP
from skullbot.tournament.model import Tournament

MAX_TOURNAMENTS_PER_USER = 100
GROUP_INDEX_KIND, USER_INDEX_KIND = "hosted", "entered"

_PREAMBLE = """
local schedule = PREFIX .. 'tournament-schedule'
local function get_key(id) return PREFIX .. 'tournament:' .. id end
local function read_index(index)
    for _, id in ipairs(redis.call('SMEMBERS', PREFIX .. index)) do
        if redis.call('EXISTS', get_key(id)) == 0 then redis.call('SREM', PREFIX .. index, id) end
    end
    return redis.call('SMEMBERS', PREFIX .. index)
end
"""

# The field `indexes` lists the index entries, so they can be removed even if `state` is corrupt.
_REPLACE_INDEXES = """
local function replace_indexes(id, indexes)
    local previous = redis.call('HGET', get_key(id), 'indexes') or ''
    for index in string.gmatch(previous, '%S+') do redis.call('SREM', PREFIX .. index, id) end
    for index in string.gmatch(indexes, '%S+') do redis.call('SADD', PREFIX .. index, id) end
    redis.call('HSET', get_key(id), 'indexes', indexes)
end
"""

_COMMIT = f"""
local id, version, state, now, idempotency_key, indexes, limits = unpack(ARGV)
local request_key = PREFIX .. 'once:' .. idempotency_key
if idempotency_key ~= '' and redis.call('EXISTS', request_key) == 1 then return 'duplicate' end
local stored_version, holder = unpack(redis.call('HMGET', get_key(id), 'version', 'holder'))
if (tonumber(stored_version) or 0) ~= version - 1 then return 'conflict' end
for index, max_size in pairs(cmsgpack.unpack(limits)) do
    local is_new = redis.call('SISMEMBER', PREFIX .. index, id) == 0
    if is_new and #read_index(index) >= max_size then return index end
end
redis.call('HSET', get_key(id), 'format', {FORMAT}, 'version', version, 'state', state)
replace_indexes(id, indexes)
if idempotency_key ~= '' then redis.call('SET', request_key, 1, 'EX', {IDEMPOTENCY_SECONDS}) end
if not holder then redis.call('ZADD', schedule, 'LT', now, id) end
"""

_DELETE = """
replace_indexes(ARGV[1], '')
redis.call('DEL', get_key(ARGV[1]))
redis.call('ZREM', schedule, ARGV[1])
"""

_CLAIM = f"""
local client_id, now, max_count, leases = ARGV[1], ARGV[2], ARGV[3], {{}}
for _, id in ipairs(redis.call('ZRANGEBYSCORE', schedule, '-inf', now, 'LIMIT', 0, max_count)) do
    local stored = redis.pcall('HMGET', get_key(id), 'format', 'holder', 'messages')
    if stored.err then  -- a key of the wrong type must not fail the other claims
        redis.call('DEL', get_key(id))
        stored = {{false, false, false}}
    end
    local format, holder, messages = unpack(stored, 1, 3)
    redis.call('ZADD', schedule, now + {LEASE_SECONDS}, id)
    if (tonumber(format) or 0) <= {FORMAT} then  -- a newer format waits for a newer worker
        redis.call('HSET', get_key(id), 'holder', client_id)
        leases[#leases + 1] = {{id, holder, messages}}
    end
end
return {{leases, redis.call('ZRANGE', schedule, 0, 0, 'WITHSCORES')[2]}}
"""

_RENEW_OR_RELEASE = f"""
local client_id, id, known_version, messages, now, due_at = unpack(ARGV)
local holder, version = unpack(redis.call('HMGET', get_key(id), 'holder', 'version'))
if holder ~= client_id then return 0 end
redis.call('HSET', get_key(id), 'messages', messages)
if due_at and version == known_version then
    redis.call('HDEL', get_key(id), 'holder')
    redis.call('ZADD', schedule, due_at, id)
    return 0
end
redis.call('ZADD', schedule, now + {LEASE_SECONDS}, id)
return version == known_version and 1 or 2
"""

_decoder = msgpack.Decoder(Tournament)


class TournamentLease(NamedTuple):
    tournament_id: str
    is_inherited: bool  # the previous holder did not release it, so its last calls are unknown
    messages: bytes | None


class Renewal(IntEnum):
    ENDED = 0
    UNCHANGED = 1
    CHANGED = 2  # a later version is stored, so the lease was renewed and not released


class TournamentRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        register = connection.register_script
        self._commit = register(_PREAMBLE + _REPLACE_INDEXES + _COMMIT)
        self._delete = register(_PREAMBLE + _REPLACE_INDEXES + _DELETE)
        self._read_index = register(_PREAMBLE + "return read_index(ARGV[1])")
        self._claim = register(_PREAMBLE + _CLAIM)
        self._renew_or_release = register(_PREAMBLE + _RENEW_OR_RELEASE)

    async def load(self, tournament_id: str) -> Tournament:
        key = f"{self._connection.key_prefix}tournament:{tournament_id}"
        stored_format, state = await self._connection.execute("HMGET", key, "format", "state")
        if state is None:
            raise TableNotFoundError
        parse_format(stored_format)
        try:
            return _decoder.decode(state)
        except ValueError:
            raise CorruptTableError from None

    async def commit(self, tournament: Tournament, now: float, idempotency_key: str) -> None:
        """Save `tournament` if its version follows the stored one, and make it due."""
        user_ids = filter(None, [tournament.organizer_id, *tournament.user_ids])
        limits = {f"{USER_INDEX_KIND}:{user_id}": MAX_TOURNAMENTS_PER_USER for user_id in user_ids}
        if tournament.is_open:
            limits[f"{GROUP_INDEX_KIND}:{tournament.chat.chat_id}"] = MAX_TOURNAMENTS_PER_GROUP
        match await self._commit(
            tournament.id, tournament.version, encode(tournament), now, idempotency_key,
            " ".join(limits), encode(limits),
        ):  # fmt: skip
            case b"conflict":
                raise VersionConflictError
            case b"duplicate":
                raise DuplicateRequestError
            case bytes(full_index):
                raise IndexLimitError(full_index.decode().partition(":")[0])

    async def delete(self, tournament_id: str) -> None:
        await self._delete(tournament_id)

    async def list_ids_in_chat(self, chat_id: int) -> list[str]:
        """Return the group's open tournaments."""
        return [item.decode() for item in await self._read_index(f"{GROUP_INDEX_KIND}:{chat_id}")]

    async def list_ids_of_user(self, user_id: int) -> list[str]:
        """Return the stored tournaments that the user organizes or has entered."""
        return [item.decode() for item in await self._read_index(f"{USER_INDEX_KIND}:{user_id}")]

    async def claim_due(self, now: float, max_count: int) -> tuple[list[TournamentLease], float]:
        """Lease up to `max_count` tournaments due by `now`. Also return when the next is due."""
        rows, *next_due_at = await self._claim(self._connection.client_id, now, max_count)
        leases = [TournamentLease(row[0].decode(), row[1] is not None, row[2]) for row in rows]
        return leases, float(next_due_at[0]) if next_due_at else inf

    async def renew_or_release(
        self, tournament_id: str, version: int, messages: bytes, now: float, due_at: float | None
    ) -> Renewal:
        """Save `messages`, then release the lease until `due_at` or, without one, renew it."""
        release = () if due_at is None else (due_at,)
        return Renewal(
            await self._renew_or_release(
                self._connection.client_id, tournament_id, version, messages, now, *release
            )
        )
