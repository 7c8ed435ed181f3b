"""Determines the address of a received message, which is also that of its reply."""

from msgspec import Struct

from skullbot.table.names import MAX_TITLE_LENGTH, sanitize_name
from skullbot.table.values import ChatAddress


class Chat(Struct):
    id: int
    title: str = ""


class _Topic(Struct):
    name: str = ""


class _RepliedMessage(Struct):
    message_id: int = 0
    is_automatic_forward: bool = False
    forum_topic_created: _Topic | None = None


class MessageLocation(Struct):
    """The fields of Telegram's `Message` that identify its chat, topic and thread."""

    chat: Chat
    message_id: int = 0
    message_thread_id: int | None = None
    is_topic_message: bool = False
    reply_to_message: _RepliedMessage | None = None

    @property
    def address(self) -> ChatAddress:
        chat_id, thread_id, parent = self.chat.id, self.message_thread_id, self.reply_to_message
        if chat_id > 0 or thread_id is None:
            return ChatAddress(chat_id)
        if self.is_topic_message:
            return ChatAddress(chat_id, thread_id)
        # Every reply has a thread id. If the root is not included, it may be a channel post.
        if parent and parent.message_id == thread_id and not parent.is_automatic_forward:
            return ChatAddress(chat_id)
        return ChatAddress(chat_id, thread_root_id=thread_id)

    @property
    def chat_title(self) -> str:
        return sanitize_name(self.chat.title, MAX_TITLE_LENGTH)

    @property
    def topic_name(self) -> str:
        """Telegram provides it only as `reply_to_message`, and only if this is not a real reply."""
        topic = self.reply_to_message.forum_topic_created if self.reply_to_message else None
        return sanitize_name(topic.name, MAX_TITLE_LENGTH) if topic and topic.name else ""
