"""Sliding windows of recent messages, shared by all workers."""

from typing import NamedTuple

from skullbot.store.codec import encode
from skullbot.store.connection import RedisConnection

_RESERVE = """
local now, chat_id = tonumber(ARGV[1]), ARGV[2]
local total_window, chat_windows, can_queue = unpack(cmsgpack.unpack(ARGV[3]))
local function get_free_time(key, window)
    local oldest = redis.call('LINDEX', key, window[2] - 1)
    return oldest and oldest + window[3] or 0
end

local send_at = math.max(now, get_free_time(PREFIX .. 'sent', total_window))
local chat_free_at = tonumber(redis.call('GET', PREFIX .. 'hold:' .. chat_id)) or 0
local retentions = {[PREFIX .. 'sent'] = total_window[4]}
for _, window in ipairs(chat_windows) do
    local key = PREFIX .. window[1] .. (window[5] and '' or ':' .. chat_id)
    chat_free_at = math.max(chat_free_at, get_free_time(key, window))
    retentions[key] = window[4]
end
if chat_free_at > send_at or (send_at > now and not can_queue) then
    return string.format('%.6f', -math.max(chat_free_at, send_at))
end

for key, retention in pairs(retentions) do
    redis.call('LPUSH', key, send_at)
    while redis.call('LINDEX', key, -1) + retention < now do redis.call('RPOP', key) end
    redis.call('PEXPIRE', key, math.ceil((send_at - now + retention) * 1000))
end
return string.format('%.6f', send_at)
"""


class Window(NamedTuple):
    """At most `max_count` entries of the list `name` in any `seconds`."""

    name: str
    max_count: int
    seconds: float
    retention_seconds: float  # of the longest window that reads the same list
    is_global: bool = False  # one list for all chats


class Reservation(NamedTuple):
    is_granted: bool
    time: float  # when to send or, if not granted, when to try again


def encode_policy(total_window: Window, chat_windows: list[Window], can_queue: bool) -> bytes:
    """With `can_queue`, a message may reserve a future slot of the total; else only a free one."""
    return encode((total_window, chat_windows, can_queue))


class RateLimitRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._reserve = connection.register_script(_RESERVE)

    async def reserve_slot(self, chat_id: int, policy: bytes, now: float) -> Reservation:
        signed_time = float(await self._reserve(now, chat_id, policy))
        return Reservation(signed_time > 0, abs(signed_time))

    async def pause_chat(self, chat_id: int, seconds: float, now: float) -> None:
        key = f"{self._connection.key_prefix}hold:{chat_id}"
        await self._connection.execute("SET", key, now + seconds, "PX", int(seconds * 1000) + 1)

    async def mark_reply_sent(self, chat_id: int, content_key: str, seconds: int) -> bool:
        """Return False if the same content was marked in this chat within `seconds`."""
        key = f"{self._connection.key_prefix}said:{chat_id}:{content_key}"
        return bool(await self._connection.execute("SET", key, 1, "NX", "EX", seconds))

    async def unmark_reply_sent(self, chat_id: int, content_key: str) -> None:
        key = f"{self._connection.key_prefix}said:{chat_id}:{content_key}"
        await self._connection.execute("DEL", key)
