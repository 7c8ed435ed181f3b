"""Asks Telegram whether it can deliver updates to the webhook. Silence alone proves nothing."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic, time

import structlog
from telegram import Bot
from telegram.error import RetryAfter, TelegramError

from skullbot.bot.dispatcher import UpdateDispatcher
from skullbot.bot.retries import get_retry_delay
from skullbot.bot.transport import call_method
from skullbot.errors import StoreUnavailableError
from skullbot.store.heartbeats import HeartbeatRepository
from skullbot.tasks import wait_for_event

CHECK_INTERVAL_SECONDS = 5
RETRY_INTERVAL_SECONDS = 0.5
MIN_INTERVAL_SECONDS = 0.2
OVERDUE_SECONDS = 1  # for the response to a check
RECENT_ERROR_SECONDS = 150  # longer than Telegram's longest delay between two attempts
MAX_FLOW_GAP_SECONDS = 2
TRANSIT_SECONDS = 0.5  # by which an update may overtake another
PRESUMED_FAILURE_SECONDS = 600
LOG_AFTER_SECONDS = 30

log = structlog.get_logger()


class WebhookMonitor:
    """The `InputSource` of the chat front end in webhook mode."""

    def __init__(
        self,
        bot: Bot,
        dispatcher: UpdateDispatcher,
        heartbeats: HeartbeatRepository,
        get_time: Callable[[], float],
    ) -> None:
        self._bot = bot
        self._dispatcher = dispatcher
        self._heartbeats = heartbeats
        self._get_time = get_time
        self._requests: set[object] = set()  # being handled
        self._last_handled_at = 0.0
        self._received_through = -inf  # every update sent before this time has been dispatched
        self._undeliverable_at = -inf  # when updates were last seen waiting after an error
        self._failing_since = inf
        self._wakeup = asyncio.Event()

    @property
    def failure_seconds(self) -> float:
        return max(0, monotonic() - self._failing_since)

    def check_input(self, table_id: str, deadline: float) -> bool:
        if self._received_through >= deadline:
            return not self._dispatcher.has_pending_move(table_id, deadline)
        if not self.failure_seconds:  # otherwise the checks are frequent already
            self._wakeup.set()
        return False

    @contextmanager
    def track_request(self) -> Iterator[None]:
        self._requests.add(request := object())
        try:
            yield
            self._last_handled_at = self._get_time()
        finally:
            self._requests.remove(request)

    async def run(self) -> None:
        has_logged = False
        while True:
            self._failing_since = min(self._failing_since, monotonic() + OVERDUE_SECONDS)
            delay = RETRY_INTERVAL_SECONDS
            try:
                is_working = await self._check_delivery()
            except (TelegramError, StoreUnavailableError) as error:
                is_working = False
                if isinstance(error, RetryAfter):
                    delay = get_retry_delay(error, 0)
            if is_working:
                self._failing_since, has_logged = inf, False
                self._wakeup.clear()
                await asyncio.sleep(MIN_INTERVAL_SECONDS)
                await wait_for_event(self._wakeup, CHECK_INTERVAL_SECONDS)
                continue
            self._failing_since = min(self._failing_since, monotonic())
            if not has_logged and self.failure_seconds > LOG_AFTER_SECONDS:
                has_logged = True
                log.error("The webhook gets no updates. Turn timers are stopped until it does.")
            await asyncio.sleep(delay)

    async def _check_delivery(self) -> bool:
        """Return whether updates can arrive, and record up to what time they have."""
        started_at, earlier_requests = self._get_time(), self._requests.copy()
        info = await call_method(self._bot, "getWebhookInfo", {})
        if not isinstance(info, dict) or not info.get("url"):
            return False
        # Telegram counts an update as pending until its request is answered.
        waiting_count = info.get("pending_update_count", 0) - len(earlier_requests & self._requests)
        handled_at = await self._heartbeats.exchange_last_update_time(self._last_handled_at)
        if waiting_count > 0:
            if time() - info.get("last_error_date", 0) < RECENT_ERROR_SECONDS:
                self._undeliverable_at = started_at
                return False
            self._received_through = max(self._received_through, handled_at - TRANSIT_SECONDS)
            return started_at - handled_at < MAX_FLOW_GAP_SECONDS
        # An undelivered tap expires, so an empty queue is no recovery until an update arrives.
        has_recovered = handled_at > self._undeliverable_at - TRANSIT_SECONDS
        if not has_recovered and started_at < self._undeliverable_at + PRESUMED_FAILURE_SECONDS:
            return False
        self._received_through = started_at
        return True
