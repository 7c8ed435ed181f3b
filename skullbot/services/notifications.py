"""Tells a group's subscribers, once and in private, that a lobby or a tournament has opened."""

import asyncio
from collections.abc import Callable, Iterable

from skullbot.store.notifications import Announcement, NotificationRepository
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.values import Person, TableKind


class NotificationService:
    def __init__(self, repository: NotificationRepository, get_time: Callable[[], float]) -> None:
        self.outbox_changed = asyncio.Event()
        self._repository = repository
        self._get_time = get_time

    async def subscribe(self, chat_id: int, person: Person) -> None:
        now = self._get_time()
        if not await self._repository.subscribe(chat_id, person.id, person.language, now):
            raise RejectedError(ErrorCode.TOO_MANY_SUBSCRIPTIONS)

    async def unsubscribe(self, chat_id: int, user_id: int) -> None:
        await self._repository.unsubscribe(chat_id, user_id)

    async def is_subscribed(self, chat_id: int, user_id: int) -> bool:
        return await self._repository.is_subscribed(chat_id, user_id, self._get_time())

    async def notify_subscribers(
        self, announcement: Announcement, informed_user_ids: Iterable[int] = ()
    ) -> None:
        """Queue a notification for each user who had subscribed by `announcement.opened_at`.

        That ends their subscriptions, so the call is idempotent: repeat it after a crash, with the
        same `opened_at`. The subscriptions of `informed_user_ids` end with no message.
        """
        if await self._repository.enqueue(announcement, *informed_user_ids):
            self.outbox_changed.set()

    async def announce_lobby(self, table: Table) -> None:
        """Do nothing unless `table` is an open lobby in a group."""
        if table.kind is TableKind.GROUP and table.chat and not (table.game or table.ending):
            announcement = Announcement(
                table.chat, table.title, table.created_at, table_id=table.id
            )
            await self.notify_subscribers(announcement, [*table.user_ids, *table.listed_user_ids])
