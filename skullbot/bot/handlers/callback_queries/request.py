"""A tap on a button: who made it, and in which chat."""

from dataclasses import dataclass
from functools import cached_property
from time import monotonic

from msgspec import Struct, field

from skullbot.bot.addresses import MessageLocation
from skullbot.bot.handlers.context import Dependencies
from skullbot.bot.parsing import User
from skullbot.bot.rendering.callback_data import CallbackData
from skullbot.bot.rendering.screen import Screen, Toast, join_blocks
from skullbot.i18n import Translator, get_translator
from skullbot.services import Services
from skullbot.services.people import create_person
from skullbot.services.requests import Requester, require_private_chat
from skullbot.store.profiles import UserProfile
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.notation import parse_number
from skullbot.table.values import Person


class CallbackQuery(Struct):
    """The fields of Telegram's `CallbackQuery` that the bot uses."""

    user: User = field(name="from")
    id: str = ""
    message: MessageLocation | None = None
    data: str = ""
    received_at: float = field(default_factory=monotonic)

    def create_person(self, chosen_language: str | None = None) -> Person:
        user = self.user
        return create_person(user.id, user.first_name, user.language_code, chosen_language)


@dataclass(frozen=True)
class TapRequest:
    dependencies: Dependencies
    bot_username: str
    query: CallbackQuery
    message: MessageLocation
    data: CallbackData
    profile: UserProfile

    @property
    def services(self) -> Services:
        return self.dependencies.services

    @property
    def table_id(self) -> str:
        return self.data.table_id

    @property
    def chat_id(self) -> int:
        return self.message.chat.id

    @cached_property
    def requester(self) -> Requester:
        person = self.query.create_person(self.profile.language)
        return Requester(person, self.chat_id, self.query.id)

    @property
    def translator(self) -> Translator:
        return get_translator(self.requester.person.language)

    def edit_menu(self, screen: Screen) -> None:
        """Replace the message that has the tapped button."""
        self.dependencies.replies.edit_menu(self.chat_id, self.message.message_id, screen)

    def close_menu(self, *lines: str) -> Toast:
        """Replace the tapped menu with `lines`, and return them as a toast."""
        text = join_blocks(self.translator, lines)
        self.edit_menu(Screen(text))
        return Toast(text)

    def require_private_chat(self) -> int:
        """Return the user's id."""
        require_private_chat(self.requester)
        return self.query.user.id

    def require_own_button(self) -> None:
        """For a button whose argument is the id of the only user who may tap it."""
        if parse_number(self.data.argument) != self.query.user.id:
            raise RejectedError(ErrorCode.NOT_YOUR_BUTTON)

    async def is_from_admin(self) -> bool:
        return await self.dependencies.admins.is_admin(self.chat_id, self.query.user.id)
