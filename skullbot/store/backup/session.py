"""A dedicated Redis connection, for commands whose effect lasts as long as the connection."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from hiredis import pack_command
from redis.exceptions import RedisError, ResponseError

from skullbot.store.backup.format import BackupError
from skullbot.store.connection import Argument, RedisConnection

TIMEOUT_SECONDS = 120  # long enough for the transaction of a large restore
SCAN_COUNT = 500

type Command = tuple[Argument, ...]


class Session:
    def __init__(self, connection: RedisConnection) -> None:
        self.key_prefix = connection.key_prefix.encode()
        self._connection = connection.pool.make_connection()  # type: ignore[no-untyped-call]

    async def execute(self, *command: Argument) -> Any:
        (reply,) = await self.execute_pipeline([command])
        return reply

    async def execute_pipeline(self, commands: Sequence[Command]) -> list[Any]:
        """Return a reply for each command, with None in place of a WRONGTYPE error."""
        await self.send_commands(commands)
        replies = []
        async with asyncio.timeout(TIMEOUT_SECONDS):
            for _ in commands:
                try:
                    replies.append(await self._connection.read_response())
                except ResponseError as error:
                    if not str(error).startswith("WRONGTYPE"):
                        raise
                    replies.append(None)
        return replies

    async def send_commands(self, commands: Sequence[Command]) -> None:
        packed = b"".join(map(pack_command, commands))  # type: ignore[arg-type]
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await self._connection.send_packed_command(packed)

    async def read_message(self) -> Any:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            return await self._connection.read_response()

    async def scan_keys(self) -> AsyncIterator[set[bytes]]:
        """Yield the bot's keys in batches, which may be empty and may overlap."""
        cursor, pattern = b"0", self.key_prefix + b"*"
        while True:
            cursor, keys = await self.execute("SCAN", cursor, "MATCH", pattern, "COUNT", SCAN_COUNT)
            yield set(keys)
            if cursor == b"0":
                return

    async def close(self) -> None:
        await self._connection.disconnect(nowait=True)


@asynccontextmanager
async def open_session(connection: RedisConnection) -> AsyncIterator[Session]:
    session = Session(connection)
    try:
        yield session
    except (RedisError, TimeoutError) as error:
        raise BackupError(f"Redis failed ({str(error).rstrip('.') or 'timeout'})") from None
    finally:
        await session.close()
