"""The base class of chats, and the private chat between a user and the bot."""

from __future__ import annotations

import html
import itertools
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from .changes import Change, Observable
from .markup import parse_plain
from .messages import Message
from .protocol import Json, bad_request, forbidden

if TYPE_CHECKING:
    from .state import TelegramState
    from .users import User

GIFT_TYPES = (
    "unlimited_gifts",
    "limited_gifts",
    "unique_gifts",
    "premium_subscription",
    "gifts_from_channels",
)


class Chat(Observable, ABC):
    def __init__(self, state: TelegramState, chat_id: int, chat_type: str) -> None:
        super().__init__()
        self.state = state
        self.id = chat_id
        self.type = chat_type
        # The opaque `chat_instance` of callback queries and initData.
        self.instance = str(chat_id * 7919)
        self.message_ids = itertools.count(1) if chat_type == "supergroup" else state.message_ids
        self._messages: dict[int, Message] = {}
        state.chats[chat_id] = self

    @abstractmethod
    def to_json(self) -> Json: ...

    @abstractmethod
    def check_access(self) -> None:
        """Raise ApiError if the bot may not access the messages and members of this chat."""

    @abstractmethod
    def is_delivered_to_bot(self, message: Message) -> bool: ...

    @abstractmethod
    def get_member(self, user: Json) -> Json:
        """Return the ChatMember object of user."""

    def get_full_info(self) -> Json:
        """Return the ChatFullInfo object."""
        return self.to_json() | {
            "accent_color_id": self.id % 7,
            "max_reaction_count": 11,
            "accepted_gift_types": dict.fromkeys(GIFT_TYPES, False),
        }

    def check_known(self) -> None:
        """Raise ApiError if the bot may not name this chat in getChat or in a setting."""
        self.check_access()

    def check_send(self, topic: int | None) -> None:
        if topic and not self.find_topic_root(topic):
            raise bad_request("message thread not found")

    def check_edit(self) -> None:
        return

    def can_bot_delete(self, message: Message) -> bool:
        return True

    def find_topic_root(self, topic: int | None) -> Message | None:
        """Return the service message that created topic."""
        return None

    @property
    def messages(self) -> list[Message]:
        """The undeleted messages, oldest first, without service messages."""
        return list(self._messages.values())

    @property
    def last(self) -> Message | None:
        return next(reversed(self._messages.values()), None)

    def find_message(self, message_id: int) -> Message | None:
        return self._messages.get(message_id)

    def add(self, message: Message) -> Message:
        self._messages[message.id] = message
        self.notify_listeners("new", message)
        return message

    def remove_message(self, message: Message) -> None:
        del self._messages[message.id]
        self.notify_listeners("deleted", message)

    def notify_listeners(self, change: Change, message: Message) -> None:
        super().notify_listeners(change, message)
        self.state.notify_listeners(change, message)

    def post_message(
        self, sender: Json, text: str, entities: Iterable[Json] = (), **fields: Any
    ) -> Message:
        """Add a message from a sender other than the bot. fields are passed to Message."""
        text, all_entities = parse_plain(text, entities)
        message = Message(self, sender, text, all_entities, html.escape(text), **fields)
        self.emit_message_update("message", message)
        return self.add(message)

    def emit_message_update(self, update_type: str, message: Message) -> None:
        if self.is_delivered_to_bot(message):
            message.update = self.state.updates.emit(update_type, message.to_json(), self)

    def emit_member_update(self, update_type: str, actor: Json, old: Json, new: Json) -> None:
        change = {"chat": self.to_json(), "from": actor, "date": int(time.time())}
        change |= {"old_chat_member": old, "new_chat_member": new}
        self.state.updates.emit(update_type, change, self)


class PrivateChat(Chat):
    def __init__(self, user: User) -> None:
        super().__init__(user.state, user.id, "private")
        self.user = user
        self.opened = False
        self.blocked = False

    @property
    def is_writable(self) -> bool:
        return self.opened and not self.blocked

    def to_json(self) -> Json:
        return {"id": self.id, **self.user.get_name_fields(), "type": self.type}

    def check_access(self) -> None:
        if self.user.deactivated:
            raise forbidden("user is deactivated")
        if self.blocked:
            raise forbidden("bot was blocked by the user")
        if not self.opened:
            raise forbidden("bot can't initiate conversation with a user")

    def check_known(self) -> None:
        if not self.opened:
            raise bad_request("chat not found")

    def is_delivered_to_bot(self, message: Message) -> bool:
        return True

    def get_member(self, user: Json) -> Json:
        if self.blocked and user is self.state.bot:
            return {"user": user, "status": "kicked", "until_date": 0}
        is_member = user is self.state.bot or user["id"] == self.id
        return {"user": user, "status": "member" if is_member else "left"}

    def post_message(
        self, sender: Json, text: str, entities: Iterable[Json] = (), **fields: Any
    ) -> Message:
        self.start_bot()
        return super().post_message(sender, text, entities, **fields)

    def start_bot(self) -> None:
        """Allow the bot to send messages to this chat."""
        self.set_blocked(False)
        self.opened = True

    def set_blocked(self, blocked: bool, *, notify: bool = True) -> None:
        old = self.get_member(self.state.bot)
        self.blocked = blocked
        if (new := self.get_member(self.state.bot)) != old and notify:
            self.emit_member_update("my_chat_member", self.user.to_json(), old, new)

    def clear(self) -> None:
        """Delete all messages. The bot gets no update, and may still send."""
        for message in self.messages:
            self.remove_message(message)
