"""The chats in which a user has a command menu of their own. Telegram cannot list them."""

from collections.abc import Iterable

from skullbot.store.connection import RedisConnection

MAX_MENUS_PER_USER = 50

# The key is a hash of languages by chat id.
_SET_LANGUAGE = f"""
local key, language, changed_ids = PREFIX .. 'menus:' .. ARGV[1], ARGV[2], {{}}
for i = 3, #ARGV do
    if redis.call('HLEN', key) >= {MAX_MENUS_PER_USER} then break end
    redis.call('HSETNX', key, ARGV[i], '')
end
local fields = redis.call('HGETALL', key)
for i = 1, #fields, 2 do
    if fields[i + 1] ~= language then
        redis.call('HSET', key, fields[i], language)
        changed_ids[#changed_ids + 1] = fields[i]
    end
end
return changed_ids
"""

_CLEAR = """
local chat_ids = redis.call('HKEYS', PREFIX .. 'menus:' .. ARGV[1])
redis.call('DEL', PREFIX .. 'menus:' .. ARGV[1])
return chat_ids
"""


class CommandMenuRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._set_language = connection.register_script(_SET_LANGUAGE)
        self._clear = connection.register_script(_CLEAR)

    async def set_language(self, user_id: int, language: str, chat_ids: Iterable[int]) -> list[int]:
        """Add `chat_ids`, and return the ids of all chats whose menu was not in `language`."""
        return list(map(int, await self._set_language(user_id, language, *chat_ids)))

    async def clear(self, user_id: int) -> list[int]:
        """Return the ids of the chats that had a menu."""
        return list(map(int, await self._clear(user_id)))

    async def remove_chat(self, user_id: int, chat_id: int) -> None:
        key = f"{self._connection.key_prefix}menus:{user_id}"
        await self._connection.execute("HDEL", key, chat_id)
