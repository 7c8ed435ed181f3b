"""Use cases of a group: its preferences, and changes that affect its tables."""

from typing import NamedTuple

from skullbot.services.requests import Requester, authorize_request
from skullbot.services.table_updater import TableChange, TableUpdater
from skullbot.services.tournament_updater import TournamentUpdater
from skullbot.store.notifications import NotificationRepository
from skullbot.store.profiles import GroupProfile, ProfileRepository
from skullbot.store.records import RecordRepository
from skullbot.store.tables import TableRepository
from skullbot.table import presence
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.options import OptionChoice
from skullbot.table.values import ChatAddress, Ending, TableKind
from skullbot.tournament import sign_up
from skullbot.tournament.model import Tournament


class Group(NamedTuple):
    chat_id: int
    title: str


class ChatService:
    def __init__(
        self,
        updater: TableUpdater,
        tournaments: TournamentUpdater,
        tables: TableRepository,
        profiles: ProfileRepository,
        records: RecordRepository,
        notifications: NotificationRepository,
    ) -> None:
        self._updater = updater
        self._tournaments = tournaments
        self._tables = tables
        self._profiles = profiles
        self._records = records
        self._notifications = notifications

    async def find_table_id(self, chat: ChatAddress) -> str | None:
        return await self._tables.find_id_at(chat)

    async def list_table_ids(self, chat_id: int) -> list[str]:
        """Return the chat's closed tables that are still stored, then its open ones."""
        closed_ids = await self._tables.list_closed_ids(chat_id)
        return closed_ids + await self._tables.list_ids_in_chat(chat_id)

    async def load_profile(self, chat_id: int) -> GroupProfile:
        return await self._profiles.load_group(chat_id)

    async def load_group_of_table(self, table_id: str, requester: Requester) -> Group:
        table = await self._updater.load_table(table_id)
        authorize_request(table, requester)
        if table.kind is not TableKind.GROUP or table.chat is None:
            raise RejectedError(ErrorCode.GROUPS_ONLY)
        return Group(table.chat.chat_id, table.title)

    async def set_default_option(self, chat_id: int, choice: OptionChoice) -> GroupProfile:
        await self._profiles.set_default_option(chat_id, choice)
        return await self.load_profile(chat_id)

    async def set_language(self, chat_id: int, chosen: str | None, fallback: str) -> None:
        """With no `chosen` language, the open tables use `fallback`."""

        def set_language(table: Table | Tournament, now: float) -> None:
            table.language = chosen or fallback

        await self._profiles.set_language(chat_id, chosen)
        await self._update_open_tables(chat_id, set_language)
        await self._tournaments.update_in_chat(chat_id, set_language)

    async def set_title(self, chat_id: int, title: str) -> None:
        def set_title(table: Table | Tournament, now: float) -> None:
            table.title = title

        await self._update_open_tables(chat_id, set_title)
        await self._tournaments.update_in_chat(chat_id, set_title)

    async def remove_member(self, chat_id: int, user_id: int) -> None:
        await self._notifications.unsubscribe(chat_id, user_id)
        await self._tournaments.update_in_chat(
            chat_id, lambda tournament, now: sign_up.remove_member(tournament, user_id)
        )
        await self._updater.update_tables(
            await self.list_table_ids(chat_id),
            lambda table, now: presence.leave_group(table, user_id, now),
        )

    async def migrate_group(self, old_chat_id: int, new_chat_id: int, *closed_ids: str) -> None:
        """Move a group's data, its open tables and tournaments, and `closed_ids` to a new id."""

        def move(table: Table | Tournament, now: float) -> None:
            table.chat = ChatAddress(new_chat_id)

        def close_and_move(table: Table, now: float) -> None:
            table.close(Ending.DESERTED, now)
            move(table, now)

        await self._records.move_group(old_chat_id, new_chat_id)
        await self._notifications.move_group(old_chat_id, new_chat_id)
        await self._tournaments.update_in_chat(old_chat_id, move)
        await self._tournaments.update_tournaments(closed_ids, move)
        for table_id in {*await self._tables.list_ids_in_chat(old_chat_id), *closed_ids}:
            try:
                await self._updater.update_table(table_id, move)
            except RejectedError as error:
                if error.code is ErrorCode.CHAT_OCCUPIED:  # another game has begun there
                    await self._updater.update_table(table_id, close_and_move)

    async def _update_open_tables(self, chat_id: int, change: TableChange[None]) -> None:
        await self._updater.update_tables(await self._tables.list_ids_in_chat(chat_id), change)
