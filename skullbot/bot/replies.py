"""One-off messages: replies to commands, and edits of menus. A crash may lose them."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

import structlog
from telegram.error import TelegramError

from skullbot.bot.client import TelegramClient
from skullbot.bot.rate_limiter import MessageCategory, RateLimiter
from skullbot.bot.rendering.screen import Screen
from skullbot.bot.retries import call_with_retry
from skullbot.errors import StoreUnavailableError
from skullbot.store.rate_limits import RateLimitRepository, Reservation
from skullbot.table.values import ChatAddress
from skullbot.tasks import BackgroundTasks

DEDUPLICATION_SECONDS = 15  # a group gets the same reply at most once in this time
GREETING_DEDUPLICATION_SECONDS = 300
REDIRECT_SECONDS = 15  # a reply that would wait longer in a group goes to the private chat
MAX_WAIT_SECONDS = 130  # two of the rate limiter's windows
MAX_QUEUE_SIZE = 100
MAX_QUEUE_COUNT = 5000
MAX_RESERVATIONS = 8  # at once, so that a prompt never waits behind more replies than these
MAX_MERGED_LENGTH = 4000
MAX_ENTITY_LENGTH = 45  # a command with the bot's name; also keeps the entities under 100
# The pacing while Redis, and so the rate limiter, is unavailable.
FALLBACK_GROUP_SECONDS, FALLBACK_PRIVATE_SECONDS, FALLBACK_TOTAL_SECONDS = 3, 1, 0.1

_GREETING_KEY = "greeting"

log = structlog.get_logger()


class _Reply(NamedTuple):
    screen: Screen
    reply_to_id: int | None = None
    fallback_user_id: int | None = None


class ReplySender:
    def __init__(
        self,
        client: TelegramClient,
        limiter: RateLimiter,
        rate_limits: RateLimitRepository,
        tasks: BackgroundTasks,
        get_time: Callable[[], float],
    ) -> None:
        self._client = client
        self._limiter = limiter
        self._rate_limits = rate_limits
        self._tasks = tasks
        self._get_time = get_time
        self._queues: dict[tuple[ChatAddress, MessageCategory], list[_Reply]] = {}
        self._pending_menus: dict[tuple[int, int], Screen] = {}  # by chat id and message id
        self._reservations = asyncio.Semaphore(MAX_RESERVATIONS)
        self._fallback_lock = asyncio.Lock()

    def send_reply(
        self,
        chat: ChatAddress,
        screen: Screen,
        reply_to_id: int | None = None,
        fallback_user_id: int | None = None,
    ) -> None:
        """Replies that wait for the same chat merge into one message.

        A duplicate, or a reply that a group has no capacity for, goes to `fallback_user_id`.
        """
        reply = _Reply(screen, reply_to_id, fallback_user_id)
        self._tasks.start(self._enqueue_if_new(chat, reply, MessageCategory.REPLY))

    def send_question(
        self, chat: ChatAddress, screen: Screen, reply_to_id: int, fallback_user_id: int | None
    ) -> None:
        """Like `send_reply`, but never a duplicate: its answer has replaced the previous one."""
        self._enqueue(chat, _Reply(screen, reply_to_id, fallback_user_id), MessageCategory.REPLY)

    def send_menu(self, chat: ChatAddress, screen: Screen, reply_to_id: int | None) -> None:
        """A menu works only in the chat that requested it."""
        reply = _Reply(screen, reply_to_id)
        self._tasks.start(self._enqueue_if_new(chat, reply, MessageCategory.MENU))

    async def send_greeting(self, chat: ChatAddress, screen: Screen) -> None:
        """Adding the bot to a group causes up to three updates, and only the first one greets."""
        if await self._mark_sent(chat.chat_id, _GREETING_KEY, GREETING_DEDUPLICATION_SECONDS):
            self._enqueue(chat, _Reply(screen), MessageCategory.REPLY)

    async def reset_greeting(self, chat_id: int) -> None:
        await self._rate_limits.unmark_reply_sent(chat_id, _GREETING_KEY)

    def edit_menu(self, chat_id: int, message_id: int, screen: Screen) -> None:
        """Edits that are waiting merge into the latest."""
        is_pending = (chat_id, message_id) in self._pending_menus
        if is_pending or len(self._pending_menus) < MAX_QUEUE_COUNT:
            self._pending_menus[chat_id, message_id] = screen
            if not is_pending:
                self._tasks.start(self._flush_menu(chat_id, message_id))

    async def _enqueue_if_new(
        self, chat: ChatAddress, reply: _Reply, category: MessageCategory
    ) -> None:
        if chat.is_private or await self._is_new(chat, reply.screen):
            self._enqueue(chat, reply, category)
        else:
            await self._redirect([reply])

    async def _redirect(self, replies: list[_Reply]) -> None:
        for screen, _, user_id in replies:
            if user_id and await self._is_new(ChatAddress(user_id), screen):
                self._enqueue(ChatAddress(user_id), _Reply(screen), MessageCategory.REPLY)

    async def _is_new(self, chat: ChatAddress, screen: Screen) -> bool:
        key = f"{chat.topic_id or chat.thread_root_id or 0}.{screen.digest}"
        return await self._mark_sent(chat.chat_id, key, DEDUPLICATION_SECONDS)

    async def _mark_sent(self, chat_id: int, key: str, seconds: int) -> bool:
        try:
            return await self._rate_limits.mark_reply_sent(chat_id, key, seconds)
        except StoreUnavailableError:
            return True

    def _enqueue(self, chat: ChatAddress, reply: _Reply, category: MessageCategory) -> None:
        if chat.is_private:
            reply, category = _Reply(reply.screen), MessageCategory.PROMPT
        queue = self._queues.get((chat, category))
        if queue is None and len(self._queues) < MAX_QUEUE_COUNT:
            self._queues[chat, category] = [reply]
            self._tasks.start(self._flush_queue(chat, category))
        elif queue is None or len(queue) >= MAX_QUEUE_SIZE:
            log.warning("a reply was dropped, because too many are waiting")
        elif all(waiting.screen != reply.screen for waiting in queue):
            queue.append(reply)

    async def _flush_queue(self, chat: ChatAddress, category: MessageCategory) -> None:
        try:
            while queue := self._queues[chat, category]:
                await self._send_batch(chat, category, queue)
        finally:
            del self._queues[chat, category]

    async def _send_batch(
        self, chat: ChatAddress, category: MessageCategory, queue: list[_Reply]
    ) -> None:
        batch: list[_Reply] = []

        async def send_merged() -> None:
            if not batch:  # taken once there is capacity, so that it includes later replies
                batch.extend(_take_batch(queue))
            text = "\n\n".join([reply.screen.text for reply in batch])
            screen = Screen(text, batch[0].screen.keyboard)
            await self._client.send_message(chat, screen, True, batch[0].reply_to_id)

        async def redirect_waiting() -> bool:
            redirected = [reply for reply in queue if reply.fallback_user_id]
            queue[:] = [reply for reply in queue if not reply.fallback_user_id]
            await self._redirect(redirected)
            return bool(queue or batch)

        if not await self._call_in_slot(chat.chat_id, category, send_merged, redirect_waiting):
            if not batch:
                batch, queue[:] = queue[:], []
            await self._redirect(batch)

    async def _flush_menu(self, chat_id: int, message_id: int) -> None:
        category = MessageCategory.PROMPT if chat_id > 0 else MessageCategory.MENU
        sent_screen = None

        async def edit_to_latest() -> None:
            nonlocal sent_screen
            sent_screen = self._pending_menus[chat_id, message_id]
            await self._client.edit_message(chat_id, message_id, sent_screen)

        try:
            while sent_screen is not self._pending_menus[chat_id, message_id]:
                if not await self._call_in_slot(chat_id, category, edit_to_latest):
                    break
        finally:
            del self._pending_menus[chat_id, message_id]

    async def _call_in_slot(
        self,
        chat_id: int,
        category: MessageCategory,
        call: Callable[[], Awaitable[object]],
        on_long_wait: Callable[[], Awaitable[bool]] | None = None,
    ) -> bool:
        """Make `call` within the rate limits, with retries. Return whether it succeeded.

        `on_long_wait` returns whether `call` is still needed.
        """

        async def attempt_call() -> bool:
            started_at = self._get_time()
            while not (slot := await self._acquire_slot(chat_id, category)).is_granted:
                wait_seconds = slot.time - started_at
                if on_long_wait and wait_seconds > REDIRECT_SECONDS and not await on_long_wait():
                    return False
                if wait_seconds > MAX_WAIT_SECONDS:
                    log.info("a reply was dropped, because its chat has no capacity")
                    return False
                await asyncio.sleep(slot.time - self._get_time())
            await call()
            return True

        with suppress(TelegramError):
            return await call_with_retry(attempt_call)
        return False

    async def _acquire_slot(self, chat_id: int, category: MessageCategory) -> Reservation:
        with suppress(StoreUnavailableError):
            async with self._reservations:
                return await self._limiter.acquire_slot(chat_id, category)
        await asyncio.sleep(FALLBACK_PRIVATE_SECONDS if chat_id > 0 else FALLBACK_GROUP_SECONDS)
        async with self._fallback_lock:
            await asyncio.sleep(FALLBACK_TOTAL_SECONDS)
        return Reservation(True, self._get_time())


def _take_batch(queue: list[_Reply]) -> list[_Reply]:
    """Remove and return the first replies that fit one message. One with buttons stays alone."""
    count = length = 0
    for screen, *_ in queue:
        # Every tag and every command has one slash.
        length += len(screen.text) + 2 + MAX_ENTITY_LENGTH * screen.text.count("/")
        if count and (screen.keyboard or queue[0].screen.keyboard or length > MAX_MERGED_LENGTH):
            break
        count += 1
    batch, queue[:] = queue[:count], queue[count:]
    return batch
