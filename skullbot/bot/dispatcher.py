"""The entry point for updates: parses each one, limits repeats, and orders those of a chat."""

import asyncio
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import msgspec
import structlog
from telegram import Message, Update

from skullbot import metrics
from skullbot.bot import parsing
from skullbot.bot.application import BotApplication
from skullbot.bot.handlers.callback_queries.request import CallbackQuery
from skullbot.bot.handlers.commands import COMMANDS
from skullbot.bot.rendering.callback_data import CallbackAction
from skullbot.bot.throttle import RequestThrottle
from skullbot.table.errors import ErrorCode, RejectedError

# Edited messages are omitted, so that an edited command does not run again.
ALLOWED_UPDATES = ["message", "callback_query", "my_chat_member", "chat_member"]
MAX_WAITING_COMMANDS = 100  # in one chat
MIN_REPEATS_PER_MINUTE = 30
MAX_MOVE_TRANSIT_SECONDS = 5  # a move that arrives this late cannot delay a timeout any further

_MOVE_PREFIX = f"{CallbackAction.MOVE}:"
_ACTIONS = frozenset(CallbackAction)

log = structlog.get_logger()


class _ChatQueue:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.last_command: object = None
        self.size = 0


class UpdateDispatcher:
    def __init__(
        self, application: BotApplication, private_per_minute: int, get_time: Callable[[], float]
    ) -> None:
        """A sender may repeat a command half as often as `private_per_minute` allows replies."""
        max_repeats = max(MIN_REPEATS_PER_MINUTE, private_per_minute // 2)
        self._application = application
        self._get_time = get_time
        self._command_throttle = RequestThrottle(max_repeats, get_time)
        self._tap_throttle = RequestThrottle(2 * max_repeats, get_time)
        self._queues: WeakValueDictionary[int, _ChatQueue] = WeakValueDictionary()
        self._pending_moves: dict[int, tuple[str, float]] = {}  # callback data, time of arrival

    def has_pending_move(self, table_id: str, deadline: float) -> bool:
        """Return whether a move that may have been sent before `deadline` is not yet saved."""
        return any(
            data.startswith(_MOVE_PREFIX + table_id)
            and arrived_at < deadline + MAX_MOVE_TRANSIT_SECONDS
            for data, arrived_at in self._pending_moves.values()
        )

    async def dispatch(self, update: dict[str, Any]) -> None:
        """Return when `update` may be acknowledged: it is saved, rejected or unprocessable."""
        try:
            bot = self._application.bot
            if "callback_query" in update:
                # A small struct costs 2 µs to build, and an `Update` 100 µs.
                await self._process_tap(msgspec.convert(update["callback_query"], CallbackQuery))
            elif "message" in update:
                if (parsed := parsing.parse_message(update, bot)) and parsed.message:
                    await self._process_message(parsed, parsed.message)
                if group_message := parsing.parse_group_message(update["message"]):
                    await self._application.process_update(group_message)
            elif "my_chat_member" in update or "chat_member" in update:
                change = parsing.parse_membership_change(update, bot.id)
                await self._process_in_order(change, self._get_queue(change.chat.id))
        except Exception:
            metrics.FAULTS.inc()
            log.exception("an update could not be handled", update=update.get("update_id"))

    async def _process_tap(self, query: CallbackQuery) -> None:
        if query.data.startswith(_MOVE_PREFIX):  # a repeated move is rejected, and stores nothing
            self._pending_moves[id(query)] = query.data, self._get_time()
            try:
                await self._application.process_update(query)
            finally:
                del self._pending_moves[id(query)]
            return
        action = query.data.partition(":")[0]
        if self._tap_throttle.count_request((query.user.id, action if action in _ACTIONS else "")):
            await self._reject_excess(query)
        else:
            await self._application.process_update(query)

    async def _process_message(self, update: Update, message: Message) -> None:
        queue, sender = self._get_queue(message.chat.id), message.sender_chat or message.from_user
        if not message.text or not sender:
            await self._process_in_order(update, queue)
            return
        first_word = message.text[1 : message.entities[0].length] if message.entities else ""
        name, _, addressee = first_word.lower().partition("@")
        is_for_other_bot = addressee not in ("", self._application.bot.username.lower())
        is_ambiguous = name not in COMMANDS and not addressee
        if message.chat.id < 0 and (is_for_other_bot or is_ambiguous):
            return
        command = (sender.id, parsing.get_location(message).address, message.text)
        if command == queue.last_command and queue.lock.locked():
            return  # merged with an identical command that is still waiting
        key = (sender.id, name if name in COMMANDS else "")
        excess_count = self._command_throttle.count_request(key)
        if not excess_count and queue.size < MAX_WAITING_COMMANDS:
            await self._process_in_order(update, queue, command)
        elif excess_count <= 1:  # the sender is told once
            await self._reject_excess(update)

    async def _process_in_order(
        self, update: object, queue: _ChatQueue, command: object = None
    ) -> None:
        queue.last_command = command
        queue.size += 1
        try:
            async with queue.lock:
                await self._application.process_update(update)
        finally:
            queue.size -= 1

    async def _reject_excess(self, update: object) -> None:
        await self._application.process_error(update, RejectedError(ErrorCode.TOO_MANY_REQUESTS))

    def _get_queue(self, chat_id: int) -> _ChatQueue:
        return self._queues.setdefault(chat_id, _ChatQueue())
