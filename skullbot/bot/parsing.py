"""Reduces an update to the fields that the bot uses, with a default for each absent one.

python-telegram-bot raises if any object in an update lacks a required field, and real updates do.
"""

from time import time
from typing import Any

from msgspec import Struct, convert, field
from telegram import Bot, Message, Update

from skullbot.bot.addresses import MessageLocation
from skullbot.table.values import ChatAddress

MAX_COMMAND_AGE_SECONDS = 600
ANONYMOUS_USER_ID = 1087968824  # Telegram's placeholder for a sender that is a chat

type Json = dict[str, Any]

# Any other message without text is a service message, whatever types Telegram adds.
_MEDIA_FIELDS = frozenset(
    {
        "animation", "audio", "checklist", "contact", "dice", "document", "game", "location",
        "paid_media", "photo", "poll", "sticker", "story", "venue", "video", "video_note", "voice",
    }
)  # fmt: skip
_MEDIA_PLACEHOLDER = "\ufffc"
_COPIED_FIELDS = ("migrate_to_chat_id", "migrate_from_chat_id", "new_chat_title")
_MARKER_FIELDS = ("forum_topic_closed", "forum_topic_reopened", "write_access_allowed")


class User(Struct):
    id: int
    first_name: str = ""
    language_code: str | None = None


class _Chat(Struct):
    id: int
    type: str = ""


class _Member(Struct):
    user: User | None = None
    status: str = ""
    is_member: bool = True
    can_send_messages: bool = True

    @property
    def has_left(self) -> bool:
        return self.status in ("left", "kicked") or not self.is_member


class MembershipChange(Struct):
    """The fields of Telegram's `ChatMemberUpdated` that the bot uses."""

    chat: _Chat
    new_chat_member: _Member = field(default_factory=_Member)
    old_chat_member: _Member = field(default_factory=_Member)
    actor: User | None = field(default=None, name="from")


class GroupMessage(Struct):
    """The position of any message in a group, without its content."""

    chat: ChatAddress
    message_id: int
    is_ordinary: bool  # a bot in privacy mode would not have received it


def parse_group_message(message: Json) -> GroupMessage | None:
    if message["chat"]["id"] > 0 or is_stale(message):
        return None
    text = message.get("text", "")
    is_addressed = "/" in text or "@" in text or "reply_to_message" in message
    address = convert(message, MessageLocation).address
    return GroupMessage(address, message.get("message_id", 0), bool(text) and not is_addressed)


def parse_membership_change(update: Json, bot_id: int) -> MembershipChange:
    change = convert(update.get("my_chat_member") or update["chat_member"], MembershipChange)
    if "my_chat_member" in update:
        change.new_chat_member.user = User(bot_id)
    return change


def parse_message(update: Json, bot: Bot) -> Update | None:
    """Return None for a message that needs no handling: conversation, or a stale request."""
    message = update["message"]
    text = message.get("text") or ("" if _MEDIA_FIELDS.isdisjoint(message) else _MEDIA_PLACEHOLDER)
    chat_id, entities = message["chat"]["id"], _get_command_entities(message)
    if text and (is_stale(message) or (chat_id < 0 and not entities)):
        return None
    sender = message.get("from") or {"id": chat_id if chat_id > 0 else ANONYMOUS_USER_ID}
    reduced = {
        "message_id": message.get("message_id", 0),
        "date": message.get("date", 0),
        "chat": {"id": chat_id, "type": "private" if chat_id > 0 else "supergroup"},
        "from": _reduce_user(sender),
        "text": text or None,
        "entities": entities,
        "new_chat_members": [*map(_reduce_user, message.get("new_chat_members", ()))],
        **{name: message[name] for name in _COPIED_FIELDS if name in message},
        **{name: {} for name in _MARKER_FIELDS if name in message},
        "location_fields": convert(message, MessageLocation),
    }
    if "sender_chat" in message or ("from" not in message and chat_id < 0):
        reduced["sender_chat"] = {"id": message.get("sender_chat", {}).get("id", 0), "type": ""}
    if "left_chat_member" in message:
        reduced["left_chat_member"] = _reduce_user(message["left_chat_member"])
    return Update(update.get("update_id", 0), message=Message.de_json(reduced, bot))


def get_location(message: Message) -> MessageLocation:
    """`message` must come from `parse_message`."""
    location: MessageLocation = message.api_kwargs["location_fields"]
    return location


def is_stale(message: Json) -> bool:
    return "date" in message and time() - message["date"] > MAX_COMMAND_AGE_SECONDS


def _get_command_entities(message: Json) -> list[Json]:
    """Only an entity at the start of the sender's own text makes a command."""
    if "forward_origin" in message or "forward_date" in message or not message.get("text"):
        return []
    default_length = len(message["text"].partition(" ")[0])
    return [
        {"type": "bot_command", "offset": 0, "length": entity.get("length", default_length)}
        for entity in message.get("entities", ())
        if entity.get("type") == "bot_command" and not entity.get("offset")
    ]


def _reduce_user(user: Json) -> Json:
    return {
        "id": user.get("id", 0),
        "is_bot": user.get("is_bot", False),
        "first_name": user.get("first_name", ""),
        "language_code": user.get("language_code"),
    }
