"""Leases the tournaments that are due, runs their steps and synchronizes their messages."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import structlog

from skullbot import metrics
from skullbot.errors import StoreUnavailableError
from skullbot.services import Services
from skullbot.store.messages import decode_message_states
from skullbot.store.notifications import Announcement
from skullbot.store.schedule import TableSchedule
from skullbot.store.tournaments import Renewal, TournamentLease
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.tasks import BackgroundTasks, wait_for_event
from skullbot.tournament.model import Status, Tournament
from skullbot.tournament.snapshot import TournamentSnapshot
from skullbot.worker.processor import HANDOVER_SECONDS, MAX_STORE_WAIT_SECONDS, RENEW_SECONDS
from skullbot.worker.scheduler import MAX_FAULT_SECONDS
from skullbot.worker.synchronizer import Synchronizer, SynchronizerFactory

POLL_SECONDS = 1  # for what another worker has left
MAX_LEASED_TOURNAMENTS = 100

log = structlog.get_logger()


class TournamentScheduler:
    def __init__(
        self,
        services: Services,
        schedule: TableSchedule,
        synchronizers: SynchronizerFactory,
        get_time: Callable[[], float],
    ) -> None:
        self._services = services
        self._repository = services.tournament_steps.updater.repository
        self._wakeup = services.tournament_steps.updater.committed
        self._record_fault = schedule.record_fault
        self._synchronizers = synchronizers
        self._get_time = get_time
        self._leased_ids: set[str] = set()
        self._tasks = BackgroundTasks()
        self._is_stopping = False

    async def run(self) -> None:
        while True:
            self._wakeup.clear()
            delay_seconds: float = POLL_SECONDS
            if capacity := MAX_LEASED_TOURNAMENTS - len(self._leased_ids):
                with suppress(StoreUnavailableError):
                    leases, due_at = await self._repository.claim_due(self._get_time(), capacity)
                    delay_seconds = min(delay_seconds, due_at - self._get_time())
                    for lease in leases:
                        if lease.tournament_id not in self._leased_ids:  # else this renewed it
                            self._leased_ids.add(lease.tournament_id)
                            self._tasks.start(self._process_lease(lease))
            await wait_for_event(self._wakeup, delay_seconds)

    async def stop(self, timeout_seconds: float) -> None:
        """Let the calls in flight complete, and release every tournament."""
        self._is_stopping = True
        await self._tasks.drain(timeout_seconds)

    async def _process_lease(self, lease: TournamentLease) -> None:
        """After an error the lease expires, and the tournament is due again."""
        tournament_id, progress = lease.tournament_id, asyncio.Event()
        synchronizer = self._synchronizers.create_tournament_synchronizer(
            lease.messages, lease.is_inherited, progress
        )
        try:
            # Wait for Redis, so that the ids of sent messages are not lost.
            for _ in range(int(MAX_STORE_WAIT_SECONDS / RENEW_SECONDS)):
                with suppress(StoreUnavailableError):
                    await self._process_until_idle(tournament_id, synchronizer, progress)
                    return
                await asyncio.sleep(RENEW_SECONDS)
        except RejectedError as error:
            if error.code is ErrorCode.TOURNAMENT_OVER:  # only its schedule entry is left
                await self._repository.delete(tournament_id)
        except Exception:
            metrics.FAULTS.inc()
            log.exception("processing a tournament failed", tournament=tournament_id)
            now = self._get_time()
            if now - await self._record_fault(tournament_id, now) > MAX_FAULT_SECONDS:
                await self._repository.delete(tournament_id)
        finally:
            synchronizer.cancel()
            self._leased_ids.remove(tournament_id)
            self._wakeup.set()

    async def _process_until_idle(
        self,
        tournament_id: str,
        synchronizer: Synchronizer[TournamentSnapshot],
        progress: asyncio.Event,
    ) -> None:
        tournaments, steps = self._services.tournaments, self._services.tournament_steps
        version, release_at = 0, None
        while renewal := await self._repository.renew_or_release(
            tournament_id, version, synchronizer.encode_state(), self._get_time(), release_at
        ):
            if renewal is Renewal.UNCHANGED and synchronizer.is_busy:
                await wait_for_event(progress, RENEW_SECONDS)
            progress.clear()
            tournament = await tournaments.load_tournament(tournament_id)
            version, now = tournament.version, self._get_time()
            if self._is_stopping:
                release_at = None if synchronizer.is_busy else now + HANDOVER_SECONDS
                continue
            step_at = await steps.run_due_step(tournament, now)
            if tournament.is_settled and step_at <= now:
                await self._repository.delete(tournament_id)
                return
            release_at = None
            if step_at > now:  # otherwise the step has changed the tournament
                snapshot = await tournaments.load_snapshot(tournament)
                due_at = min(step_at, synchronizer.synchronize(snapshot, self._get_time()))
                if not (synchronizer.is_busy or progress.is_set()):
                    await self._announce_sign_up(tournament, synchronizer.encode_state())
                    release_at = due_at

    async def _announce_sign_up(self, tournament: Tournament, messages: bytes) -> None:
        if tournament.status is Status.SIGN_UP:
            announcement = Announcement(
                tournament.chat,
                tournament.title,
                tournament.opened_at,
                is_tournament=True,
                message_id=decode_message_states(messages).board.message_id,
            )
            await self._services.notifications.notify_subscribers(announcement, tournament.user_ids)
