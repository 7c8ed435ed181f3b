"""The only writer of tournaments: load, apply a change, compare-and-set, and retry."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from weakref import WeakValueDictionary

import structlog

from skullbot import metrics
from skullbot.errors import StoreUnavailableError
from skullbot.services.table_updater import MAX_COMMIT_ATTEMPTS
from skullbot.store.errors import (
    CorruptTableError,
    DuplicateRequestError,
    IndexLimitError,
    NewerFormatError,
    TableNotFoundError,
    VersionConflictError,
)
from skullbot.store.tournaments import GROUP_INDEX_KIND, TournamentRepository
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.tournament.model import Tournament

# Modifies the tournament, given the current time, or raises. It may be called more than once.
type TournamentChange = Callable[[Tournament, float], None]

log = structlog.get_logger()


class TournamentUpdater:
    def __init__(self, repository: TournamentRepository, get_time: Callable[[], float]) -> None:
        self.repository = repository
        self.committed = asyncio.Event()  # set by each commit in this process
        self._get_time = get_time
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def load_tournament(self, tournament_id: str) -> Tournament:
        try:
            return await self.repository.load(tournament_id)
        except TableNotFoundError:
            raise RejectedError(ErrorCode.TOURNAMENT_OVER) from None
        except NewerFormatError:
            raise RejectedError(ErrorCode.NEWER_FORMAT) from None
        except CorruptTableError:
            metrics.FAULTS.inc()
            log.error("a stored tournament is corrupt, and was deleted", tournament=tournament_id)
            await self.repository.delete(tournament_id)
            raise RejectedError(ErrorCode.TOURNAMENT_OVER) from None

    async def insert_tournament(self, tournament: Tournament, idempotency_key: str = "") -> None:
        try:
            await self._commit(tournament, idempotency_key)
        except VersionConflictError:
            raise RejectedError(ErrorCode.ALREADY_DONE) from None

    async def update_tournament(
        self, tournament_id: str, change: TournamentChange, idempotency_key: str = ""
    ) -> Tournament:
        """Return after the change is saved. If `change` raises, nothing is saved."""
        async with self._locks.setdefault(tournament_id, asyncio.Lock()):
            for _ in range(MAX_COMMIT_ATTEMPTS):
                tournament = await self.load_tournament(tournament_id)
                tournament.version += 1
                change(tournament, self._get_time())
                with suppress(VersionConflictError):
                    await self._commit(tournament, idempotency_key)
                    return tournament
        raise StoreUnavailableError(f"{MAX_COMMIT_ATTEMPTS} consecutive version conflicts")

    async def update_tournaments(self, ids: Iterable[str], change: TournamentChange) -> None:
        """Apply `change` to each tournament that accepts it."""
        for tournament_id in ids:
            try:
                await self.update_tournament(tournament_id, change)
            except RejectedError as error:
                if error.code is ErrorCode.NEWER_FORMAT:
                    raise

    async def update_in_chat(self, chat_id: int, change: TournamentChange) -> None:
        await self.update_tournaments(await self.repository.list_ids_in_chat(chat_id), change)

    async def update_of_user(self, user_id: int, change: TournamentChange) -> None:
        await self.update_tournaments(await self.repository.list_ids_of_user(user_id), change)

    async def _commit(self, tournament: Tournament, idempotency_key: str) -> None:
        try:
            await self.repository.commit(tournament, self._get_time(), idempotency_key)
        except DuplicateRequestError:
            raise RejectedError(ErrorCode.ALREADY_DONE) from None
        except IndexLimitError as error:
            is_group = error.index_kind == GROUP_INDEX_KIND
            code = ErrorCode.TOO_MANY_TOURNAMENTS if is_group else ErrorCode.TOO_MANY_REQUESTS
            raise RejectedError(code) from None
        self.committed.set()
