"""Users' records, and the one script that saves everything that a table's results change.

Records are stored by scope. A group's id has one for each of its players, `<group id>:season` has
those of its current season, and a user's id has that user's record over all games.
"""

from typing import NamedTuple

from msgspec import json

from skullbot.store.archive import ARCHIVE_LUA, ArchiveEntry, get_archive_arguments
from skullbot.store.codec import encode
from skullbot.store.connection import RedisConnection
from skullbot.store.leaderboards import LEADERBOARDS_LUA, decode_record
from skullbot.store.nemeses import NEMESES_LUA, OVERALL_SCOPE
from skullbot.table.records import Record
from skullbot.table.values import SeatResult

_FUNCTIONS = ARCHIVE_LUA + LEADERBOARDS_LUA + NEMESES_LUA

# `counted` keeps the seats' results until they are copied into the table's state.
_SAVE = f"""
local key, expected_version, seat_results = PREFIX .. 'table:' .. ARGV[1], ARGV[2], ARGV[3]
local entries, catches, finisher_ids, group_id, loaded_season, season =
    unpack(cmsgpack.unpack(ARGV[4]))
local version, counted = unpack(redis.call('HMGET', key, 'version', 'counted'))
if counted then return counted end
if version ~= expected_version then return end
if group_id and get_season(group_id) ~= loaded_season then return end
for _, entry in ipairs(entries) do
    local scope, user_id, old = unpack(entry)
    if (redis.call('HGET', PREFIX .. 'records:' .. scope, user_id) or '') ~= old then return end
end

redis.call('HSET', key, 'counted', seat_results)
if group_id and season > loaded_season then
    close_season(group_id)
    redis.call('SET', PREFIX .. 'season:' .. group_id, season)
end
for _, entry in ipairs(entries) do
    local scope, user_id, _, new, rating = unpack(entry)
    redis.call('HSET', PREFIX .. 'records:' .. scope, user_id, new)
    if tonumber(scope) then redis.call('SADD', PREFIX .. 'books:' .. user_id, scope) end
    if rating and scope ~= user_id then
        redis.call('ZADD', PREFIX .. 'top:' .. scope, rating, user_id)
    end
end
for _, catch in ipairs(catches) do
    add_catches('{OVERALL_SCOPE}', unpack(catch))
    if group_id then add_catches(group_id, unpack(catch)) end
end
for _, user_id in ipairs(finisher_ids) do
    redis.call('HSET', PREFIX .. 'profile:' .. user_id, 'experienced', 1)
end
if ARGV[5] then archive_game(ARGV[5], ARGV[6], ARGV[7], ARGV[8], cmsgpack.unpack(ARGV[9])) end
return seat_results
"""

_CLEAR_SEAT_RESULTS = """
local key = PREFIX .. 'table:' .. ARGV[1]
if redis.call('HEXISTS', key, 'counted') == 1 then redis.call('HSET', key, 'counted', 1) end
"""

_ERASE_USER = f"""
local user_id = ARGV[1]
for _, chat_id in ipairs(redis.call('SMEMBERS', PREFIX .. 'books:' .. user_id)) do
    for _, scope in ipairs({{chat_id, chat_id .. ':season'}}) do
        redis.call('HDEL', PREFIX .. 'records:' .. scope, user_id)
        redis.call('ZREM', PREFIX .. 'top:' .. scope, user_id)
    end
    erase_titles(chat_id, user_id)
    erase_catches(chat_id, user_id)
end
erase_catches('{OVERALL_SCOPE}', user_id)
erase_history(user_id)
redis.call('DEL', PREFIX .. 'books:' .. user_id, PREFIX .. 'profile:' .. user_id)
"""

