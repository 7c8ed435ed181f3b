"""The only writer of tables: load, apply a change, compare-and-set, and retry on a conflict."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakValueDictionary

import structlog

from skullbot import metrics
from skullbot.errors import StoreUnavailableError
from skullbot.services.commit_bus import CommitBus, TableCommitted
from skullbot.store.codec import (
    StoredTable,
    decode_timers,
    decode_trusted_table,
    decode_watchers,
    encode,
)
from skullbot.store.errors import (
    CorruptTableError,
    DuplicateRequestError,
    IndexLimitError,
    NewerFormatError,
    TableNotFoundError,
    VersionConflictError,
)
from skullbot.store.tables import TableRepository, get_indexes
from skullbot.table import closing
from skullbot.table.app_only import AppOnlyPlan, plan_app_only_turns
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.values import Ending

MAX_COMMIT_ATTEMPTS = 50
MAX_CACHED_TABLES = 10_000

_ERROR_CODES_BY_INDEX_KIND = frozendict(
    place=ErrorCode.CHAT_OCCUPIED,
    chat=ErrorCode.GROUP_AT_LIMIT,
    seated=ErrorCode.USER_AT_LIMIT,
    matched=ErrorCode.ALREADY_IN_MATCH,
)

# Modifies the table, given the current time, or raises. It may be called more than once.
type TableChange[T] = Callable[[Table, float], T]

log = structlog.get_logger()


class UpdateResult[T](NamedTuple):
    table: Table
    value: T


class _EncodedTable(NamedTuple):
    """A change modifies its table, so each one gets a newly decoded copy."""

    state: bytes
    timers: bytes
    watchers: bytes

    def decode(self) -> StoredTable:
        table = decode_trusted_table(self.state)
        return StoredTable(table, decode_timers(self.timers), self.timers, self.watchers)


class TableUpdater:
    def __init__(
        self,
        tables: TableRepository,
        bus: CommitBus,
        get_time: Callable[[], float],
        think_seconds: float = 0,
    ) -> None:
        self._tables = tables
        self._bus = bus
        self._get_time = get_time
        # Within one process, waiting for a lock is cheaper than retrying after a conflict.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._think_seconds = think_seconds
        self._app_only_tables: dict[str, _EncodedTable] = {}  # as last saved here; oldest first
        bus.add_subscriber(self)

    def handle_commit(self, event: TableCommitted) -> None:
        self._app_only_tables.pop(event.table_id, None)

    def handle_reconnect(self) -> None:
        self._app_only_tables.clear()

    async def load_table(self, table_id: str) -> Table:
        return (await self._load_stored(table_id)).table

    async def update_table[T](
        self,
        table_id: str,
        change: TableChange[T],
        idempotency_key: str = "",
        *,
        is_move: bool = False,
    ) -> UpdateResult[T]:
        """Return after the change is saved. If `change` raises, nothing is saved.

        `is_move` allows the shortcuts of `table.app_only`. Each is checked by the compare-and-set.
        """
        async with self._locks.setdefault(table_id, asyncio.Lock()):
            for _ in range(MAX_COMMIT_ATTEMPTS):
                cached = self._app_only_tables.pop(table_id, None) if is_move else None
                stored = cached.decode() if cached else await self._load_stored(table_id)
                table = stored.table
                previous_indexes, now = get_indexes(table), self._get_time()
                had_game, had_ending = table.game is not None, table.ending is not None
                table.version += 1
                try:
                    value = change(table, now)
                except RejectedError:
                    if cached:  # it may be out of date
                        continue
                    raise
                except Exception:
                    await self._quarantine_if_unplayable(table_id)
                    raise
                plan = None
                if is_move and stored.encoded_watchers and not idempotency_key:
                    watching_ids = decode_watchers(stored.encoded_watchers)
                    plan = plan_app_only_turns(
                        table, stored.timers, watching_ids, self._think_seconds, now
                    )
                try:
                    if plan and get_indexes(table) == previous_indexes:
                        await self._commit_app_only(stored, plan)
                    else:
                        await self._commit(table, previous_indexes, now, idempotency_key)
                except VersionConflictError:
                    continue
                _count_game(table, had_game, had_ending)
                return UpdateResult(table, value)
        raise StoreUnavailableError(f"{MAX_COMMIT_ATTEMPTS} consecutive version conflicts")

    async def update_tables(self, table_ids: Iterable[str], change: TableChange[object]) -> None:
        """Apply `change` to each table that accepts it."""
        for table_id in table_ids:
            with suppress(RejectedError):
                await self.update_table(table_id, change)

    async def insert_table(self, table: Table, idempotency_key: str) -> None:
        """Save a new table. An abandoned table in the same chat is closed first."""
        if table.chat and (existing_id := await self._tables.find_id_at(table.chat)):
            await self.reject_duplicate(idempotency_key)
            try:
                existing, _ = await self.update_table(existing_id, closing.close_if_abandoned)
                await self._tables.repair_chat_indexes(existing, table.chat)
            except RejectedError as error:
                if error.code is not ErrorCode.TABLE_CLOSED:
                    raise
        await self._commit(table, set(), self._get_time(), idempotency_key)
        _count_game(table, had_game=False, had_ending=False)

    async def reject_duplicate(self, idempotency_key: str) -> None:
        if await self._tables.has_idempotency_key(idempotency_key):
            raise RejectedError(ErrorCode.ALREADY_DONE)

    async def quarantine_table(self, table_id: str) -> None:
        """Remove a corrupt table from every index, so that it blocks no chat and no user."""
        if await self._tables.quarantine.add_table(table_id):
            metrics.FAULTS.inc()
            log.error("a stored table is corrupt, and was quarantined", table=table_id)

    async def _load_stored(self, table_id: str) -> StoredTable:
        try:
            return await self._tables.load(table_id)
        except TableNotFoundError:
            raise RejectedError(ErrorCode.TABLE_CLOSED) from None
        except CorruptTableError:
            await self.quarantine_table(table_id)
            raise RejectedError(ErrorCode.TABLE_CLOSED) from None
        except NewerFormatError:
            raise RejectedError(ErrorCode.NEWER_FORMAT) from None

    async def _quarantine_if_unplayable(self, table_id: str) -> None:
        try:
            await self._tables.audit(table_id)
        except CorruptTableError:
            await self.quarantine_table(table_id)
            raise RejectedError(ErrorCode.TABLE_CLOSED) from None

    async def _commit(
        self, table: Table, previous_indexes: set[str], now: float, idempotency_key: str
    ) -> None:
        try:
            with self._bus.reload_after_lost_reply(table.id):
                is_leased = await self._tables.commit(table, previous_indexes, now, idempotency_key)
        except DuplicateRequestError:
            raise RejectedError(ErrorCode.ALREADY_DONE) from None
        except IndexLimitError as error:
            raise RejectedError(_ERROR_CODES_BY_INDEX_KIND[error.index_kind]) from None
        self._bus.publish(TableCommitted(table.id, True, is_leased, table))

    async def _commit_app_only(self, stored: StoredTable, plan: AppOnlyPlan) -> None:
        table, cache = stored.table, self._app_only_tables
        state, timers = encode(table), encode(plan.timers)
        with self._bus.reload_after_lost_reply(table.id):
            is_leased = await self._tables.commit_app_only(stored, state, timers, plan.due_at)
        self._bus.publish(TableCommitted(table.id, True, is_leased, table, timers, plan.due_at))
        cache[table.id] = _EncodedTable(state, timers, stored.encoded_watchers)
        if len(cache) > MAX_CACHED_TABLES:
            del cache[next(iter(cache))]


def _count_game(table: Table, had_game: bool, had_ending: bool) -> None:
    """Update the metrics after a commit. The flags describe the table before it."""
    if table.game is not None and not had_game:
        metrics.GAMES_STARTED.labels(table.kind).inc()
    if table.ending is Ending.WON and not had_ending:
        metrics.GAMES_FINISHED.labels(table.kind).inc()
