"""Turns an error response of the Bot API into one of python-telegram-bot's exceptions."""

from http import HTTPStatus

import msgspec
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    EndPointNotFound,
    Forbidden,
    NetworkError,
    RetryAfter,
    TelegramError,
)

TOKEN_REVOKED_MESSAGE = "Telegram no longer accepts the token. Set SKULLBOT_TOKEN to the new one."


class TokenRejectedError(TelegramError):
    """HTTP 401. python-telegram-bot's own errors do not distinguish it from an unknown method."""


class NoResponseError(NetworkError):
    """The request may have been sent, so the call may have taken effect."""


class _ErrorParameters(msgspec.Struct, frozen=True):
    migrate_to_chat_id: int = 0
    retry_after: int = 0


class _ErrorResponse(msgspec.Struct):
    error_code: int
    description: str
    parameters: _ErrorParameters = _ErrorParameters()


_ERROR_TYPES: frozendict[int, type[TelegramError]] = frozendict(
    {
        HTTPStatus.BAD_REQUEST: BadRequest,
        HTTPStatus.UNAUTHORIZED: TokenRejectedError,
        HTTPStatus.FORBIDDEN: Forbidden,
        HTTPStatus.NOT_FOUND: EndPointNotFound,
        HTTPStatus.CONFLICT: Conflict,
    }
)


def parse_error(status: int, body: bytes) -> TelegramError:
    try:
        response = msgspec.json.decode(body, type=_ErrorResponse)
    except ValueError:  # from a gateway: even its 403 says nothing about a chat
        return NetworkError(f"HTTP {status}, not from a Bot API server")
    if chat_id := response.parameters.migrate_to_chat_id:
        return ChatMigrated(chat_id)
    if seconds := response.parameters.retry_after:
        return RetryAfter(seconds)
    return _ERROR_TYPES.get(response.error_code, NetworkError)(response.description)
