"""Links into Telegram."""

from functools import lru_cache

from telegram.helpers import create_deep_linked_url

from skullbot.table.values import ChatAddress

_SUPERGROUP_ID_OFFSET = 10**12


@lru_cache(maxsize=1024)
def create_private_link(bot_username: str, start_argument: str) -> str:
    """The link opens the private chat. It grants nothing: each user gets only their own panel."""
    return create_deep_linked_url(bot_username, start_argument)


def create_message_link(chat: ChatAddress, message_id: int) -> str | None:
    """Only a supergroup has links to its messages."""
    if chat.chat_id > -_SUPERGROUP_ID_OFFSET:
        return None
    topic = f"{chat.topic_id}/" if chat.topic_id else ""
    return f"https://t.me/c/{-chat.chat_id - _SUPERGROUP_ID_OFFSET}/{topic}{message_id}"
