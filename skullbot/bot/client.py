"""The frequent Bot API calls: sends, edits, deletions and answers to taps."""

import re
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Any

import structlog
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, NetworkError, RetryAfter, TelegramError

from skullbot import metrics
from skullbot.bot.api_errors import TOKEN_REVOKED_MESSAGE, TokenRejectedError
from skullbot.bot.delivery_errors import Failure, classify_error
from skullbot.bot.rendering.screen import Screen, Toast
from skullbot.bot.retries import call_with_retry, get_retry_delay
from skullbot.bot.transport import parse_result, post_method
from skullbot.errors import StoreUnavailableError
from skullbot.store.rate_limits import RateLimitRepository
from skullbot.table.values import ChatAddress
from skullbot.tasks import BackgroundTasks

MAX_BEST_EFFORT_ATTEMPTS = 4
FAILURE_MEMORY_SECONDS = 30  # longer than the delay between two attempts to send a prompt

# The slash comes first for speed. Names never match: `escape_html` separates their slashes.
_BARE_COMMAND = re.compile(r"/(?<![\w/<:;]/)(?<!<code>/)[a-z]{2,}+(?![\w@/])", re.ASCII)

log = structlog.get_logger()


class TelegramClient:
    """Sends and edits raise python-telegram-bot's errors, and are not retried here."""

    def __init__(
        self,
        bot: Bot,
        rate_limits: RateLimitRepository,
        tasks: BackgroundTasks,
        get_time: Callable[[], float],
    ) -> None:
        self._bot = bot
        self._rate_limits = rate_limits
        self._tasks = tasks
        self._get_time = get_time
        self._failing_since = inf
        self._last_failure_at = -inf

    @property
    def failure_seconds(self) -> float:
        """For how long every send and edit has failed for a reason that is not about its chat."""
        is_recent = monotonic() - self._last_failure_at < FAILURE_MEMORY_SECONDS
        return max(0, self._last_failure_at - self._failing_since) if is_recent else 0

    async def send_message(
        self, chat: ChatAddress, screen: Screen, is_silent: bool, reply_to_id: int | None = None
    ) -> int:
        """Return the id of the new message."""
        parameters: dict[str, Any] = {
            "message_thread_id": chat.topic_id,
            "disable_notification": is_silent or None,
            "message_effect_id": screen.effect_id,
        }
        if reply_to_id := reply_to_id or chat.thread_root_id:
            reply = {"message_id": reply_to_id, "allow_sending_without_reply": True}
            parameters["reply_parameters"] = reply
        response = await self._post_screen("sendMessage", chat.chat_id, screen, parameters)
        return int(parse_result(response)["message_id"])

    async def edit_message(self, chat_id: int, message_id: int, screen: Screen) -> None:
        await self._post_screen("editMessageText", chat_id, screen, {"message_id": message_id})

    def delete_message(self, chat_id: int, message_id: int) -> None:
        """Delete in the background. If that fails, the message's buttons are stale but harmless."""
        parameters = {"chat_id": chat_id, "message_id": message_id}
        self._tasks.start(self._call_best_effort("deleteMessage", parameters))

    def answer_callback_query(self, query_id: str, toast: Toast, received_at: float) -> None:
        """Answer in the background. `received_at` is a `time.monotonic()` value."""
        parameters = {
            "callback_query_id": query_id,
            "text": toast.text or None,
            "show_alert": toast.is_alert or None,
            "url": toast.url,
        }

        async def send_answer() -> None:
            await self._call_best_effort("answerCallbackQuery", parameters)
            metrics.TAP_SECONDS.observe(monotonic() - received_at)

        self._tasks.start(send_answer())

    async def _call_best_effort(self, method: str, parameters: dict[str, Any]) -> None:
        with suppress(TelegramError):
            await call_with_retry(
                lambda: post_method(self._bot, method, parameters), MAX_BEST_EFFORT_ATTEMPTS
            )

    async def _post_screen(
        self, method: str, chat_id: int, screen: Screen, parameters: dict[str, Any]
    ) -> bytes:
        text = screen.text
        if chat_id < 0:  # in privacy mode, a bare command reaches only the bot that wrote last
            text = _BARE_COMMAND.sub(lambda match: f"{match[0]}@{self._bot.username}", text)
        parameters |= {"chat_id": chat_id, "text": text, "parse_mode": "HTML"}
        if screen.keyboard:
            parameters["reply_markup"] = {"inline_keyboard": screen.keyboard}
        try:
            response = await post_method(self._bot, method, parameters)
        except RetryAfter as error:
            seconds = get_retry_delay(error, 0)
            log.warning("Telegram asked for a pause in one chat", seconds=seconds)
            with suppress(StoreUnavailableError):
                await self._rate_limits.pause_chat(chat_id, seconds, self._get_time())
            raise
        except TelegramError as error:
            self._record_outcome(error)
            failure = classify_error(error)
            if failure is Failure.NOT_MODIFIED:
                return b""
            if failure is Failure.TRANSIENT:
                _log_failure(method, error)
            raise
        self._failing_since = inf
        return response

    def _record_outcome(self, error: TelegramError) -> None:
        if isinstance(error, NetworkError | TokenRejectedError) and not isinstance(
            error, BadRequest
        ):
            now = monotonic()
            if self._failing_since == inf or now - self._last_failure_at > FAILURE_MEMORY_SECONDS:
                self._failing_since = now
            self._last_failure_at = now
        else:
            self._failing_since = inf


def _log_failure(method: str, error: TelegramError) -> None:
    if isinstance(error, TokenRejectedError):
        log.error(TOKEN_REVOKED_MESSAGE)
    elif isinstance(error, BadRequest):
        metrics.FAULTS.inc()
        log.error("Telegram rejected a message", method=method, error=error.message)
    elif not isinstance(error, ChatMigrated):
        log.info("a call to Telegram failed", method=method, error=error.message)
