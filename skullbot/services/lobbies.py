"""Use cases that create a table and lead to the start of its game."""

from collections.abc import Callable
from contextlib import suppress

from skullbot.services.requests import (
    Requester,
    apply_request,
    authorize_request,
    require_private_chat,
)
from skullbot.services.table_updater import TableChange, TableUpdater
from skullbot.store.profiles import GroupProfile, ProfileRepository
from skullbot.store.tables import TableRepository
from skullbot.table import closing, lobby, presence
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.options import Level, OptionChoice, Options
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import ChatAddress, Ending, Person, TableKind
from skullbot.table.view import TableView


class LobbyService:
    def __init__(
        self,
        updater: TableUpdater,
        tables: TableRepository,
        profiles: ProfileRepository,
        default_turn_seconds: float,
        get_time: Callable[[], float],
        create_seed: Callable[[], str],
    ) -> None:
        self.default_turn_seconds = default_turn_seconds
        self._updater = updater
        self._tables = tables
        self._profiles = profiles
        self._get_time = get_time
        self._create_seed = create_seed

    async def open_group_lobby(
        self,
        chat: ChatAddress,
        host: Person | None,
        *,
        title: str,
        topic_name: str,
        language: str,
        idempotency_key: str,
    ) -> TableView:
        now = self._get_time()
        table = lobby.create_table(
            TableKind.GROUP,
            chat,
            title=title,
            topic_name=topic_name,
            language=language,
            options=(await self._profiles.load_group(chat.chat_id)).options,
            default_turn_seconds=self.default_turn_seconds,
            now=now,
        )
        if host:
            lobby.join_table(table, host, now)
        await self._updater.insert_table(table, idempotency_key)
        return TableSnapshot(table).public_view

    async def open_invite_lobby(self, requester: Requester) -> tuple[str, bool]:
        """Return the id of a lobby with no group that the requester hosts, and if it is new."""
        require_private_chat(requester)
        person, now = requester.person, self._get_time()
        await self._updater.reject_duplicate(requester.idempotency_key)
        for table_id in await self._tables.list_ids_of_user(person.id):
            with suppress(RejectedError):
                table = await self._updater.load_table(table_id)
                if table.kind is TableKind.INVITE and not table.game and table.host_id == person.id:
                    return table_id, False
        table = lobby.create_table(
            TableKind.INVITE,
            None,
            language=person.language,
            options=Options(),
            default_turn_seconds=self.default_turn_seconds,
            now=now,
        )
        lobby.join_table(table, person, now)
        await self._updater.insert_table(table, requester.idempotency_key)
        return table.id, True

    async def join_by_link(self, table_id: str, requester: Requester) -> TableView:
        """An invite table's id is its link. Any other table is indistinguishable from none."""
        require_private_chat(requester)

        def join(table: Table, now: float) -> None:
            if table.kind is not TableKind.INVITE:
                raise RejectedError(ErrorCode.TABLE_CLOSED)
            table.require_open()
            if requester.person.id in table.user_ids:
                raise RejectedError(ErrorCode.ALREADY_SEATED)
            lobby.join_table(table, requester.person, now)

        try:
            table, _ = await self._updater.update_table(table_id, join, requester.idempotency_key)
        except RejectedError as error:
            if error.code is ErrorCode.TABLE_CLOSED:
                raise RejectedError(ErrorCode.LINK_EXPIRED) from None
            raise
        return TableSnapshot(table).create_user_view(requester.person.id)

    async def start_practice(self, requester: Requester, level: Level | None) -> tuple[str, bool]:
        """Return the practice table's id, and whether it is new rather than resumed."""
        person = requester.person
        await self._updater.reject_duplicate(requester.idempotency_key)
        if table_id := await self._tables.find_id_at(ChatAddress(person.id)):
            with suppress(RejectedError):
                table, _ = await self._updater.update_table(
                    table_id,
                    lambda table, now: closing.close_practice_unless_resumable(table, level, now),
                )
                if not table.ending:
                    return table_id, False
        is_beginner = not (await self._profiles.load_user(person.id)).has_finished_game
        table = lobby.create_practice(
            person,
            level or ("easy" if is_beginner else "normal"),
            is_coaching=is_beginner,
            seed=self._create_seed(),
            now=self._get_time(),
        )
        await self._updater.insert_table(table, requester.idempotency_key)
        return table.id, True

    async def join_rematch(self, previous_table_id: str, requester: Requester) -> TableView:
        """Open the next lobby after a finished game, or join it if it is open."""
        previous = await self._updater.load_table(previous_table_id)
        authorize_request(previous, requester)
        if previous.ending is not Ending.WON or not previous.kind.has_host:
            raise RejectedError(ErrorCode.STALE_BUTTON)
        chat = previous.chat
        if not chat and requester.person.id in previous.kicked_user_ids:
            raise RejectedError(ErrorCode.KICKED)
        if not (table_id := await self._find_rematch_id(previous)):
            group = await self._profiles.load_group(chat.chat_id) if chat else GroupProfile()
            language = group.language or previous.language
            table = lobby.create_rematch(
                previous, requester.person, language, group.options, self._get_time()
            )
            try:
                await self._updater.insert_table(table, requester.idempotency_key)
                return TableSnapshot(table).create_user_view(requester.person.id)
            except RejectedError as error:  # a concurrent request may have opened it first
                table_id = await self._find_rematch_id(previous)
                if error.code is not ErrorCode.CHAT_OCCUPIED or not table_id:
                    raise
        if not chat:
            return await self.join_by_link(table_id, requester)
        # The previous table has authorized the request, which may come from its last panel.
        return await self.join_table(table_id, requester._replace(chat_id=chat.chat_id))

    async def join_table(self, table_id: str, requester: Requester) -> TableView:
        def join(table: Table, now: float) -> None:
            lobby.join_table(table, requester.person, now)

        return await apply_request(self._updater, table_id, requester, join)

    async def leave_lobby(self, table_id: str, requester: Requester) -> TableView:
        """Leave a seat, or decline an invitation."""

        def leave(table: Table, now: float) -> None:
            table.require_lobby()
            presence.leave_table(table, requester.person.id, now)

        return await apply_request(self._updater, table_id, requester, leave)

    async def add_computer(self, table_id: str, requester: Requester) -> TableView:
        return await self._apply_as_player(table_id, requester, lobby.add_computer)

    async def remove_computer(self, table_id: str, requester: Requester) -> TableView:
        return await self._apply_as_player(table_id, requester, lobby.remove_computer)

    async def start_game(self, table_id: str, requester: Requester) -> TableView:
        seed = self._create_seed()

        def start(table: Table, now: float) -> None:
            if not lobby.can_start(table, table.require_seat_index(requester.person.id)):
                raise RejectedError(ErrorCode.SEATS_RESERVED)
            lobby.start_game(table, seed, now)

        return await self._apply_as_player(table_id, requester, start)

    async def set_option(
        self, table_id: str, requester: Requester, choice: OptionChoice, is_admin: bool
    ) -> TableView:
        """A lobby's players and the group's admins may set its options."""
        chat = (await self._updater.load_table(table_id)).chat
        defaults = (await self._profiles.load_group(chat.chat_id)).options if chat else None

        def set_option(table: Table, now: float) -> None:
            table.require_lobby()
            if not is_admin:
                table.require_seat_index(requester.person.id)
                if defaults and choice.needs_admin(defaults):
                    raise RejectedError(ErrorCode.ADULT_OPTION_NEEDS_ADMIN)
            lobby.set_option(table, choice, now)

        return await apply_request(self._updater, table_id, requester, set_option)

    async def _find_rematch_id(self, previous: Table) -> str | None:
        if previous.chat:
            return await self._tables.find_id_at(previous.chat)
        return await self._tables.find_id_by_key(previous.id)

    async def _apply_as_player(
        self, table_id: str, requester: Requester, change: TableChange[None]
    ) -> TableView:
        def apply_if_seated(table: Table, now: float) -> None:
            table.require_lobby()
            table.require_host()
            table.require_seat_index(requester.person.id)
            change(table, now)

        return await apply_request(self._updater, table_id, requester, apply_if_seated)