_MOVE_GROUP = """
local old_id, new_id = ARGV[1], ARGV[2]
-- What the new id already has takes precedence.
local function move_key(kind, suffix)
    local old_key, new_key = PREFIX .. kind .. old_id .. suffix, PREFIX .. kind .. new_id .. suffix
    local key_type = redis.call('TYPE', old_key).ok
    if key_type == 'none' or redis.call('RENAMENX', old_key, new_key) == 1 then return end
    if key_type == 'hash' then
        local fields = redis.call('HGETALL', old_key)
        for i = 1, #fields, 2 do redis.call('HSETNX', new_key, fields[i], fields[i + 1]) end
    elseif key_type == 'zset' then
        local rows = redis.call('ZRANGE', old_key, 0, -1, 'WITHSCORES')
        for i = 1, #rows, 2 do redis.call('ZADD', new_key, 'NX', rows[i + 1], rows[i]) end
    end
    redis.call('DEL', old_key)
end

for _, user_id in ipairs(redis.call('HKEYS', PREFIX .. 'records:' .. old_id)) do
    redis.call('SREM', PREFIX .. 'books:' .. user_id, old_id)
    redis.call('SADD', PREFIX .. 'books:' .. user_id, new_id)
    move_catches(old_id, new_id, user_id)
end
if get_season(old_id) < get_season(new_id) then close_season(old_id) end
for _, kind in ipairs({'profile:', 'records:', 'top:', 'season:', 'champions:'}) do
    move_key(kind, '')
end
move_key('records:', ':season')
move_key('top:', ':season')
"""

type Scope = int | str


class StoredRecord(NamedTuple):
    scope: Scope
    user_id: int
    record: Record
    encoded: bytes  # as loaded, for the compare-and-set


class SeasonChange(NamedTuple):
    group_id: int
    loaded_season: int  # for the compare-and-set
    season: int


class ResultChanges(NamedTuple):
    records: list[StoredRecord]
    seat_results: dict[int, SeatResult]  # by seat index
    catches: list[tuple[int, int, int]]  # (user id, the skull owner's user id, count)
    finisher_ids: list[int]
    season_change: SeasonChange | None  # None if no group's records change
    archive_entry: ArchiveEntry | None


def get_season_scope(group_id: int) -> str:
    return f"{group_id}:season"


class RecordRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._save = connection.register_script(_FUNCTIONS + _SAVE)
        self._clear_seat_results = connection.register_script(_CLEAR_SEAT_RESULTS)
        self._erase_user = connection.register_script(_FUNCTIONS + _ERASE_USER)
        self._move_group = connection.register_script(_FUNCTIONS + _MOVE_GROUP)

    async def load(self, scope: Scope, user_id: int) -> StoredRecord:
        key = f"{self._connection.key_prefix}records:{scope}"
        encoded = await self._connection.execute("HGET", key, user_id) or b""
        return StoredRecord(scope, user_id, decode_record(encoded), encoded)

    async def load_season(self, group_id: int) -> int:
        """Return the season of the group's latest result, or 0."""
        key = f"{self._connection.key_prefix}season:{group_id}"
        return int(await self._connection.execute("GET", key) or 0)

    async def save_results(
        self, table_id: str, version: int, changes: ResultChanges
    ) -> dict[int, SeatResult] | None:
        """Save `changes` once for each table, and return the seat results of the call that did.

        Return None, and write nothing, if the table or a record has changed since it was loaded.
        """
        # Ids are strings, because Lua would format a large number with an exponent.
        entries = [
            (str(scope), str(user_id), old.decode(), json.encode(record).decode(), record.rating)
            for scope, user_id, record, old in changes.records
        ]
        catches = [(str(user), str(owner), count) for user, owner, count in changes.catches]
        arguments: list[object] = [entries, catches, list(map(str, changes.finisher_ids))]
        if change := changes.season_change:
            arguments += [str(change.group_id), change.loaded_season, change.season]
        archive = get_archive_arguments(changes.archive_entry) if changes.archive_entry else ()
        counted = await self._save(
            table_id, version, json.encode(changes.seat_results), encode(arguments), *archive
        )
        if counted is None:
            return None
        return {} if counted == b"1" else json.decode(counted, type=dict[int, SeatResult])

    async def clear_seat_results(self, table_id: str) -> None:
        """Call once the table's state has them. An erasure changes only the state."""
        await self._clear_seat_results(table_id)

    async def list_chat_ids(self, user_id: int) -> list[int]:
        """Return the chats in which the user has a record."""
        key = f"{self._connection.key_prefix}books:{user_id}"
        return list(map(int, await self._connection.execute("SMEMBERS", key)))

    async def erase_user(self, user_id: int) -> None:
        """Delete the user's records, titles, history and profile, and every reference to them."""
        await self._erase_user(user_id)

    async def move_group(self, old_chat_id: int, new_chat_id: int) -> None:
        """Move a group's records, seasons and profile to its new chat id."""
        if old_chat_id != new_chat_id:
            await self._move_group(old_chat_id, new_chat_id)
