"""Processes one table for the duration of one lease."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from math import inf

from skullbot.errors import StoreUnavailableError
from skullbot.services.commit_bus import TableCommitted
from skullbot.store.codec import StoredTable, decode_timers, decode_watchers
from skullbot.store.schedule import Lease, TableSchedule
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.timers import OutageEnds
from skullbot.tasks import wait_for_event
from skullbot.worker.outages import OutageMonitor
from skullbot.worker.steps import StepRunner
from skullbot.worker.synchronizer import SynchronizerFactory

RENEW_SECONDS = 0.5
MAX_STORE_WAIT_SECONDS = 600  # then the table's next lease sends its unsaved messages again
HANDOVER_SECONDS = 0.05  # after a shutdown, when the table is due for another worker


class TableProcessor:
    """Runs due steps and the synchronizer until no call is in flight, then releases the table."""

    def __init__(
        self,
        lease: Lease,
        stored: StoredTable,
        *,
        schedule: TableSchedule,
        steps: StepRunner,
        outages: OutageMonitor,
        synchronizer_factory: SynchronizerFactory,
        get_time: Callable[[], float],
    ) -> None:
        self._is_stopping = False
        self._snapshot: TableSnapshot
        self._snapshot_inputs: tuple[StoredTable | None, OutageEnds] = (None, {})
        self._stored = stored
        self._has_recorded_results = lease.has_recorded_results
        self._schedule = schedule
        self._steps = steps
        self._outages = outages
        self._get_time = get_time
        self._renew_at = get_time() + RENEW_SECONDS
        self._wakeup = asyncio.Event()
        self._synchronizer = synchronizer_factory.create_synchronizer(
            lease.messages, lease.is_inherited, self._wakeup
        )

    def stop(self) -> None:
        """Start no more calls, and release the table once those in flight have completed."""
        self._is_stopping = True
        self._wakeup.set()

    def handle_commit(self, event: TableCommitted) -> None:
        if event.table and event.table.version > self._stored.table.version:
            self._stored = self._stored._replace(table=event.table)
        if event.encoded_timers:
            timers = decode_timers(event.encoded_timers)
            self._stored = self._stored._replace(timers=timers, encoded_timers=event.encoded_timers)
        elif not event.table:
            self._renew_at = 0  # the event has no data, but a renewal returns the current table
        self._wakeup.set()

    async def run(self) -> float:
        """Return when the table is next due."""
        try:
            with suppress(StoreUnavailableError):
                return await self._process()
            # Wait for Redis, so that the ids of sent messages are not lost.
            for _ in range(int(MAX_STORE_WAIT_SECONDS / RENEW_SECONDS)):
                await asyncio.sleep(RENEW_SECONDS)
                with suppress(StoreUnavailableError):
                    # Another worker may hold the lease now, so check it before any further call.
                    return await self._process() if await self.renew_or_release(None) else inf
            return inf
        finally:
            self._synchronizer.cancel()

    async def renew_or_release(self, due_at: float | None) -> bool:
        """Release the table until `due_at`, or renew the lease if that is None.

        Return whether this worker still holds the lease. A release fails after a concurrent change.
        """
        known, now = self._stored, self._get_time()
        self._renew_at = now + RENEW_SECONDS
        state = self._synchronizer.encode_state()
        current = await self._schedule.renew_or_release(known, state, now, due_at)
        if current and current is not known and current.table.version >= self._stored.table.version:
            self._stored = current
        return current is not None

    async def _process(self) -> float:
        # Under the lease, so that a crash right after the lobby's creation loses no notification.
        await self._steps.announce_lobby(self._stored.table)
        while True:
            self._wakeup.clear()
            due_at = await self._advance()
            is_busy, has_changed = self._synchronizer.is_busy, self._wakeup.is_set()
            if due_at == inf and not (is_busy or has_changed):
                return inf  # only a deleted table is never due again
            now = self._get_time()
            if not (is_busy or has_changed):
                if not await self.renew_or_release(due_at):
                    return due_at
            elif now >= self._renew_at:
                if not await self.renew_or_release(None):
                    return inf  # another worker has taken the table over
            elif not has_changed:
                await wait_for_event(self._wakeup, min(due_at, self._renew_at) - now)

    async def _advance(self) -> float:
        """Do the work that is due. Return when the table is next due."""
        now = self._get_time()
        if self._is_stopping:
            return now + HANDOVER_SECONDS
        if not self._stored.table.ending:
            step_at = await self._steps.run_due_step(self._stored, now)
            return min(step_at, self._synchronize())

        table = self._stored.table
        if table.awaits_results or not self._has_recorded_results:
            self._has_recorded_results = await self._steps.record_results(table)
            self._synchronize()
            return now  # again at once: to retry after a conflict, or to schedule the deletion
        sync_at = self._synchronize()
        if self._synchronizer.is_busy:
            return sync_at
        expires_at = await self._steps.delete_if_expired(table, sync_at == inf, now)
        return inf if expires_at == inf else min(sync_at, expires_at)

    def _synchronize(self) -> float:
        now, stored = self._get_time(), self._stored
        if stored.table.awaits_results:
            return now
        outage_ends = self._outages.get_outage_ends(now)
        # Most passes follow a completed call, not a change, and can reuse the snapshot.
        if self._snapshot_inputs[0] is not stored or self._snapshot_inputs[1] != outage_ends:
            watchers = decode_watchers(stored.encoded_watchers)
            snapshot = TableSnapshot(stored.table, stored.timers, outage_ends, watchers)
            if self._snapshot_inputs[0]:
                snapshot.reuse_views(self._snapshot)
            self._snapshot, self._snapshot_inputs = snapshot, (stored, outage_ends)
        return self._synchronizer.synchronize(self._snapshot, now)
