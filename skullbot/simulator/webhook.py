"""Delivery of updates to a webhook on loopback."""

from __future__ import annotations

import asyncio
import random
import re
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import TYPE_CHECKING, NamedTuple

import aiohttp
import msgspec

from .faults import Faults
from .links import is_loopback_url
from .protocol import Json, bad_request, omit_empty

if TYPE_CHECKING:
    from .updates import PendingUpdate

SECRET_TOKEN = re.compile(r"[A-Za-z0-9_-]{0,256}")
MAX_RETRY_AFTER_SECONDS = 3600
# Each backoff delay is capped at a random value in this range.
BACKOFF_CAP_SECONDS = 60, 120


class DeliveryFailure(NamedTuple):
    message: str
    retry_after: int = 0


class RetrySchedule:
    """The delays between the attempts to deliver one update: 0, 2, 4, 8, … seconds."""

    def __init__(self) -> None:
        self._backoff_seconds = 1
        self._failure_count = 0

    def get_next_delay(self, retry_after: int = 0) -> int:
        """Count a failure, and return the delay. A retry_after does not advance the backoff."""
        self._failure_count += 1
        if retry_after or self._failure_count == 1:
            return min(retry_after, MAX_RETRY_AFTER_SECONDS)
        self._backoff_seconds = min(2 * self._backoff_seconds, random.randint(*BACKOFF_CAP_SECONDS))
        return self._backoff_seconds


@dataclass(frozen=True)
class WebhookSettings:
    url: str
    secret: str
    max_connections: int
    latency: float

    def __post_init__(self) -> None:
        if not is_loopback_url(self.url):
            raise bad_request("bad webhook: the simulator delivers only to loopback addresses")
        if not SECRET_TOKEN.fullmatch(self.secret):
            raise bad_request("secret token contains unallowed characters")


class Webhook:
    def __init__(
        self,
        settings: WebhookSettings,
        faults: Faults,
        on_done: Callable[[PendingUpdate], None],
        get_retry_scale: Callable[[], float],
    ) -> None:
        self.settings = settings
        self.last_error: Json = {}
        self._faults = faults
        self._on_done = on_done
        self._get_retry_scale = get_retry_scale
        self._queues: dict[object, deque[PendingUpdate]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._connections = asyncio.Semaphore(settings.max_connections)
        self._http = aiohttp.ClientSession(
            headers={"Content-Type": "application/json"}
            | omit_empty(**{"X-Telegram-Bot-Api-Secret-Token": settings.secret}),
            timeout=aiohttp.ClientTimeout(total=60),
        )

    def enqueue_update(self, pending: PendingUpdate) -> None:
        if pending.queue_key not in self._queues:
            self._queues[pending.queue_key] = deque()
            task = asyncio.create_task(self._drain_queue(pending.queue_key))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._queues[pending.queue_key].append(pending)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._http.close()

    async def _drain_queue(self, queue_key: object) -> None:
        while self._queues[queue_key]:
            pending = self._queues[queue_key].popleft()
            await self._deliver_with_retry(pending)
            self._on_done(pending)
        del self._queues[queue_key]

    async def _deliver_with_retry(self, pending: PendingUpdate) -> None:
        schedule = RetrySchedule()
        while not pending.expired and (failure := await self._post_update(pending.update)):
            self.last_error = {
                "last_error_date": int(time.time()),
                "last_error_message": failure.message,
            }
            delay = schedule.get_next_delay(failure.retry_after) * self._get_retry_scale()
            if time.monotonic() + delay > pending.expires_at:
                return
            await asyncio.sleep(delay)

    async def _post_update(self, update: Json) -> DeliveryFailure | None:
        """Make one delivery attempt, and return None if it succeeds."""
        body = msgspec.json.encode(update)
        async with self._connections:
            await asyncio.sleep(self.settings.latency / 2)
            if fault := self._faults.webhook_fault:
                if fault.status is None:
                    return DeliveryFailure("Connection refused")
                message = _describe_status(fault.status, HTTPStatus(fault.status).phrase)
                return DeliveryFailure(message, fault.retry_after)
            try:
                # A redirect could point to a host other than loopback.
                response = await self._http.post(
                    self.settings.url, data=body, allow_redirects=False
                )
                await response.read()
            except aiohttp.ClientError, TimeoutError:
                return DeliveryFailure("Connection failed")
            await asyncio.sleep(self.settings.latency / 2)
        if 200 <= response.status < 300:
            return None
        header = response.headers.get("Retry-After", "")
        retry_after = int(header) if header.isdecimal() else 0
        return DeliveryFailure(_describe_status(response.status, response.reason), retry_after)


def _describe_status(status: int, reason: str | None) -> str:
    return f"Wrong response from the webhook: {status} {reason}"
