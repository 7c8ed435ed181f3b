"""Records a closed table: statistics, ratings, achievements and the archived game."""

import asyncio
from contextlib import suppress

from skullbot.services.table_updater import TableUpdater
from skullbot.store.archive import ArchivedSeat, ArchiveEntry, GameSummary
from skullbot.store.records import (
    RecordRepository,
    ResultChanges,
    Scope,
    SeasonChange,
    StoredRecord,
    get_season_scope,
)
from skullbot.table.achievements import find_new_achievements
from skullbot.table.errors import RejectedError
from skullbot.table.model import Table
from skullbot.table.records import (
    Record,
    Result,
    add_results,
    get_results,
    get_season,
    get_seat_ranks,
)
from skullbot.table.replay import count_bluffs, create_replay
from skullbot.table.values import Ending, SeatResult, TableKind

# The title of another kind of table may contain a user's name, which an erasure could not remove.
_KINDS_WITH_GROUP_TITLE = (TableKind.GROUP, TableKind.TOURNAMENT)


class ResultService:
    def __init__(self, records: RecordRepository, updater: TableUpdater) -> None:
        self._records = records
        self._updater = updater

    async def record_results(self, table: Table) -> bool:
        """Idempotent. Return False, with nothing written, after a concurrent change.

        The seats' results are then copied into the table. After a crash between the two writes,
        the next call copies those of the first.
        """
        changes = await self._compute_changes(table)
        seat_results = await self._records.save_results(table.id, table.version, changes)
        if seat_results is None:
            return False

        def set_results(table: Table, now: float) -> None:
            for index, result in seat_results.items():
                if table.seats[index].user_id:  # else erased meanwhile
                    table.seats[index].result = result
            table.has_results = True

        if table.awaits_results:
            with suppress(RejectedError):  # deleted meanwhile
                await self._updater.update_table(table.id, set_results)
        if seat_results:
            await self._records.clear_seat_results(table.id)
        return True

    async def _compute_changes(self, table: Table) -> ResultChanges:
        results = get_results(table)
        stored = overall = await self._load_records(None, results)
        rated, season_change = overall, None
        rating_changes = add_results([entry.record for entry in overall], results)
        group_id = table.chat.chat_id if table.chat else table.tournament_group_id
        if group_id and results:
            rated = await self._load_records(group_id, results)
            rating_changes = add_results([entry.record for entry in rated], results)
            season_change, seasonal = await self._load_season(group_id, table, results)
            add_results([entry.record for entry in seasonal], results)
            stored = [*overall, *rated, *seasonal]

        seat_results = {
            result.seat_index: SeatResult(
                None if change is None else rated_entry.record.rating,
                change,
                _update_overall_record(overall_entry.record, result, table),
            )
            for result, overall_entry, rated_entry, change in zip(
                results, overall, rated, rating_changes, strict=True
            )
        }
        is_won = table.ending is Ending.WON
        return ResultChanges(
            stored,
            seat_results,
            _list_catches(results),
            [seat.user_id for seat in table.seats if is_won and seat.user_id and not seat.is_away],
            season_change,
            _create_archive_entry(table, seat_results),
        )

    async def _load_records(self, scope: Scope | None, results: list[Result]) -> list[StoredRecord]:
        """With no `scope`, load the overall records."""
        return await asyncio.gather(
            *[self._records.load(scope or result.user_id, result.user_id) for result in results]
        )

    async def _load_season(
        self, group_id: int, table: Table, results: list[Result]
    ) -> tuple[SeasonChange, list[StoredRecord]]:
        """A game that is recorded after its season was closed counts in the current one."""
        loaded_season = await self._records.load_season(group_id)
        season = max(loaded_season, get_season(table.last_activity_at))
        stored = await self._load_records(get_season_scope(group_id), results)
        if season > loaded_season:
            stored = [entry._replace(record=Record()) for entry in stored]
        return SeasonChange(group_id, loaded_season, season), stored


def _update_overall_record(record: Record, result: Result, table: Table) -> tuple[str, ...]:
    """Add the user's bluffs and new achievements, and return the latter."""
    achievements = find_new_achievements(record, result, table.require_game().view())
    record.achievements += achievements
    if replay := create_replay(table):
        bluffs = count_bluffs(replay, result.seat_index)
        record.bluff_count += bluffs.total
        record.bluffs_stood += bluffs.stood
    return achievements


def _list_catches(results: list[Result]) -> list[tuple[int, int, int]]:
    user_ids = {result.seat_index: result.user_id for result in results}
    return [
        (result.user_id, user_ids[owner_index], count)
        for result in results
        for owner_index, count in result.performance.caught_by.items()
        if owner_index in user_ids
    ]


def _create_archive_entry(table: Table, seat_results: dict[int, SeatResult]) -> ArchiveEntry | None:
    if not (table.has_decided_round and table.user_ids):
        return None
    game, seats = table.require_game(), list(enumerate(table.seats))
    summary = GameSummary(
        table.id,
        table.kind,
        table.title if table.kind in _KINDS_WITH_GROUP_TITLE else "",
        table.last_activity_at,
        game.round,
        game.winner,
        [
            None if game.winner is None or seat.was_removed else rank
            for seat, rank in zip(table.seats, get_seat_ranks(table), strict=True)
        ],
        {index: seat.name for index, seat in seats if seat.user_id is None},
    )
    user_seats = {
        (seat.user_id, index): ArchivedSeat(
            seat.name, seat_results.get(index, SeatResult()).rating_change
        )
        for index, seat in seats
        if seat.user_id
    }
    return ArchiveEntry(summary, create_replay(table), user_seats)
