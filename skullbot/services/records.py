"""Use cases that read what finished games have left: statistics, leaderboards and history."""

import copy
from collections.abc import Callable
from typing import NamedTuple

from skullbot.store.archive import MAX_HISTORY_LENGTH, ArchivedGame, ArchiveRepository, GameSummary
from skullbot.store.connection import RedisConnection
from skullbot.store.leaderboards import LeaderboardRepository, League, LeagueSizes
from skullbot.store.nemeses import Nemesis, NemesisRepository
from skullbot.store.records import RecordRepository
from skullbot.table.records import Record, get_season

HISTORY_PAGE_SIZE = 5


class Statistics(NamedTuple):
    record: Record
    nemesis: Nemesis | None


class HistoryEntry(NamedTuple):
    """What one user may see of an archived game."""

    summary: GameSummary
    names: tuple[str, ...]
    seat_index: int
    rating_change: int | None

    @classmethod
    def from_game(cls, game: ArchivedGame) -> HistoryEntry:
        return cls(game.summary, game.names, game.seat_index, game.rating_change)


class HistoryPage(NamedTuple):
    page_index: int
    entries: list[HistoryEntry]  # latest first
    has_older: bool


class RecordService:
    def __init__(self, connection: RedisConnection, get_time: Callable[[], float]) -> None:
        self._records = RecordRepository(connection)
        self._leaderboards = LeaderboardRepository(connection)
        self._nemeses = NemesisRepository(connection)
        self._archive = ArchiveRepository(connection)
        self._get_time = get_time

    async def load_private_statistics(self, user_id: int) -> Statistics:
        """Over all games. They depend on tiles that were never flipped: show only to the user."""
        record = (await self._records.load(user_id, user_id)).record
        return Statistics(record, await self._nemeses.load_nemesis(user_id, None))

    async def load_group_statistics(self, user_id: int, group_id: int) -> Statistics:
        """The user's record in the group, with their achievements. Anyone may see them."""
        record = (await self._records.load(group_id, user_id)).record
        overall = (await self._records.load(user_id, user_id)).record
        return Statistics(
            copy.replace(record, achievements=overall.achievements),
            await self._nemeses.load_nemesis(user_id, group_id),
        )

    async def load_league(self, group_id: int, user_id: int) -> League:
        season = get_season(self._get_time())
        return await self._leaderboards.load_league(group_id, user_id, season, LeagueSizes())

    async def load_history(self, user_id: int, page_index: int = 0) -> HistoryPage:
        page_index = min(max(0, page_index), MAX_HISTORY_LENGTH // HISTORY_PAGE_SIZE)
        offset = page_index * HISTORY_PAGE_SIZE
        games = await self._archive.load_history(user_id, offset, HISTORY_PAGE_SIZE + 1)
        entries = list(map(HistoryEntry.from_game, games[:HISTORY_PAGE_SIZE]))
        return HistoryPage(page_index, entries, len(games) > HISTORY_PAGE_SIZE)
