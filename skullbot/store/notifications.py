"""Subscriptions to a group's next game, and the outbox of their notifications."""

from typing import NamedTuple

from msgspec import Struct, msgpack

from skullbot.store.codec import encode
from skullbot.store.connection import RedisConnection
from skullbot.table.options import DAY_SECONDS
from skullbot.table.values import ChatAddress

SUBSCRIPTION_SECONDS = 90 * DAY_SECONDS
MAX_SUBSCRIBERS_PER_GROUP = 500
MAX_SUBSCRIPTIONS_PER_USER = 50
MAX_OUTBOX_SIZE = 20_000  # users; the remaining subscribers stay subscribed
NOTIFICATION_SECONDS = 1800  # an older one is dropped
LEASE_SECONDS = 4

_SENDING_MARK = "sending"

_UNSUBSCRIBE = """
local function unsubscribe(chat_id, user_id)
    redis.call('ZREM', PREFIX .. 'subscribers:' .. chat_id, user_id)
    redis.call('HDEL', PREFIX .. 'subscriptions:' .. user_id, chat_id)
end
"""

_SUBSCRIBE = f"""
local chat_id, user_id, language, now = unpack(ARGV)
local group_key = PREFIX .. 'subscribers:' .. chat_id
local user_key = PREFIX .. 'subscriptions:' .. user_id
local expired = redis.call('ZRANGEBYSCORE', group_key, '-inf', now - {SUBSCRIPTION_SECONDS})
for _, other_id in ipairs(expired) do unsubscribe(chat_id, other_id) end
for _, other_id in ipairs(redis.call('HKEYS', user_key)) do
    local subscribed_at = redis.call('ZSCORE', PREFIX .. 'subscribers:' .. other_id, user_id)
    if now - (subscribed_at or 0) > {SUBSCRIPTION_SECONDS} then unsubscribe(other_id, user_id) end
end
if not redis.call('ZSCORE', group_key, user_id) and (
    redis.call('ZCARD', group_key) >= {MAX_SUBSCRIBERS_PER_GROUP}
    or redis.call('HLEN', user_key) >= {MAX_SUBSCRIPTIONS_PER_USER}
) then return 0 end
redis.call('ZADD', group_key, now, user_id)
redis.call('HSET', user_key, chat_id, language)
redis.call('EXPIRE', group_key, {SUBSCRIPTION_SECONDS})
redis.call('EXPIRE', user_key, {SUBSCRIPTION_SECONDS})
return 1
"""

_ENQUEUE = f"""
local chat_id, opened_at, announcement = unpack(ARGV, 1, 3)
local outbox, is_skipped, count = PREFIX .. 'outbox', {{}}, 0
for i = 4, #ARGV do is_skipped[ARGV[i]] = true end
for _, user_id in ipairs(redis.call(
    'ZRANGEBYSCORE', PREFIX .. 'subscribers:' .. chat_id,
    opened_at - {SUBSCRIPTION_SECONDS}, opened_at
)) do
    if redis.call('ZCARD', outbox) >= {MAX_OUTBOX_SIZE} then break end
    local language = redis.call('HGET', PREFIX .. 'subscriptions:' .. user_id, chat_id)
    if language and not is_skipped[user_id] then
        local key = PREFIX .. 'outbox:' .. user_id
        redis.call('HSET', key, chat_id, language .. ' ' .. announcement)
        redis.call('EXPIRE', key, {NOTIFICATION_SECONDS})
        redis.call('ZADD', outbox, 'NX', opened_at, user_id)
        count = count + 1
    end
    unsubscribe(chat_id, user_id)
end
return count
"""

# An entry that still has the mark when its lease expires may have been sent, so it is dropped.
_CLAIM = f"""
local outbox, now, claimed = PREFIX .. 'outbox', ARGV[1], {{}}
for _, user_id in ipairs(redis.call('ZRANGEBYSCORE', outbox, '-inf', now, 'LIMIT', 0, ARGV[2])) do
    local key = PREFIX .. 'outbox:' .. user_id
    local chat_id, entry = unpack(redis.call('HGETALL', key))
    if not entry then
        redis.call('ZREM', outbox, user_id)
    elseif entry == '{_SENDING_MARK}' then
        redis.call('HDEL', key, chat_id)
    else
        redis.call('ZADD', outbox, now + {LEASE_SECONDS}, user_id)
        claimed[#claimed + 1] = {{user_id, entry}}
    end
end
return claimed
"""

_REPLACE_ENTRY = """
local key, chat_id, expected, replacement = PREFIX .. 'outbox:' .. ARGV[1], unpack(ARGV, 2)
if redis.call('HGET', key, chat_id) ~= expected then return 0 end
redis.call('HSET', key, chat_id, replacement)
return 1
"""

_COMPLETE = f"""
local user_id, chat_id, entry, now = unpack(ARGV)
local key = PREFIX .. 'outbox:' .. user_id
local stored = redis.call('HGET', key, chat_id)
if stored == entry or stored == '{_SENDING_MARK}' then redis.call('HDEL', key, chat_id) end
if redis.call('EXISTS', key) == 1 then
    redis.call('ZADD', PREFIX .. 'outbox', now, user_id)
else
    redis.call('ZREM', PREFIX .. 'outbox', user_id)
end
"""

