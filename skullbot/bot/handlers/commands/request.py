"""A received command: its sender, its chat, and how to reply."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

from telegram import Message, Update

from skullbot.bot.handlers.context import BotContext, Dependencies
from skullbot.bot.parsing import get_location
from skullbot.bot.rendering.notices import add_anonymous_admin_note
from skullbot.bot.rendering.screen import Screen, join_blocks
from skullbot.i18n import Translator, get_translator
from skullbot.services import Services
from skullbot.services.people import create_person
from skullbot.services.requests import Requester
from skullbot.store.profiles import GroupProfile, UserProfile
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.values import ChatAddress, Person


@dataclass(frozen=True)
class CommandRequest:
    dependencies: Dependencies
    message: Message
    chat: ChatAddress
    argument: str
    sender: Person  # for an anonymous admin or a channel, Telegram's shared placeholder
    profile: UserProfile
    group: GroupProfile

    @classmethod
    async def load(cls, update: Update, context: BotContext) -> Self | None:
        message, services = update.message, context.bot_data.services
        if message is None or (user := message.from_user) is None:
            return None
        chat = get_location(message).address
        profile = await services.users.load_profile(user.id)
        group = (
            GroupProfile() if chat.is_private else await services.chats.load_profile(chat.chat_id)
        )
        sender = create_person(user.id, user.first_name, user.language_code, profile.language)
        argument = " ".join(context.args or ())
        return cls(context.bot_data, message, chat, argument, sender, profile, group)

    @property
    def services(self) -> Services:
        return self.dependencies.services

    @property
    def bot_username(self) -> str:
        return self.message.get_bot().username

    @property
    def is_anonymous(self) -> bool:
        return self.message.sender_chat is not None

    @property
    def chat_language(self) -> str:
        """The language for a message that is addressed to the whole chat."""
        return self.group.language or self.sender.language

    @property
    def translator(self) -> Translator:
        """For replies: the sender's /language takes precedence over the group's."""
        return get_translator(self.profile.language or self.chat_language)

    @property
    def chat_title(self) -> str:
        return get_location(self.message).chat_title

    @property
    def topic_name(self) -> str:
        return get_location(self.message).topic_name

    @property
    def fallback_user_id(self) -> int | None:
        """Whose private chat gets a reply that the group cannot."""
        return self.sender.id if self.profile.is_reachable else None

    @property
    def idempotency_key(self) -> str:
        """A hash, because the chat id can be a user id, which /forget must be able to erase."""
        identity = f"{self.chat.chat_id} {self.message.id} {self.message.date}"
        return blake2b(identity.encode(), digest_size=10).hexdigest()

    def require_requester(self) -> Requester:
        if self.is_anonymous:
            raise RejectedError(ErrorCode.ANONYMOUS_SENDER)
        return Requester(self.sender, self.chat.chat_id, self.idempotency_key)

    def require_group(self) -> None:
        if self.chat.is_private:
            raise RejectedError(ErrorCode.GROUPS_ONLY)

    async def require_table_id(self) -> str:
        if table_id := await self.services.chats.find_table_id(self.chat):
            return table_id
        raise RejectedError(ErrorCode.NO_TABLE)

    async def is_from_admin(self) -> bool:
        if self.message.sender_chat:
            return self.message.sender_chat.id == self.chat.chat_id
        return await self.dependencies.admins.is_admin(self.chat.chat_id, self.sender.id)

    def reply(self, screen: Screen, reply_to_id: int | None = None) -> None:
        if self.chat.thread_root_id or not reply_to_id:  # another message may be in another thread
            reply_to_id = self.message.id
        self.dependencies.replies.send_reply(self.chat, screen, reply_to_id, self.fallback_user_id)

    def reply_text(self, *lines: str) -> None:
        self.reply(Screen(join_blocks(self.translator, lines)))

    def reply_with_menu(self, menu: Screen) -> None:
        if self.is_anonymous:
            menu = add_anonymous_admin_note(self.translator, menu)
        self.dependencies.replies.send_menu(self.chat, menu, self.message.id)
