"""What an error from a send or an edit means for the message and its chat."""

from enum import Enum, auto

from telegram.error import BadRequest, Forbidden, TelegramError


class Failure(Enum):
    NOT_MODIFIED = auto()  # the message already has this content
    MESSAGE_GONE = auto()  # it cannot be edited, so a new one is needed
    CHAT_BLOCKED = auto()  # the bot cannot write to the chat until somebody changes that
    TRANSIENT = auto()  # the call may have taken effect, and should be retried


# Telegram's HTTP 400 errors differ only in their description. The list of them is open.
_FAILURES_BY_DESCRIPTION = frozendict(
    {
        "message is not modified": Failure.NOT_MODIFIED,
        "message to edit not found": Failure.MESSAGE_GONE,
        "message not found": Failure.MESSAGE_GONE,
        "message can't be edited": Failure.MESSAGE_GONE,
        "message_id_invalid": Failure.MESSAGE_GONE,
        "msg_id_invalid": Failure.MESSAGE_GONE,
        "message_edit_time_expired": Failure.MESSAGE_GONE,
        "message_author_required": Failure.MESSAGE_GONE,
        "chat not found": Failure.CHAT_BLOCKED,
        "thread not found": Failure.CHAT_BLOCKED,
        "topic_deleted": Failure.CHAT_BLOCKED,
        "topic_closed": Failure.CHAT_BLOCKED,
        "peer_id_invalid": Failure.CHAT_BLOCKED,
        "not enough rights": Failure.CHAT_BLOCKED,
        "no write access": Failure.CHAT_BLOCKED,
        "chat_write_forbidden": Failure.CHAT_BLOCKED,
        "chat_send_plain_forbidden": Failure.CHAT_BLOCKED,
        "chat_restricted": Failure.CHAT_BLOCKED,
        "channel_private": Failure.CHAT_BLOCKED,
        "chat_admin_required": Failure.CHAT_BLOCKED,
        "user_banned_in_channel": Failure.CHAT_BLOCKED,
    }
)


def classify_error(error: TelegramError) -> Failure:
    if isinstance(error, Forbidden):
        return Failure.CHAT_BLOCKED
    if isinstance(error, BadRequest):
        description = error.message.lower()
        for fragment, failure in _FAILURES_BY_DESCRIPTION.items():
            if fragment in description:
                return failure
    return Failure.TRANSIENT
