"""The preferences of users and groups."""

from typing import NamedTuple

import msgspec

from skullbot.store.connection import RedisConnection
from skullbot.table.options import STORED_NAMES, OptionChoice, Options


class UserProfile(NamedTuple):
    language: str | None
    is_reachable: bool  # the user has opened the private chat, and has not blocked the bot
    has_finished_game: bool


class GroupProfile(NamedTuple):
    language: str | None = None
    options: Options = Options()


class ProfileRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection

    async def load_user(self, user_id: int) -> UserProfile:
        language, is_reachable, has_finished_game = await self._connection.execute(
            "HMGET", self._get_key(user_id), "language", "reachable", "experienced"
        )
        return UserProfile(
            language and language.decode(), bool(is_reachable), bool(has_finished_game)
        )

    async def load_group(self, chat_id: int) -> GroupProfile:
        language, *values = await self._connection.execute(
            "HMGET", self._get_key(chat_id), "language", *STORED_NAMES.values()
        )
        stored = zip(STORED_NAMES, values, strict=True)
        options = Options(**{name: msgspec.json.decode(value) for name, value in stored if value})
        return GroupProfile(language and language.decode(), options)

    async def set_language(self, chat_id: int, language: str | None) -> None:
        await self._set_field(chat_id, "language", language)

    async def set_reachable(self, user_id: int, is_reachable: bool) -> None:
        await self._set_field(user_id, "reachable", "1" if is_reachable else None)

    async def set_default_option(self, chat_id: int, choice: OptionChoice) -> None:
        value = msgspec.json.encode(choice.value)
        await self._set_field(chat_id, STORED_NAMES[choice.option], value)

    async def _set_field(self, chat_id: int, field: str, value: str | bytes | None) -> None:
        if value is None:
            await self._connection.execute("HDEL", self._get_key(chat_id), field)
        else:
            await self._connection.execute("HSET", self._get_key(chat_id), field, value)

    def _get_key(self, chat_id: int) -> str:
        """A user's id is also the id of their private chat. Group ids are negative."""
        return f"{self._connection.key_prefix}profile:{chat_id}"
