"""Leases the tables that are due, and starts a processor for each."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic

import structlog

from skullbot import metrics
from skullbot.errors import StoreUnavailableError
from skullbot.services.commit_bus import TableCommitted
from skullbot.services.table_updater import TableUpdater
from skullbot.store.codec import decode_table
from skullbot.store.errors import CorruptTableError, NewerFormatError, TableNotFoundError
from skullbot.store.schedule import Lease, TableSchedule
from skullbot.store.tables import TableRepository
from skullbot.tasks import BackgroundTasks, wait_for_event
from skullbot.worker.outages import HEARTBEAT_SECONDS, OutageMonitor
from skullbot.worker.processor import TableProcessor
from skullbot.worker.steps import StepRunner
from skullbot.worker.synchronizer import SynchronizerFactory

MAX_CLAIM_BATCH_SIZE = 32
MAX_LEASED_TABLES = 1000
MAX_BACKLOG_SECONDS = 1  # beyond it, tables wait in the schedule, which serves the oldest first
MIN_BACKOFF_SECONDS = 0.05
FAULT_RETRY_SECONDS = 10
MAX_FAULT_SECONDS = 300  # a table that fails for longer is quarantined
MAX_NORMAL_LAG_SECONDS = 5
CLAIM_STOP_SECONDS = 0.2

log = structlog.get_logger()


class Scheduler:
    def __init__(
        self,
        schedule: TableSchedule,
        tables: TableRepository,
        updater: TableUpdater,
        steps: StepRunner,
        outages: OutageMonitor,
        synchronizer_factory: SynchronizerFactory,
        get_time: Callable[[], float],
    ) -> None:
        self.is_store_unavailable = False
        self._schedule = schedule
        self._tables = tables
        self._updater = updater
        self._steps = steps
        self._outages = outages
        self._synchronizer_factory = synchronizer_factory
        self._get_time = get_time
        self._processors: dict[str, TableProcessor] = {}
        self._tasks = BackgroundTasks()
        self._wakeup = asyncio.Event()
        self._wake_at = inf
        self._claim: asyncio.Task[float] | None = None
        self._is_stopping = False
        self._on_schedule_at = monotonic()

    @property
    def overdue_seconds(self) -> float:
        """For how long due tables have been left waiting."""
        return monotonic() - self._on_schedule_at

    def handle_commit(self, event: TableCommitted) -> None:
        if processor := self._processors.get(event.table_id):
            processor.handle_commit(event)
        # Another process claims its own commits. If it exits first, the claim that follows each
        # heartbeat finds the table.
        is_due_soon = event.due_at < min(self._wake_at, self._get_time() + HEARTBEAT_SECONDS)
        if event.is_local and not event.is_leased and is_due_soon:
            self._wakeup.set()

    def handle_reconnect(self) -> None:
        """Nothing to reload: each lease renewal returns the current table."""

    async def run(self) -> None:
        while True:
            self._wakeup.clear()
            self._wake_at = inf
            try:
                # A cancelled claim would leave its tables leased, so `stop` awaits it instead.
                self._claim = asyncio.create_task(self._claim_due_tables())
                self._wake_at = await asyncio.shield(self._claim)
            except StoreUnavailableError as error:
                if not self.is_store_unavailable:
                    log.error(
                        "Redis is unavailable. Play resumes when it is back.", error=str(error)
                    )
                self.is_store_unavailable = True
                self._wake_at = self._get_time() + HEARTBEAT_SECONDS
            await wait_for_event(self._wakeup, self._wake_at - self._get_time())

    async def stop(self, timeout_seconds: float) -> None:
        """Let the calls in flight complete, and release every table."""
        if self._claim:
            await asyncio.wait([self._claim], timeout=CLAIM_STOP_SECONDS)
            self._claim.cancel()
        self._is_stopping = True
        for processor in self._processors.values():
            processor.stop()
        await self._tasks.drain(timeout_seconds)

    async def _claim_due_tables(self) -> float:
        """Return when to claim again."""
        heartbeat_at = await self._outages.record_heartbeat_if_due(self._get_time())
        now = self._get_time()
        resume_at = self._synchronizer_factory.backlog_ends_at - MAX_BACKLOG_SECONDS
        capacity = 0 if resume_at > now else MAX_LEASED_TABLES - len(self._processors)
        leases, next_due_at = await self._schedule.claim_due_tables(
            now, max(0, min(MAX_CLAIM_BATCH_SIZE, capacity))
        )
        if self.is_store_unavailable:
            log.info("Redis is back")
            self.is_store_unavailable = False
        if next_due_at > now - MAX_NORMAL_LAG_SECONDS:
            self._on_schedule_at = monotonic()
        for lease in leases:
            metrics.SCHEDULE_LAG_SECONDS.observe(now - (lease.due_at or now))
            self._tasks.start(self._process_lease(lease))
        claim_at = next_due_at if capacity > 0 else max(resume_at, now + MIN_BACKOFF_SECONDS)
        return min(claim_at, heartbeat_at)

    async def _process_lease(self, lease: Lease) -> None:
        # After these errors the lease expires, and the table is due again.
        with suppress(StoreUnavailableError, NewerFormatError, TableNotFoundError):
            try:
                await self._run_processor(lease)
            except CorruptTableError:
                await self._updater.quarantine_table(lease.table_id)

    async def _run_processor(self, lease: Lease) -> None:
        if lease.needs_migration:
            await self._tables.load(lease.table_id)
            lease = await self._schedule.reload_lease(lease)
        if lease.table_id in self._processors:  # its lease expired, and this claim renewed it
            return
        processor = self._processors[lease.table_id] = TableProcessor(
            lease,
            decode_table(lease.state, lease.timers, lease.table_id, watchers=lease.watchers),
            schedule=self._schedule,
            steps=self._steps,
            outages=self._outages,
            synchronizer_factory=self._synchronizer_factory,
            get_time=self._get_time,
        )
        if self._is_stopping:
            processor.stop()
        try:
            due_at = await processor.run()
        except CorruptTableError:
            raise
        except Exception:
            await self._tables.audit(lease.table_id)
            metrics.FAULTS.inc()
            log.exception("processing a table failed, and will be retried", table=lease.table_id)
            now = self._get_time()
            if now - await self._schedule.record_fault(lease.table_id, now) > MAX_FAULT_SECONDS:
                raise CorruptTableError from None
            due_at = now + FAULT_RETRY_SECONDS
            await processor.renew_or_release(due_at)
        finally:
            del self._processors[lease.table_id]
        if due_at < self._wake_at:
            self._wakeup.set()
