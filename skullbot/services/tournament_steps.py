"""What a tournament does without a request: starting, seating, collecting results and settling.

A step first has its effects on tables, which are idempotent because their ids are derived from
the tournament's. Only then is it recorded, so a crash repeats the step and skips nothing.
"""

from collections.abc import Callable
from contextlib import suppress

from fsm import MIN_PLAYERS
from skullbot.services.table_updater import TableUpdater
from skullbot.services.tournament_updater import TournamentUpdater
from skullbot.services.tournaments import TournamentService
from skullbot.store.errors import VersionConflictError
from skullbot.table import lobby, presence
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Seat, Table
from skullbot.table.options import DAY_SECONDS
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import Ending, TableKind, TournamentSlot
from skullbot.tournament import sign_up, stages
from skullbot.tournament.model import Entrant, Status, Tournament

RETENTION_SECONDS = DAY_SECONDS  # of an ended tournament
PROGRESS_SECONDS = 5  # how often the tables in play are read for the scoreboard


class TournamentStepService:
    def __init__(
        self,
        updater: TournamentUpdater,
        tournaments: TournamentService,
        tables: TableUpdater,
        default_turn_seconds: float,
        think_seconds: float,
        create_seed: Callable[[], str],
    ) -> None:
        self.updater = updater
        self._tournaments = tournaments
        self._tables = tables
        self._default_turn_seconds = default_turn_seconds
        self._think_seconds = think_seconds
        self._create_seed = create_seed

    async def run_due_step(self, tournament: Tournament, now: float) -> float:
        """Return when the next step is due, or when an ended tournament can be deleted."""
        if tournament.status is Status.SIGN_UP:
            if (due_at := sign_up.get_closing_time(tournament)) > now:
                return due_at
            await self.updater.update_tournament(tournament.id, self._close_sign_up_if_due)
        elif tournament.status is Status.PLAYING:
            stage = tournament.stages[-1]
            if stage.is_seated:
                await self._reconcile_tables(tournament)
                return now + PROGRESS_SECONDS
            if stage.starts_at > now:
                return stage.starts_at
            await self._seat_stage(tournament, now)
        elif tournament.is_settled:
            return tournament.ended_at + RETENTION_SECONDS
        else:
            await self._settle(tournament, now)
        return now

    async def record_table_result(self, table: Table) -> None:
        """Idempotent. Do nothing unless `table` belongs to a tournament."""
        if table.tournament:
            await self._record_result(table.tournament.tournament_id, table.id, table)

    def _close_sign_up_if_due(self, tournament: Tournament, now: float) -> None:
        if tournament.status is not Status.SIGN_UP or sign_up.get_closing_time(tournament) > now:
            return
        if tournament.starts_at:
            stages.start_tournament(tournament, self._create_seed(), now)
        else:
            tournament.end(Status.UNATTENDED, now)

    async def _seat_stage(self, tournament: Tournament, now: float) -> None:
        stage, stage_number = tournament.stages[-1], len(tournament.stages)
        for number, planned in enumerate(stage.tables, 1):
            if planned.placings:  # it was played and perhaps deleted since a crash in this loop
                continue
            entrants = [tournament.entrants[index] for index in planned.entrant_indexes]
            table = self._create_table(tournament, TableKind.TOURNAMENT, planned.id, entrants, now)
            ends_at = now + stages.get_time_limit_seconds(table.turn_seconds, self._think_seconds)
            table.tournament = TournamentSlot(
                tournament.id, stage_number, number, stage.advancing_count, ends_at
            )
            table.tournament_group_id = tournament.chat.chat_id
            await self._insert_once(table)

        def mark_seated(tournament: Tournament, now: float) -> None:
            tournament.stages[stage_number - 1].is_seated = True

        await self.updater.update_tournament(tournament.id, mark_seated)

    async def _reconcile_tables(self, tournament: Tournament) -> None:
        """A table reports its own result, unless it was lost, as by a quarantine."""
        tables = {table.id: table for table in await self._tournaments.load_tables(tournament)}
        for planned in tournament.stages[-1].tables:
            if table := tables.get(planned.id):
                await self._update_if_stale(table, tournament)
            elif not planned.placings:
                await self._record_result(tournament.id, planned.id, None)

    async def _update_if_stale(self, table: Table, tournament: Tournament) -> None:
        """A user may have been erased while being seated, or the group may have a new id."""

        def update(table: Table, now: float) -> None:
            table.tournament_group_id = tournament.chat.chat_id
            for user_id in erased_ids:
                presence.erase_user(table, user_id, now)

        erased_ids = set(table.user_ids) - set(tournament.user_ids)
        if erased_ids or table.tournament_group_id != tournament.chat.chat_id:
            await self._tables.update_tables([table.id], update)

    async def _record_result(self, tournament_id: str, table_id: str, table: Table | None) -> None:
        view = TableSnapshot(table).public_view if table else None

        def record(tournament: Tournament, now: float) -> None:
            stages.record_result(tournament, table_id, view, self._think_seconds, now)

        await self.updater.update_tournaments([tournament_id], record)

    async def _settle(self, tournament: Tournament, now: float) -> None:
        def stop_table(table: Table, now: float) -> None:
            table.require_open()
            # Nobody abandoned this game, so it must count against nobody.
            for seat in table.seats:
                seat.was_removed = True
            table.close(Ending.STOPPED, now)

        def mark_settled(tournament: Tournament, now: float) -> None:
            tournament.is_settled = True

        table_ids = [table.id for stage in tournament.stages[-1:] for table in stage.tables]
        await self._tables.update_tables(table_ids, stop_table)
        if tournament.status is Status.TOO_FEW and tournament.entrants:
            await self._open_ordinary_table(tournament, now)
        if successor := sign_up.create_successor(tournament, now):
            with suppress(RejectedError):  # it exists, or the group is at its limit
                await self.updater.insert_tournament(successor, successor.id)
        await self.updater.update_tournament(tournament.id, mark_settled)

    async def _open_ordinary_table(self, tournament: Tournament, now: float) -> None:
        """If the group already has a table, the entrants play in their private chats."""
        table_id = tournament.derive_id("ordinary")
        for kind in (TableKind.GROUP, TableKind.INVITE):
            with suppress(RejectedError):
                table = self._create_table(tournament, kind, table_id, tournament.entrants, now)
                await self._insert_once(table)
                return

    def _create_table(
        self,
        tournament: Tournament,
        kind: TableKind,
        table_id: str,
        entrants: list[Entrant],
        now: float,
    ) -> Table:
        table = lobby.create_table(
            kind,
            tournament.chat if kind is TableKind.GROUP else None,
            title=tournament.title,
            language=tournament.language,
            options=tournament.options,
            default_turn_seconds=self._default_turn_seconds,
            now=now,
        )
        table.id = table_id
        for entrant in entrants:
            name = entrant.name if entrant.user_id else lobby.choose_computer_name(table)
            seat = Seat(entrant.user_id, name, entrant.language, entrant.has_chosen_language)
            table.seats.append(seat)
        if len(entrants) >= MIN_PLAYERS:
            lobby.start_game(table, self._create_seed(), now)
        return table

    async def _insert_once(self, table: Table) -> None:
        try:
            await self._tables.insert_table(table, table.id)
        except VersionConflictError:  # it exists, and its idempotency key has expired
            pass
        except RejectedError as error:
            if error.code is not ErrorCode.ALREADY_DONE:
                raise
