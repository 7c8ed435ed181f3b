"""Checks with Telegram whether a user is an admin or a member of a group."""

import asyncio
from collections import defaultdict
from functools import partial

from telegram import Bot, ChatMember
from telegram.error import TelegramError

from skullbot.bot.transport import call_method

# The chat's later commands wait for a lookup, so a slow one is not repeated for a while.
LOOKUP_TIMEOUT_SECONDS = 3
SLOW_LOOKUP_SECONDS = 0.5
COOLDOWN_SECONDS = 10
MAX_LOOKUPS_PER_CHAT = 10  # each can hold one of the webhook's 40 connections

_ADMIN_STATUSES = (ChatMember.OWNER, ChatMember.ADMINISTRATOR)
_MEMBER_STATUSES = (*_ADMIN_STATUSES, ChatMember.MEMBER)
_UNKNOWN_STATUS = ""


class AdminChecker:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._unresponsive_chat_ids: set[int] = set()
        # In progress, or slow and recent. By chat id and user id.
        self._lookups: defaultdict[int, dict[int, asyncio.Task[str]]] = defaultdict(dict)

    async def is_admin(self, chat_id: int, user_id: int) -> bool:
        """Return False for a private chat, and if Telegram does not answer."""
        return await self._get_status(chat_id, user_id) in _ADMIN_STATUSES

    async def is_member(self, chat_id: int, user_id: int) -> bool:
        return await self._get_status(chat_id, user_id) in _MEMBER_STATUSES

    async def _get_status(self, chat_id: int, user_id: int) -> str:
        if chat_id > 0 or chat_id in self._unresponsive_chat_ids:
            return _UNKNOWN_STATUS
        lookups = self._lookups[chat_id]
        if user_id not in lookups:
            if sum(not lookup.done() for lookup in lookups.values()) >= MAX_LOOKUPS_PER_CHAT:
                return _UNKNOWN_STATUS
            lookups[user_id] = asyncio.create_task(self._run_lookup(chat_id, user_id))
        return await asyncio.shield(lookups[user_id])

    async def _run_lookup(self, chat_id: int, user_id: int) -> str:
        loop, retention_seconds = asyncio.get_running_loop(), 0
        started_at = loop.time()
        try:
            async with asyncio.timeout(LOOKUP_TIMEOUT_SECONDS):
                status = await self._request_status(chat_id, user_id)
            if loop.time() - started_at > SLOW_LOOKUP_SECONDS:
                retention_seconds = COOLDOWN_SECONDS
            return status
        except TimeoutError:
            self._unresponsive_chat_ids.add(chat_id)
            loop.call_later(COOLDOWN_SECONDS, self._unresponsive_chat_ids.discard, chat_id)
            return _UNKNOWN_STATUS
        except TelegramError:
            return _UNKNOWN_STATUS
        finally:
            if retention_seconds:
                loop.call_later(retention_seconds, self._remove_lookup, chat_id, user_id)
            else:
                self._remove_lookup(chat_id, user_id)

    def _remove_lookup(self, chat_id: int, user_id: int) -> None:
        del self._lookups[chat_id][user_id]
        if not self._lookups[chat_id]:
            del self._lookups[chat_id]

    async def _request_status(self, chat_id: int, user_id: int) -> str:
        """The typed methods would raise for a member that lacks any required field."""
        request = partial(call_method, self._bot)
        try:
            member = await request("getChatMember", {"chat_id": chat_id, "user_id": user_id})
        except TelegramError:  # getChatMember is guaranteed only if the bot is an admin
            admins = await request("getChatAdministrators", {"chat_id": chat_id})
            is_admin = any(admin.get("user", {}).get("id") == user_id for admin in admins)
            return ChatMember.ADMINISTRATOR if is_admin else _UNKNOWN_STATUS
        # Only a restricted user has `is_member`.
        return ChatMember.MEMBER if member.get("is_member") else str(member.get("status"))
