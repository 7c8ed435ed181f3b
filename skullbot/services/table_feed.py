"""Delivers a snapshot of each subscribed table after every change, made in any process."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

import structlog

from skullbot import metrics
from skullbot.errors import StoreUnavailableError
from skullbot.services.commit_bus import TableCommitted
from skullbot.store.codec import StoredTable, decode_timers
from skullbot.store.errors import CorruptTableError, NewerFormatError, TableNotFoundError
from skullbot.store.tables import TableRepository
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.timers import OutageEnds
from skullbot.tasks import BackgroundTasks

RETRY_SECONDS = 0.5

# None means that the table does not exist, or cannot be read by this release.
type SnapshotListener = Callable[[TableSnapshot | None], None]

log = structlog.get_logger()


@dataclass(slots=True)
class _Subscription:
    listener: SnapshotListener
    stored: StoredTable | None = None
    is_loading: bool = False
    is_stale: bool = False


class TableFeed:
    """Replies arrive in the order of their commands, so the latest one is always the newest."""

    def __init__(self, tables: TableRepository, get_outage_ends: Callable[[], OutageEnds]) -> None:
        self._tables = tables
        self._get_outage_ends = get_outage_ends
        self._outage_ends = get_outage_ends()
        self._subscriptions: dict[str, _Subscription] = {}
        self._failed_table_ids: set[str] = set()
        self._tasks = BackgroundTasks()

    def subscribe(self, table_id: str, listener: SnapshotListener) -> None:
        """A table has one listener. Its first call follows the initial load."""
        self._subscriptions[table_id] = _Subscription(listener)
        self._request_load(table_id)

    def unsubscribe(self, table_id: str) -> None:
        del self._subscriptions[table_id]
        self._failed_table_ids.discard(table_id)

    def handle_commit(self, event: TableCommitted) -> None:
        if not (subscription := self._subscriptions.get(event.table_id)):
            return
        stored = subscription.stored
        if stored and stored.table.game and event.encoded_timers:
            timers = decode_timers(event.encoded_timers)
            self._deliver(subscription, StoredTable(event.table or stored.table, timers, b""))
        elif stored and event.table:
            self._deliver(subscription, StoredTable(event.table, stored.timers, b""))
        else:
            self._request_load(event.table_id)

    def handle_reconnect(self) -> None:
        for table_id in self._subscriptions:
            self._request_load(table_id)

    async def run(self) -> None:
        """Retry failed loads, and deliver the deadlines that the end of an outage has moved."""
        previous_outage_ends = None
        try:
            while True:
                await asyncio.sleep(RETRY_SECONDS)
                table_ids, self._failed_table_ids = self._failed_table_ids, set()
                # During an outage its end advances with the clock, so wait until it is constant.
                outage_ends = self._get_outage_ends()
                if self._outage_ends != outage_ends == previous_outage_ends:
                    self._outage_ends = outage_ends
                    table_ids.update(self._subscriptions)
                previous_outage_ends = outage_ends
                for table_id in table_ids:
                    self._request_load(table_id)
        finally:
            await self._tasks.drain(0)

    def _request_load(self, table_id: str) -> None:
        """Requests made during a load merge into one more load."""
        subscription = self._subscriptions[table_id]
        subscription.is_stale = True
        if not subscription.is_loading:
            subscription.is_loading = True
            self._tasks.start(self._load(table_id, subscription))

    async def _load(self, table_id: str, subscription: _Subscription) -> None:
        try:
            while subscription.is_stale:
                subscription.is_stale = False
                try:
                    stored = await self._tables.load(table_id)
                except TableNotFoundError, CorruptTableError, NewerFormatError:
                    stored = None
                if self._subscriptions.get(table_id) is subscription:
                    self._deliver(subscription, stored)
        except StoreUnavailableError:
            if table_id in self._subscriptions:
                self._failed_table_ids.add(table_id)
        finally:
            subscription.is_loading = False

    def _deliver(self, subscription: _Subscription, stored: StoredTable | None) -> None:
        subscription.stored = stored
        try:
            subscription.listener(
                TableSnapshot(stored.table, stored.timers, self._outage_ends) if stored else None
            )
        except Exception:  # the change is saved, so its writer must not see a failure
            metrics.FAULTS.inc()
            log.exception("displaying a table in the Mini App failed")
