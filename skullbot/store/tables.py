"""Tables: load, compare-and-set, and the indexes that find them."""

from itertools import batched

from redis.exceptions import ResponseError

from skullbot.errors import StoreUnavailableError
from skullbot.store.codec import FORMAT, StoredTable, decode_table, encode, parse_format
from skullbot.store.connection import RedisConnection
from skullbot.store.errors import (
    CorruptTableError,
    DuplicateRequestError,
    IndexLimitError,
    TableNotFoundError,
    VersionConflictError,
)
from skullbot.store.migrations import migrate_fields
from skullbot.store.quarantine import QuarantineRepository
from skullbot.table.errors import MAX_TABLES_PER_GROUP, MAX_TABLES_PER_USER
from skullbot.table.matches import list_active_user_ids
from skullbot.table.model import Table
from skullbot.table.validation import is_playable
from skullbot.table.values import ChatAddress

COMMITS_CHANNEL = "commits"
IDEMPOTENCY_SECONDS = 3600
MAX_MIGRATION_ATTEMPTS = 10

# An index is a set of table ids, named `<kind>:<id>`.
_MAX_INDEX_SIZES = frozendict(
    place=1, matched=1, chat=MAX_TABLES_PER_GROUP, seated=MAX_TABLES_PER_USER
)

_USER_INDEX_KINDS = ("seated", "matched", "listed", "closed")

# Every script that changes a table ends with this. It returns 1 if the table is leased: the
# lease holder detects the change when it tries to release the table, so it need not be due.
ANNOUNCE_CHANGE_LUA = f"""
local function announce_change(id, version, holder, now, client_id)
    redis.call('PUBLISH', PREFIX .. '{COMMITS_CHANNEL}', id .. ' ' .. version .. ' ' .. client_id)
    if holder then return 1 end
    redis.call('ZADD', PREFIX .. 'agenda', 'LT', now, id)
    return 0
end
"""

_READ_INDEX = """
local function read_index(index)
    local ids = {}
    for _, id in ipairs(redis.call('SMEMBERS', PREFIX .. index)) do
        if redis.call('EXISTS', PREFIX .. 'table:' .. id) == 1 then
            ids[#ids + 1] = id
        else
            redis.call('SREM', PREFIX .. index, id)
        end
    end
    return ids
end
"""

_COMMIT = f"""
local id, version, state, now, idempotency_key, index_changes, client_id = unpack(ARGV)
local key, request_key = PREFIX .. 'table:' .. id, PREFIX .. 'once:' .. idempotency_key
if idempotency_key ~= '' and redis.call('EXISTS', request_key) == 1 then return 'duplicate' end
local stored_version, holder = unpack(redis.call('HMGET', key, 'version', 'holder'))
if (tonumber(stored_version) or 0) ~= version - 1 then return 'conflict' end
local added, removed = unpack(cmsgpack.unpack(index_changes))
for index, max_size in pairs(added) do
    if max_size > 0 and #read_index(index) >= max_size then return index end
end
redis.call('HSET', key, 'format', {FORMAT}, 'version', version, 'state', state)
for index in pairs(added) do redis.call('SADD', PREFIX .. index, id) end
for _, index in ipairs(removed) do redis.call('SREM', PREFIX .. index, id) end
if idempotency_key ~= '' then redis.call('SET', request_key, 1, 'EX', {IDEMPOTENCY_SECONDS}) end
return announce_change(id, version, holder, now, client_id)
"""

# See `table.app_only`. The plan was made from the known timers and watchers, so they must match.
_COMMIT_APP_ONLY = f"""
local id, version, state, known_timers, known_watchers, timers, due_at, client_id = unpack(ARGV)
local key = PREFIX .. 'table:' .. id
local format, stored_version, holder, stored_timers, watchers =
    unpack(redis.call('HMGET', key, 'format', 'version', 'holder', 'timers', 'watchers'))
if format ~= '{FORMAT}' or tonumber(stored_version) ~= version - 1 then return nil end
if (stored_timers or '') ~= known_timers or watchers ~= known_watchers then return nil end
redis.call('HSET', key, 'version', version, 'state', state, 'timers', timers)
return announce_change(id, version, holder, due_at, client_id)
"""

