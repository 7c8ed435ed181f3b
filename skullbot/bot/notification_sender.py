"""Sends the notifications in the outbox, with the capacity that games leave unused."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from telegram.error import BadRequest, Forbidden, TelegramError

from skullbot.bot.api_errors import NoResponseError
from skullbot.bot.client import TelegramClient
from skullbot.bot.rate_limiter import MessageCategory, RateLimiter
from skullbot.bot.rendering.links import create_message_link
from skullbot.bot.rendering.notifications import render_notification
from skullbot.bot.retries import get_retry_delay, retry_until_stored
from skullbot.errors import StoreUnavailableError
from skullbot.i18n import get_translator
from skullbot.services import Services
from skullbot.store.messages import MessageRepository
from skullbot.store.notifications import (
    LEASE_SECONDS,
    NOTIFICATION_SECONDS,
    Announcement,
    Notification,
    NotificationRepository,
)
from skullbot.table.values import ChatAddress
from skullbot.tasks import BackgroundTasks, wait_for_event

MAX_CONCURRENT_SENDS = 8
POLL_SECONDS = 1  # for retries, and for what another worker has left
MAX_BOARD_WAIT_SECONDS = 2  # then the notification is sent with no link to the lobby
BOARD_RECHECK_SECONDS = 0.1
NETWORK_RETRY_SECONDS = 10


class NotificationSender:
    """Sends each at most once: a call with an unknown outcome is not repeated."""

    def __init__(
        self,
        outbox: NotificationRepository,
        messages: MessageRepository,
        services: Services,
        client: TelegramClient,
        limiter: RateLimiter,
        tasks: BackgroundTasks,
        get_time: Callable[[], float],
    ) -> None:
        self._outbox = outbox
        self._messages = messages
        self._users = services.users
        self._wakeup = services.notifications.outbox_changed
        self._client = client
        self._limiter = limiter
        self._tasks = tasks
        self._get_time = get_time
        self._leased_user_ids: set[int] = set()
        self._resume_at = 0.0

    async def run(self) -> None:
        while True:
            self._wakeup.clear()
            with suppress(StoreUnavailableError):
                await self._claim_notifications()
            backoff_seconds = self._resume_at - self._get_time()
            await wait_for_event(
                self._wakeup,
                backoff_seconds if 0 < backoff_seconds < POLL_SECONDS else POLL_SECONDS,
            )

    async def _claim_notifications(self) -> None:
        now, leased_ids = self._get_time(), self._leased_user_ids
        await asyncio.gather(*[self._outbox.reschedule(i, now + LEASE_SECONDS) for i in leased_ids])
        if now >= self._resume_at:
            for notification in await self._outbox.claim(
                now, MAX_CONCURRENT_SENDS - len(leased_ids)
            ):
                if notification.user_id not in leased_ids:
                    leased_ids.add(notification.user_id)
                    self._tasks.start(self._process_notification(notification))

    async def _process_notification(self, notification: Notification) -> None:
        user_id = notification.user_id
        with suppress(StoreUnavailableError):  # then the lease expires
            try:
                if (retry_at := await self._send_notification(notification)) is None:
                    await retry_until_stored(
                        lambda: self._outbox.complete(notification, self._get_time())
                    )
            finally:
                self._leased_user_ids.remove(user_id)
            if retry_at is not None:
                await self._outbox.reschedule(user_id, retry_at)
            self._wakeup.set()

    async def _send_notification(self, notification: Notification) -> float | None:
        """Return when to try again, or None if the notification is sent or dropped."""
        user_id, language, announcement, _ = notification
        if self._get_time() - announcement.opened_at > NOTIFICATION_SECONDS:
            return None
        _ = get_translator((await self._users.load_profile(user_id)).language or language)
        screen = render_notification(_, announcement, await self._load_link(announcement))
        slot = await self._limiter.acquire_slot(
            user_id, MessageCategory.PANEL_UPDATE, MessageCategory.STALE_PANEL
        )
        if not slot.is_granted:  # probably for lack of total capacity, so the others wait too
            self._resume_at = min(slot.time, self._get_time() + POLL_SECONDS)
            return slot.time
        if not await self._outbox.mark_sending(notification):
            return None
        try:
            await self._client.send_message(ChatAddress(user_id), screen, is_silent=False)
        except BadRequest, Forbidden, NoResponseError:
            return None
        except TelegramError as error:
            await self._outbox.unmark_sending(notification)
            return self._get_time() + max(NETWORK_RETRY_SECONDS, get_retry_delay(error, 0))
        return None

    async def _load_link(self, announcement: Announcement) -> str | None:
        chat, message_id = announcement.chat, announcement.message_id
        if not create_message_link(chat, 0):
            return None
        while not message_id and announcement.table_id:
            message_id = (await self._messages.load(announcement.table_id)).board.last_sent_id
            if message_id or self._get_time() > announcement.opened_at + MAX_BOARD_WAIT_SECONDS:
                break
            await asyncio.sleep(BOARD_RECHECK_SECONDS)
        return create_message_link(chat, message_id) if message_id else None
