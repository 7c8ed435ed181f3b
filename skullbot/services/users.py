"""Use cases of a user: language and erasure."""

from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext, suppress

from skullbot.errors import StoreUnavailableError
from skullbot.services.table_updater import TableUpdater
from skullbot.services.tournament_updater import TournamentUpdater
from skullbot.store.file_rewriter import FileRewriter
from skullbot.store.notifications import NotificationRepository
from skullbot.store.profiles import ProfileRepository, UserProfile
from skullbot.store.records import RecordRepository
from skullbot.store.tables import TableRepository
from skullbot.table import presence
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.tournament import sign_up
from skullbot.tournament.model import Tournament

MAX_ERASURE_PASSES = 5  # the user may join a table during a pass

# The arguments are the table id and the seat index.
type SeatObserver = Callable[[str, int], AbstractAsyncContextManager[None]]


class UserService:
    def __init__(
        self,
        updater: TableUpdater,
        tournaments: TournamentUpdater,
        tables: TableRepository,
        profiles: ProfileRepository,
        records: RecordRepository,
        notifications: NotificationRepository,
        rewriter: FileRewriter,
    ) -> None:
        self._updater = updater
        self._tournaments = tournaments
        self._tables = tables
        self._profiles = profiles
        self._records = records
        self._notifications = notifications
        self._rewriter = rewriter

    async def load_profile(self, user_id: int) -> UserProfile:
        return await self._profiles.load_user(user_id)

    async def set_reachable(self, user_id: int, is_reachable: bool) -> None:
        await self._profiles.set_reachable(user_id, is_reachable)
        # A commit makes a tournament due, and its card lists who has no private chat.
        await self._tournaments.update_of_user(user_id, lambda t, now: t.require_open())

    async def set_language(self, user_id: int, chosen: str | None, fallback: str) -> None:
        """With no `chosen` language, the user's seats use `fallback`."""

        def set_language(table: Table, now: float) -> None:
            seat = table.seats[table.require_seat_index(user_id)]
            seat.language, seat.has_chosen_language = chosen or fallback, chosen is not None

        def set_entrant_language(tournament: Tournament, now: float) -> None:
            for entrant in tournament.entrants:
                if entrant.user_id == user_id:
                    entrant.language, entrant.has_chosen_language = chosen or fallback, bool(chosen)

        await self._profiles.set_language(user_id, chosen)
        await self._tournaments.update_of_user(user_id, set_entrant_language)
        await self._updater.update_tables(
            await self._tables.list_ids_of_user(user_id), set_language
        )

    async def list_group_ids(self, user_id: int) -> list[int]:
        """Return the groups in which the user has a seat, then those with a record of theirs."""
        chat_ids = []
        for table_id in await self._tables.list_ids_of_user(user_id):
            with suppress(RejectedError):
                if chat := (await self._updater.load_table(table_id)).chat:
                    chat_ids.append(chat.chat_id)
        chat_ids += await self._records.list_chat_ids(user_id)
        return [chat_id for chat_id in dict.fromkeys(chat_ids) if chat_id < 0]

    async def prepare_erasures(self) -> None:
        """Run the one scan that erasures need. If it fails, the first erasure repeats it."""
        with suppress(StoreUnavailableError):
            await self._tables.quarantine.complete_index()

    async def erase_user(
        self, user_id: int, observe_seat: SeatObserver = lambda *_: nullcontext()
    ) -> None:
        """Return only when nothing holds the user. A table in a newer format rejects the request.

        Each seat is erased inside the context that `observe_seat` returns for it.
        """
        await self._tournaments.update_of_user(  # first, so that no later stage seats the user
            user_id, lambda tournament, now: sign_up.erase_user(tournament, user_id)
        )
        for _ in range(MAX_ERASURE_PASSES):
            if not (tables := await self._load_tables(user_id)):
                break
            for table in tables:
                await self._erase_from_table(table, user_id, observe_seat)
        else:
            raise RejectedError(ErrorCode.INTERNAL_ERROR)
        await self._tables.quarantine.delete_tables_of_user(user_id)
        await self._notifications.erase_user(user_id)
        await self._records.erase_user(user_id)
        await self._rewriter.request_rewrite()

    async def _load_tables(self, user_id: int) -> list[Table]:
        # Open tables first: one that closes meanwhile is then found among the closed ones.
        table_ids = await self._tables.list_ids_of_user(user_id)
        table_ids += await self._tables.list_closed_ids(user_id)
        table_ids += await self._tables.list_ids_listing_user(user_id)
        tables = []
        for table_id in dict.fromkeys(table_ids):
            with _suppress_if_absent():
                tables.append(await self._updater.load_table(table_id))
        return tables

    async def _erase_from_table(self, table: Table, user_id: int, observe: SeatObserver) -> None:
        with _suppress_if_absent():
            seat_index = table.find_seat_index(user_id)
            if seat_index is not None or user_id in table.listed_user_ids:
                async with nullcontext() if seat_index is None else observe(table.id, seat_index):
                    table, _ = await self._updater.update_table(
                        table.id, lambda table, now: presence.erase_user(table, user_id, now)
                    )
            if table.ending and table.chat and table.chat.chat_id == user_id:
                await self._tables.delete(table)  # its chat id identifies the user
            await self._tables.repair_user_indexes(table, user_id)


@contextmanager
def _suppress_if_absent() -> Iterator[None]:
    """Suppress the rejections that mean that the table, or the user's seat, does not exist."""
    try:
        yield
    except RejectedError as error:
        if error.code not in (ErrorCode.TABLE_CLOSED, ErrorCode.NOT_SEATED):
            raise