_ERASE_USER = """
local user_id = ARGV[1]
for _, chat_id in ipairs(redis.call('HKEYS', PREFIX .. 'subscriptions:' .. user_id)) do
    unsubscribe(chat_id, user_id)
end
redis.call('DEL', PREFIX .. 'outbox:' .. user_id)
redis.call('ZREM', PREFIX .. 'outbox', user_id)
"""

_MOVE_GROUP = f"""
local old_id, new_id = ARGV[1], ARGV[2]
local new_key = PREFIX .. 'subscribers:' .. new_id
local rows = redis.call('ZRANGE', PREFIX .. 'subscribers:' .. old_id, 0, -1, 'WITHSCORES')
for i = 1, #rows, 2 do
    local user_key = PREFIX .. 'subscriptions:' .. rows[i]
    local language = redis.call('HGET', user_key, old_id)
    if language then
        redis.call('HSETNX', user_key, new_id, language)
        redis.call('ZADD', new_key, 'NX', rows[i + 1], rows[i])
    end
    unsubscribe(old_id, rows[i])
end
if #rows > 0 then redis.call('EXPIRE', new_key, {SUBSCRIPTION_SECONDS}) end
"""


class Announcement(Struct, frozen=True, array_like=True):
    """A lobby, or a tournament's sign-up, that has opened in a group."""

    chat: ChatAddress
    title: str  # of the group
    opened_at: float
    is_tournament: bool = False
    # The notification links to `message_id`, or else to the board of `table_id`.
    message_id: int | None = None
    table_id: str | None = None


class Notification(NamedTuple):
    user_id: int
    language: str
    announcement: Announcement
    encoded: bytes  # as loaded, so that completing it cannot delete a later one


_decoder = msgpack.Decoder(Announcement)


class NotificationRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._subscribe = connection.register_script(_UNSUBSCRIBE + _SUBSCRIBE)
        self._unsubscribe = connection.register_script(_UNSUBSCRIBE + "unsubscribe(unpack(ARGV))")
        self._enqueue = connection.register_script(_UNSUBSCRIBE + _ENQUEUE)
        self._claim = connection.register_script(_CLAIM)
        self._replace_entry = connection.register_script(_REPLACE_ENTRY)
        self._complete = connection.register_script(_COMPLETE)
        self._erase_user = connection.register_script(_UNSUBSCRIBE + _ERASE_USER)
        self._move_group = connection.register_script(_UNSUBSCRIBE + _MOVE_GROUP)

    async def subscribe(self, chat_id: int, user_id: int, language: str, now: float) -> bool:
        """Return False if the group or the user is at its limit."""
        return bool(await self._subscribe(chat_id, user_id, language, now))

    async def unsubscribe(self, chat_id: int, user_id: int) -> None:
        await self._unsubscribe(chat_id, user_id)

    async def is_subscribed(self, chat_id: int, user_id: int, now: float) -> bool:
        key = f"{self._connection.key_prefix}subscribers:{chat_id}"
        subscribed_at = await self._connection.execute("ZSCORE", key, user_id)
        return subscribed_at is not None and now - float(subscribed_at) <= SUBSCRIPTION_SECONDS

    async def enqueue(self, announcement: Announcement, *skipped_user_ids: int) -> int:
        """Atomically turn subscriptions into notifications, and return how many were added."""
        chat_id, opened_at = announcement.chat.chat_id, announcement.opened_at
        return int(await self._enqueue(chat_id, opened_at, encode(announcement), *skipped_user_ids))

    async def claim(self, now: float, max_count: int) -> list[Notification]:
        """Lease one notification each of up to `max_count` users, for `LEASE_SECONDS`."""
        notifications = []
        for user_id, entry in await self._claim(now, max_count):
            language, _, announcement = entry.partition(b" ")
            try:
                decoded = language.decode(), _decoder.decode(announcement)
            except ValueError:  # corrupt: it must not stop the other users' notifications
                key = f"{self._connection.key_prefix}outbox:{user_id.decode()}"
                await self._connection.execute("DEL", key)
            else:
                notifications.append(Notification(int(user_id), *decoded, entry))
        return notifications

    async def reschedule(self, user_id: int, due_at: float) -> None:
        key = f"{self._connection.key_prefix}outbox"
        await self._connection.execute("ZADD", key, "XX", due_at, user_id)

    async def mark_sending(self, notification: Notification) -> bool:
        """Return False if it must not be sent: it was erased, replaced or already marked."""
        user_id, _, announcement, entry = notification
        chat_id = announcement.chat.chat_id
        return bool(await self._replace_entry(user_id, chat_id, entry, _SENDING_MARK))

    async def unmark_sending(self, notification: Notification) -> None:
        user_id, _, announcement, entry = notification
        await self._replace_entry(user_id, announcement.chat.chat_id, _SENDING_MARK, entry)

    async def complete(self, notification: Notification, now: float) -> None:
        chat_id = notification.announcement.chat.chat_id
        await self._complete(notification.user_id, chat_id, notification.encoded, now)

    async def erase_user(self, user_id: int) -> None:
        await self._erase_user(user_id)

    async def move_group(self, old_chat_id: int, new_chat_id: int) -> None:
        await self._move_group(old_chat_id, new_chat_id)
