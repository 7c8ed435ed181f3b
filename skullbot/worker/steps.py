"""Applies the changes that a table makes without a request, from its first move to its deletion."""

from contextlib import suppress
from math import inf
from random import Random

import structlog

from skullbot import computer, metrics
from skullbot.services.notifications import NotificationService
from skullbot.services.results import ResultService
from skullbot.services.table_updater import TableUpdater
from skullbot.services.tournament_steps import TournamentStepService
from skullbot.store.codec import StoredTable
from skullbot.store.tables import TableRepository
from skullbot.table.automatic import Step, StepKind, apply_step, get_next_step
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.options import DAY_SECONDS
from skullbot.table.timers import TurnTimer
from skullbot.table.values import Ending
from skullbot.worker.outages import OutageMonitor

WON_TABLE_RETENTION_SECONDS = DAY_SECONDS  # for the Rematch button
MAX_FINAL_SYNC_SECONDS = 3600  # how long the last edits of a closed table are retried
INPUT_RECHECK_SECONDS = 0.1

log = structlog.get_logger()


class StepRunner:
    def __init__(
        self,
        updater: TableUpdater,
        tables: TableRepository,
        results: ResultService,
        notifications: NotificationService,
        tournaments: TournamentStepService,
        outages: OutageMonitor,
        think_seconds: float,
        rng: Random,
    ) -> None:
        self._updater = updater
        self._tables = tables
        self._results = results
        self._notifications = notifications
        self._tournaments = tournaments
        self._outages = outages
        self._think_seconds = think_seconds
        self._rng = rng

    async def run_due_step(self, stored: StoredTable, now: float) -> float:
        """Apply an open table's next step if it is due. Return when to call this again."""
        step = self._get_next_step(stored.table, stored.timers, now)
        if step.due_at > now:
            return step.due_at
        if not self._is_input_current(stored.table.id, step):
            return now + INPUT_RECHECK_SECONDS

        def apply_if_due(table: Table, now: float) -> Step:
            step = self._get_next_step(table, stored.timers, now)
            if table.ending or step.due_at > now or not self._is_input_current(table.id, step):
                raise RejectedError(ErrorCode.ALREADY_DONE)  # a concurrent commit came first
            apply_step(table, step, computer.choose, self._rng, now, self._think_seconds > 0)
            return step

        with suppress(RejectedError):
            _, applied = await self._updater.update_table(
                stored.table.id, apply_if_due, is_move=step.is_move
            )
            metrics.AUTOMATIC_MOVES.inc(applied.is_move)
            if applied.kind is StepKind.TIMEOUT:
                metrics.TIMEOUTS.inc()
                log.debug("a turn timed out", table=stored.table.id, seat=applied.seat_index)
        return now

    async def announce_lobby(self, table: Table) -> None:
        await self._notifications.announce_lobby(table)

    async def record_results(self, table: Table) -> bool:
        return await self._results.record_results(table)

    async def delete_if_expired(self, table: Table, is_synchronized: bool, now: float) -> float:
        """Delete a closed table when it expires. Return that time, or infinity once deleted."""
        # No call is in flight here, so the last panels arrive before those of the next stage.
        await self._tournaments.record_table_result(table)
        if table.ending is Ending.WON and table.user_ids:
            retention = WON_TABLE_RETENTION_SECONDS
        else:
            retention = 0 if is_synchronized else MAX_FINAL_SYNC_SECONDS
        expires_at = table.last_activity_at + retention
        return inf if expires_at <= now and await self._tables.delete(table) else expires_at

    def _is_input_current(self, table_id: str, step: Step) -> bool:
        """A timeout waits for the moves that were sent in time and are still in transit."""
        is_timeout = step.kind is StepKind.TIMEOUT
        return not is_timeout or self._outages.check_input(step.frontend, table_id, step.due_at)

    def _get_next_step(self, table: Table, timers: list[TurnTimer], now: float) -> Step:
        return get_next_step(table, timers, self._outages.get_outage_ends(now), self._think_seconds)
