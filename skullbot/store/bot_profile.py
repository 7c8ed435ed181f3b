"""Digests of the texts that the bot wrote to its own Telegram profile."""

from skullbot.store.connection import RedisConnection


class BotProfileRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._key = f"{connection.key_prefix}bot-profile"

    async def load_digests(self) -> set[str]:
        return {digest.decode() for digest in await self._connection.execute("SMEMBERS", self._key)}

    async def add_digests(self, digests: set[str]) -> None:
        await self._connection.execute("SADD", self._key, *digests)
