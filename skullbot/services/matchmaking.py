"""Quick match: seats each user with whoever else is waiting."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from skullbot.errors import StoreUnavailableError
from skullbot.services.requests import Requester, require_private_chat
from skullbot.services.table_updater import TableUpdater
from skullbot.store.tables import TableRepository
from skullbot.table import matches
from skullbot.table.errors import ErrorCode, RejectedError

MAX_SEATING_ATTEMPTS = 100

# Another request changed the queue between the lookup and the commit.
_RACE_ERROR_CODES = (
    ErrorCode.ALREADY_STARTED,
    ErrorCode.TABLE_CLOSED,
    ErrorCode.CHAT_OCCUPIED,
    ErrorCode.ALREADY_SEATED,
    ErrorCode.ALREADY_IN_MATCH,
)


class MatchmakingService:
    """Each commit checks two unique indexes: one open queue, and one match for each user."""

    def __init__(
        self,
        updater: TableUpdater,
        tables: TableRepository,
        default_turn_seconds: float,
        match_seconds: float,
        get_time: Callable[[], float],
        create_seed: Callable[[], str],
    ) -> None:
        self._updater = updater
        self._tables = tables
        self._default_turn_seconds = default_turn_seconds
        self._match_seconds = match_seconds
        self._get_time = get_time
        self._create_seed = create_seed
        # Without it, all concurrent requests would retry after each table that fills.
        self._lock = asyncio.Lock()

    async def enter_queue(self, requester: Requester) -> tuple[str, bool]:
        """Return the id of the requester's quick match, and whether this request seated them."""
        require_private_chat(requester)
        await self._updater.reject_duplicate(requester.idempotency_key)
        for _ in range(MAX_SEATING_ATTEMPTS):
            if table_id := await self._tables.find_match_id(requester.person.id):
                return table_id, False
            try:
                async with self._lock:
                    return await self._seat_user(requester), True
            except RejectedError as error:
                if error.code not in _RACE_ERROR_CODES:
                    raise
        raise StoreUnavailableError(f"{MAX_SEATING_ATTEMPTS} consecutive conflicts in the queue")

    async def count_waiting_users(self) -> int:
        if table_id := await self._tables.find_id_by_key(matches.QUEUE_LOOKUP_KEY):
            with suppress(RejectedError):
                return len((await self._updater.load_table(table_id)).user_ids)
        return 0

    async def _seat_user(self, requester: Requester) -> str:
        person, key = requester.person, requester.idempotency_key
        if table_id := await self._tables.find_id_by_key(matches.QUEUE_LOOKUP_KEY):
            seed = self._create_seed()
            await self._updater.update_table(
                table_id, lambda table, now: matches.join_queue(table, person, seed, now), key
            )
            return table_id
        table = matches.create_queue(
            person, self._default_turn_seconds, self._match_seconds, self._get_time()
        )
        await self._updater.insert_table(table, key)
        return table.id