_REPLACE_FIELDS = """
local key, expected_version = PREFIX .. 'table:' .. ARGV[1], ARGV[2]
if (redis.call('HGET', key, 'version') or '') ~= expected_version then return end
for _, name in ipairs(cmsgpack.unpack(ARGV[3])) do redis.call('HDEL', key, name) end
redis.call('HSET', key, unpack(ARGV, 4))
"""

_REMOVE_ENTRIES = """
if redis.call('HGET', PREFIX .. 'table:' .. ARGV[1], 'version') ~= ARGV[2] then return end
for i = 3, #ARGV do redis.call('SREM', PREFIX .. ARGV[i], ARGV[1]) end
"""

_DELETE = """
local id, version = ARGV[1], ARGV[2]
if redis.call('HGET', PREFIX .. 'table:' .. id, 'version') ~= version then return 0 end
redis.call('DEL', PREFIX .. 'table:' .. id)
redis.call('ZREM', PREFIX .. 'agenda', id)
for i = 3, #ARGV do redis.call('SREM', PREFIX .. ARGV[i], id) end
return 1
"""


def get_indexes(table: Table) -> set[str]:
    chat_ids = [table.chat.chat_id] if table.chat else []
    indexes = {f"listed:{user_id}" for user_id in table.listed_user_ids}
    if table.ending:
        return indexes | {f"closed:{owner_id}" for owner_id in (*chat_ids, *table.user_ids)}
    indexes |= {"live", *[f"seated:{user_id}" for user_id in table.user_ids]}
    indexes |= {f"matched:{user_id}" for user_id in list_active_user_ids(table)}
    if table.lookup_key:
        indexes.add(f"place:{table.lookup_key}")
    if table.chat:
        indexes |= {_get_address_index(table.chat), f"chat:{table.chat.chat_id}"}
    return indexes


def _get_address_index(chat: ChatAddress) -> str:
    return f"place:{chat.chat_id}:{chat.topic_id or 0}"


def _get_index_kind(index: str) -> str:
    return index.partition(":")[0]


class TableRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self.quarantine = QuarantineRepository(connection)
        self._connection = connection
        self._commit = connection.register_script(_READ_INDEX + ANNOUNCE_CHANGE_LUA + _COMMIT)
        self._commit_app_only = connection.register_script(ANNOUNCE_CHANGE_LUA + _COMMIT_APP_ONLY)
        self._read_index = connection.register_script(_READ_INDEX + "return read_index(ARGV[1])")
        self._replace_fields = connection.register_script(_REPLACE_FIELDS)
        self._remove_if_current = connection.register_script(_REMOVE_ENTRIES)
        self._delete = connection.register_script(_DELETE)

    async def load(self, table_id: str) -> StoredTable:
        """Load a table. One in an earlier format is migrated first."""
        for _ in range(MAX_MIGRATION_ATTEMPTS):
            try:
                stored_format, state, timers, version, watchers = await self._connection.execute(
                    "HMGET", self._get_key(table_id), "format", "state", "timers", "version",
                    "watchers",
                )  # fmt: skip
            except ResponseError:  # the key is not a hash
                raise CorruptTableError from None
            if stored_format is None and state is None:
                raise TableNotFoundError
            if parse_format(stored_format) == FORMAT:
                return decode_table(state, timers, table_id, version or b"", watchers)
            await self._migrate(table_id)
        raise StoreUnavailableError(f"{MAX_MIGRATION_ATTEMPTS} consecutive migration conflicts")

    async def audit(self, table_id: str) -> None:
        """Raise `CorruptTableError` if the table fails the checks that `load` has no time for."""
        if not is_playable((await self.load(table_id)).table):
            raise CorruptTableError

    async def commit(
        self, table: Table, previous_indexes: set[str], now: float, idempotency_key: str
    ) -> bool:
        """Save `table` if its version follows the stored one. Return whether it is leased."""
        indexes = get_indexes(table)
        added = {i: _MAX_INDEX_SIZES.get(_get_index_kind(i), 0) for i in indexes - previous_indexes}
        if table.tournament:  # one player's other tables must not block a tournament
            added = dict.fromkeys(added, 0)
        index_changes = encode((added, previous_indexes - indexes))
        match await self._commit(
            table.id, table.version, encode(table), now, idempotency_key, index_changes,
            self._connection.client_id,
        ):  # fmt: skip
            case int(is_leased):
                return bool(is_leased)
            case b"conflict":
                raise VersionConflictError
            case b"duplicate":
                raise DuplicateRequestError
            case full_index:
                raise IndexLimitError(_get_index_kind(full_index.decode()))

    async def commit_app_only(
        self, known: StoredTable, state: bytes, timers: bytes, due_at: float
    ) -> bool:
        """Save a move that changes no index, with its timers. Return whether the table is leased.

        `state` is `known.table`, encoded. An earlier due time is kept.
        """
        is_leased = await self._commit_app_only(
            known.table.id, known.table.version, state, known.encoded_timers,
            known.encoded_watchers, timers, due_at, self._connection.client_id,
        )  # fmt: skip
        if is_leased is None:
            raise VersionConflictError
        return bool(is_leased)

    async def has_idempotency_key(self, idempotency_key: str) -> bool:
        key = f"{self._connection.key_prefix}once:{idempotency_key}"
        return bool(await self._connection.execute("EXISTS", key))

    async def delete(self, table: Table) -> bool:
        """Delete `table` and its index entries, unless a later version is stored."""
        return bool(await self._delete(table.id, table.version, *get_indexes(table)))

    async def repair_chat_indexes(self, table: Table, chat: ChatAddress) -> None:
        """Remove `table` from those indexes of `chat` in which it does not belong."""
        await self._remove_entries(table, {_get_address_index(chat), f"chat:{chat.chat_id}"})

    async def repair_user_indexes(self, table: Table, user_id: int) -> None:
        await self._remove_entries(table, {f"{kind}:{user_id}" for kind in _USER_INDEX_KINDS})

    async def find_id_at(self, chat: ChatAddress) -> str | None:
        return next(iter(await self._list_ids(_get_address_index(chat))), None)

    async def find_id_by_key(self, lookup_key: str) -> str | None:
        return next(iter(await self._list_ids(f"place:{lookup_key}")), None)

    async def find_match_id(self, user_id: int) -> str | None:
        return next(iter(await self._list_ids(f"matched:{user_id}")), None)

    async def list_ids_in_chat(self, chat_id: int) -> list[str]:
        return await self._list_ids(f"chat:{chat_id}")

    async def list_ids_of_user(self, user_id: int) -> list[str]:
        return await self._list_ids(f"seated:{user_id}")

    async def list_ids_listing_user(self, user_id: int) -> list[str]:
        """Return the tables that store the user as invited, removed or watching."""
        return await self._list_ids(f"listed:{user_id}")

    async def list_closed_ids(self, chat_or_user_id: int) -> list[str]:
        return await self._list_ids(f"closed:{chat_or_user_id}")

    async def count_open_tables(self) -> int:
        return int(await self._connection.execute("SCARD", f"{self._connection.key_prefix}live"))

    async def _migrate(self, table_id: str) -> None:
        """Replace the whole hash atomically, unless its version has changed since it was read."""
        reply = await self._connection.execute("HGETALL", self._get_key(table_id))
        fields = {name.decode(): value for name, value in batched(reply, 2, strict=True)}
        if fields and (format_version := parse_format(fields.get("format"))) < FORMAT:
            migrated = migrate_fields(fields, format_version)
            removed_names = encode(fields.keys() - migrated.keys())
            changed = [*item for item in migrated.items() - fields.items()]
            await self._replace_fields(
                table_id, fields.get("version", b""), removed_names, *changed
            )

    async def _remove_entries(self, table: Table, indexes: set[str]) -> None:
        await self._remove_if_current(table.id, table.version, *indexes - get_indexes(table))

    async def _list_ids(self, index: str) -> list[str]:
        return [table_id.decode() for table_id in await self._read_index(index)]

    def _get_key(self, table_id: str) -> str:
        return f"{self._connection.key_prefix}table:{table_id}"
