"""The queue of unconfirmed updates, and their delivery by long polling."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from .faults import Faults
from .protocol import Json, conflict
from .webhook import Webhook, WebhookSettings

MESSAGE_TTL_SECONDS = 24 * 3600
OPT_IN_TYPES = frozenset({"chat_member"})
# Telegram ignores an offset that exceeds the next id by more than this, so that ids can restart.
MAX_OFFSET_EXCESS = 10
SINGLE_UPDATE_WINDOW_SECONDS = 0.5
FORCED_TIMEOUT_SECONDS = 3


@dataclass(slots=True)
class PendingUpdate:
    update: Json
    expires_at: float
    # A webhook gets updates with the same key in order: a user's taps, or a chat's messages.
    queue_key: object

    @property
    def expired(self) -> bool:
        return time.monotonic() >= self.expires_at


class PollThrottle:
    """Slows down a client that calls getUpdates with the same offset as in its previous call."""

    def __init__(self) -> None:
        self._previous_offset: int | None = None
        self._previous_started_at = 0.0

    def adjust_request(
        self, offset: int, limit: int, timeout: float, now: float
    ) -> tuple[int, float]:
        """Record a call that starts at now, and return its effective (limit, timeout)."""
        if offset == self._previous_offset:
            elapsed_seconds = now - self._previous_started_at
            if elapsed_seconds < SINGLE_UPDATE_WINDOW_SECONDS:
                limit = 1
            if elapsed_seconds < FORCED_TIMEOUT_SECONDS:
                timeout = max(timeout, FORCED_TIMEOUT_SECONDS)
        self._previous_offset, self._previous_started_at = offset, now
        return limit, timeout


class UpdateQueue:
    def __init__(self, faults: Faults, get_retry_scale: Callable[[], float]) -> None:
        self.next_id = 500_000_001
        self.allowed_types: list[str] = []
        self.webhook: Webhook | None = None
        self.pending: OrderedDict[int, PendingUpdate] = OrderedDict()
        self._duplicates: list[PendingUpdate] = []
        self._faults = faults
        self._get_retry_scale = get_retry_scale
        self._throttle = PollThrottle()
        # Its result ends the current long poll: None, or the cause of a 409.
        self._poll_waiter: asyncio.Future[str | None] | None = None
        self._drained = asyncio.Event()
        self._delayed_count = 0

    @property
    def is_polling(self) -> bool:
        """Whether a getUpdates call is waiting for an update."""
        return self._poll_waiter is not None and not self._poll_waiter.done()

    def emit(
        self,
        update_type: str,
        content: Json,
        queue_key: object,
        ttl_seconds: float = MESSAGE_TTL_SECONDS,
    ) -> Json:
        """Build an update, and queue it if the bot's allowed_updates include update_type."""
        update = {update_type: content}
        allowed_types = self.allowed_types
        if update_type in allowed_types if allowed_types else update_type not in OPT_IN_TYPES:
            self.push(update, queue_key, ttl_seconds)
        return update

    def push(
        self, update: Json, queue_key: object = None, ttl_seconds: float = MESSAGE_TTL_SECONDS
    ) -> None:
        """Queue update. In chaos mode, it gets its update_id only after a random delay."""
        pending = PendingUpdate(update, time.monotonic() + ttl_seconds, queue_key)
        self._delayed_count += 1
        if delay := self._faults.draw_random_delay():
            asyncio.get_running_loop().call_later(delay, self._enqueue_update, pending)
        else:
            self._enqueue_update(pending)

    def redeliver(self, update: Json) -> None:
        """Deliver update again with the same id, even if it is confirmed."""
        pending = PendingUpdate(update, time.monotonic() + MESSAGE_TTL_SECONDS, queue_key=object())
        if not self.webhook:
            self._duplicates.append(pending)
        self._start_delivery(pending)

    async def confirmed(self) -> None:
        """Wait until the bot has confirmed every update except redeliveries."""
        while self.pending or self._delayed_count:
            self._drained.clear()
            await self._drained.wait()

    async def poll(self, offset: int, limit: int, timeout: float) -> list[Json]:
        await self._faults.wait_until_polling_resumes()
        if self.webhook:
            raise conflict(
                "can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first"
            )
        self._end_poll("other getUpdates request; make sure that only one bot instance is running")
        limit, timeout = self._throttle.adjust_request(offset, limit, timeout, time.monotonic())
        self._confirm_updates(offset)
        if (batch := self._get_batch(limit)) or timeout <= 0:
            return batch
        self._poll_waiter = waiter = asyncio.get_running_loop().create_future()
        try:
            await asyncio.wait([waiter], timeout=timeout)
        finally:
            if not waiter.done():
                waiter.set_result(None)
        await self._faults.wait_until_polling_resumes()
        if conflict_cause := waiter.result():
            raise conflict(f"terminated by {conflict_cause}")
        return self._get_batch(limit)

    async def set_webhook(self, settings: WebhookSettings | None) -> None:
        old_webhook = self.webhook
        if settings == (old_webhook.settings if old_webhook else None):
            return
        self.webhook = (
            Webhook(settings, self._faults, self._remove_update, self._get_retry_scale)
            if settings
            else None
        )
        self._end_poll("setWebhook request")
        for pending in self.pending.values():
            self._start_delivery(pending)
        if old_webhook:
            await old_webhook.close()

    def drop_pending(self) -> None:
        self._duplicates.clear()
        for pending in list(self.pending.values()):
            self._remove_update(pending)

    def _enqueue_update(self, pending: PendingUpdate) -> None:
        self._delayed_count -= 1
        pending.update["update_id"] = self.next_id
        self.pending[self.next_id] = pending
        self.next_id += 1
        self._start_delivery(pending)
        if delay := self._faults.draw_random_delay():
            asyncio.get_running_loop().call_later(delay, self.redeliver, pending.update)

    def _start_delivery(self, pending: PendingUpdate) -> None:
        if self.webhook:
            self.webhook.enqueue_update(pending)
        else:
            self._end_poll()

    def _end_poll(self, conflict_cause: str | None = None) -> None:
        if self._poll_waiter and not self._poll_waiter.done():
            self._poll_waiter.set_result(conflict_cause)

    def _remove_update(self, pending: PendingUpdate) -> None:
        pending.expires_at = 0  # This also stops the webhook's retries.
        self.pending.pop(pending.update["update_id"], None)
        if not self.pending:
            self._drained.set()

    def _confirm_updates(self, offset: int) -> None:
        """Remove the updates whose id is less than offset."""
        if offset < 0:
            offset += self.next_id
        if offset <= self.next_id + MAX_OFFSET_EXCESS:
            while self.pending and (oldest_id := next(iter(self.pending))) < offset:
                self._remove_update(self.pending[oldest_id])

    def _get_batch(self, limit: int) -> list[Json]:
        # A duplicate waits for its confirmation. Otherwise it could overtake earlier updates,
        # and the next offset would confirm those although they were never delivered.
        duplicates = [p for p in self._duplicates if p.update["update_id"] not in self.pending]
        del duplicates[limit:]
        self._duplicates = [pending for pending in self._duplicates if pending not in duplicates]
        while True:
            unconfirmed = list(islice(self.pending.values(), limit - len(duplicates)))
            expired = [pending for pending in unconfirmed if pending.expired]
            if not expired:
                return [pending.update for pending in duplicates + unconfirmed]
            for pending in expired:
                self._remove_update(pending)
