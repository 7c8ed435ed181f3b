"""What a screen or an action handler receives, and what it may return."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from skullbot.i18n import Translator
from skullbot.miniapp.protocol import Content, Note
from skullbot.services import Services
from skullbot.services.requests import Requester
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.snapshot import TableSnapshot


class Dependencies(NamedTuple):
    services: Services
    bot_username: str
    think_seconds: float
    get_time: Callable[[], float]
    is_admin: Callable[[int, int], Awaitable[bool]]  # takes a chat id and a user id
    is_member: Callable[[int, int], Awaitable[bool]]


class Request(NamedTuple):
    dependencies: Dependencies
    requester: Requester
    translator: Translator
    argument: str  # chosen by the client, which may send any id, offered or not
    optional_snapshot: TableSnapshot | None  # of the table on display

    @property
    def services(self) -> Services:
        return self.dependencies.services

    @property
    def user_id(self) -> int:
        return self.requester.person.id

    @property
    def snapshot(self) -> TableSnapshot:
        if self.optional_snapshot is None:
            raise RejectedError(ErrorCode.STALE_BUTTON)
        return self.optional_snapshot

    @property
    def table_id(self) -> str:
        return self.snapshot.id

    async def is_from_admin(self) -> bool:
        """Whether the user has a seat, and is an admin of the table's group. It calls Telegram."""
        chat = self.snapshot.chat
        if chat is None or chat.is_private or self.user_id not in self.snapshot.user_ids:
            return False
        return await self.dependencies.is_admin(chat.chat_id, self.user_id)

    async def require_group_member(self, chat_id: int) -> Requester:
        """Return a requester with the rights of a tap in that group. It calls Telegram."""
        if not await self.dependencies.is_member(chat_id, self.user_id):
            raise RejectedError(ErrorCode.WRONG_CHAT)
        return self.requester._replace(chat_id=chat_id)


class Navigation(NamedTuple):
    route: str


class Notice(NamedTuple):
    message: str


class CardScreen(NamedTuple):
    load: Callable[[Request], Awaitable[Content | Navigation]]
    refresh_seconds: float = 0  # if set, it is loaded again at this interval while visible


# Unless a handler returns a `Navigation`, the current screen is refreshed after it.
type ActionHandler = Callable[[Request], Awaitable[Navigation | Notice | Note | None]]
