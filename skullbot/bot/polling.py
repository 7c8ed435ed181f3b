"""Long polling that acknowledges an update only after it is handled.

python-telegram-bot's `Updater` acknowledges first, so a crash would lose moves.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Any

import structlog
from telegram import Bot
from telegram.error import Conflict, RetryAfter, TelegramError

from skullbot.bot.api_errors import TOKEN_REVOKED_MESSAGE, TokenRejectedError
from skullbot.bot.dispatcher import ALLOWED_UPDATES, UpdateDispatcher
from skullbot.bot.retries import get_retry_delay
from skullbot.bot.transport import call_method
from skullbot.errors import StoreUnavailableError
from skullbot.store.inbox import InboxRepository
from skullbot.tasks import BackgroundTasks

LONG_POLL_SECONDS = 3  # short, because a dead connection is detected only when a poll is overdue
OVERDUE_SECONDS = LONG_POLL_SECONDS + 0.5
SHORT_POLL_OVERDUE_SECONDS = 1
MAX_BATCH_SIZE = 100  # Telegram returns no update beyond this many unacknowledged ones
MAX_DEFERRED_UPDATES = 2000
OWN_CONFLICT_SECONDS = 10  # an interrupted poll that arrives late terminates the current one
BATCH_TIMEOUT_SECONDS = 0.2  # then polling continues while slow updates are handled
MAX_BACKOFF_SECONDS = 3
LOG_INTERVAL_SECONDS = 60

log = structlog.get_logger()


class Poller:
    """The `InputSource` of the chat front end in polling mode."""

    def __init__(
        self,
        bot: Bot,
        dispatcher: UpdateDispatcher,
        inbox: InboxRepository,
        tasks: BackgroundTasks,
        get_time: Callable[[], float],
    ) -> None:
        self._bot = bot
        self._dispatcher = dispatcher
        self._inbox = inbox
        self._tasks = tasks
        self._get_time = get_time
        self._unacknowledged: dict[int, asyncio.Task[None]] = {}  # by update id
        self._deferred_ids: set[int] = set()  # in the inbox, and still being handled
        self._next_log_times: dict[str, float] = {}  # by message
        self._overdue_at = monotonic()
        self._last_offset: int | None = None
        self._long_poll: asyncio.Timeout | None = None
        self._interrupted_at = -inf
        self._received_through = -inf  # every update sent before this time has been dispatched
        self._required_through = -inf

    @property
    def failure_seconds(self) -> float:
        """For how long polls have failed, been overdue, or been unable to advance."""
        return max(0, monotonic() - self._overdue_at)

    def check_input(self, table_id: str, deadline: float) -> bool:
        """Only a poll that started after `deadline` proves that no earlier update is waiting."""
        if self._received_through >= deadline:
            return not self._dispatcher.has_pending_move(table_id, deadline)
        self._required_through = max(self._required_through, deadline)
        if self._long_poll:
            self._long_poll.reschedule(0)
            self._long_poll, self._interrupted_at = None, monotonic()
            self._overdue_at = min(self._overdue_at, monotonic() + SHORT_POLL_OVERDUE_SECONDS)
        return False

    async def run(self) -> None:
        await self._resume_deferred_updates()
        failure_count = 0
        while True:
            try:
                await self._poll()
                failure_count = 0
            except TelegramError as error:
                failure_count += 1
                self._overdue_at = min(self._overdue_at, monotonic())
                self._log_failure(error, failure_count)
                delay = get_retry_delay(error, failure_count)
                is_mandatory = isinstance(error, RetryAfter)
                await asyncio.sleep(delay if is_mandatory else min(delay, MAX_BACKOFF_SECONDS))

    async def acknowledge_updates(self) -> None:
        """Call before shutdown, so that the next start does not receive handled updates."""
        if self._unacknowledged:
            with suppress(TelegramError, TimeoutError):
                await asyncio.wait_for(self._get_updates(self._get_offset(), 0), timeout=0.5)

    async def _poll(self) -> None:
        offset, started_at = self._get_offset(), self._get_time()
        is_retry, is_check = (
            bool(self.failure_seconds),
            self._received_through < self._required_through,
        )
        sent_offset = self._avoid_repeated_offset(offset)
        if is_retry or is_check or offset in self._unacknowledged:
            updates = await self._get_updates(sent_offset, 0)
        elif (updates := await self._get_updates_until_interrupted(sent_offset)) is None:
            return

        # No acknowledged id is kept: after an idle week, ids restart at a random value.
        tasks = {key: task for key, task in self._unacknowledged.items() if key >= sent_offset}
        self._unacknowledged = tasks
        new_updates = [update for update in updates if update["update_id"] not in tasks]
        for update in new_updates:
            tasks[update["update_id"]] = self._tasks.start(self._dispatcher.dispatch(update))
        is_full = len(updates) >= MAX_BATCH_SIZE
        if new_updates or not is_full:
            self._overdue_at = monotonic() + OVERDUE_SECONDS
        if tasks:
            await asyncio.wait(tasks.values(), timeout=BATCH_TIMEOUT_SECONDS)
        if is_full:
            await self._defer_slow_updates(updates)
        elif not (is_retry and len(updates) == 1):  # to Telegram, a retry may repeat an offset
            self._received_through = started_at

    async def _get_updates_until_interrupted(self, offset: int) -> Any:
        """Return None if `check_input` interrupts the long poll."""
        try:
            async with asyncio.timeout(None) as self._long_poll:
                return await self._get_updates(offset, LONG_POLL_SECONDS)
        except TimeoutError:
            return None
        finally:
            self._long_poll = None

    async def _defer_slow_updates(self, updates: list[dict[str, Any]]) -> None:
        """Save the unhandled `updates`, so that they can be acknowledged and later ones fetched."""
        slow_updates = [update for update in updates if self._is_blocking(update["update_id"])]
        if slow_updates and len(self._deferred_ids) < MAX_DEFERRED_UPDATES:
            with suppress(StoreUnavailableError):
                await self._inbox.add_updates(slow_updates)
                for update in slow_updates:
                    self._track_deferred(
                        update["update_id"], self._unacknowledged[update["update_id"]]
                    )

    async def _resume_deferred_updates(self) -> None:
        with suppress(StoreUnavailableError):
            for update in await self._inbox.load_updates():
                task = self._tasks.start(self._dispatcher.dispatch(update))
                self._track_deferred(update["update_id"], task)

    def _track_deferred(self, update_id: int, task: asyncio.Task[None]) -> None:
        async def remove_when_handled() -> None:
            await task
            self._deferred_ids.discard(update_id)
            with suppress(StoreUnavailableError):
                await self._inbox.remove_update(update_id)

        self._deferred_ids.add(update_id)
        self._tasks.start(remove_when_handled())

    def _is_blocking(self, update_id: int) -> bool:
        task = self._unacknowledged[update_id]
        return (not task.done() or task.cancelled()) and update_id not in self._deferred_ids

    def _get_offset(self) -> int:
        """Polling with an offset acknowledges every update before it."""
        update_ids = self._unacknowledged.keys()
        return min(filter(self._is_blocking, update_ids), default=max(update_ids, default=-1) + 1)

    def _avoid_repeated_offset(self, offset: int) -> int:
        """Telegram answers a repeated offset with one update only, or after a delay of 3 s.

        The offsets 0 and 1 acknowledge nothing, and return the oldest unacknowledged updates.
        """
        if offset == self._last_offset:
            offset = 0 if offset else 1
        self._last_offset = offset
        return offset

    async def _get_updates(self, offset: int, timeout: int) -> Any:
        parameters = {"offset": offset, "timeout": timeout, "allowed_updates": ALLOWED_UPDATES}
        return await call_method(self._bot, "getUpdates", parameters)

    def _log_failure(self, error: TelegramError, failure_count: int) -> None:
        if isinstance(error, Conflict):
            if failure_count == 1 and monotonic() < self._interrupted_at + OWN_CONFLICT_SECONDS:
                return
            activity = "has set a webhook" if "webhook" in error.message else "is polling"
            message = (
                f"Another process {activity} with this token. Stop one of the two, "
                "or set SKULLBOT_WEBHOOK_URL on both to run several workers."
            )
        elif isinstance(error, TokenRejectedError):
            message = TOKEN_REVOKED_MESSAGE
        elif failure_count >= 3:
            message = "Telegram cannot be reached. Turn timers are stopped until it is back."
        else:
            return
        if monotonic() >= self._next_log_times.get(message, 0):
            self._next_log_times[message] = monotonic() + LOG_INTERVAL_SECONDS
            log.error(message, error=error.message)
