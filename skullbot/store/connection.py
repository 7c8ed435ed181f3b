"""The Redis connection for commands.

Commands issued in the same event loop iteration are pipelined, so concurrent tables share one
write, one read and one fsync. Nothing is retried here: only the caller knows whether a command
is idempotent.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from hashlib import sha1
from typing import Any

from hiredis import pack_command
from redis.asyncio import ConnectionPool, Redis
from redis.exceptions import NoScriptError, RedisError, ResponseError

from skullbot.errors import StartupError, StoreUnavailableError
from skullbot.store import durability

TIMEOUT_SECONDS = 4

type Argument = str | bytes | int | float
type _PendingCommand = tuple[bytes, asyncio.Future[Any]]


class RedisConnection:
    def __init__(self, url: str, bot_id: int) -> None:
        self.key_prefix = f"skull:{bot_id}:"  # isolates bots that share a server
        self.client_id = secrets.token_hex(4)  # identifies this process in leases and messages
        try:
            self.pool = ConnectionPool.from_url(url, protocol=2, socket_timeout=None)
            self._connection = self.pool.make_connection()  # type: ignore[no-untyped-call]
        except TypeError, ValueError, RedisError:
            advice = "For TLS, start the URL with rediss://."
            raise StartupError(f"SKULLBOT_REDIS_URL has a bad option after ?. {advice}") from None
        self._scripts: dict[str, str] = {}  # by SHA-1 digest
        self._pending: list[_PendingCommand] = []
        self._sender: asyncio.Task[None] | None = None

    async def check_server(self) -> list[str]:
        """Return warnings about the server's durability. Raise if the server is unusable."""
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await durability.get_warnings(Redis(connection_pool=self.pool))
        except (RedisError, OSError) as error:
            cause = str(error).rstrip(".") or "no answer"
            advice = "Start it, or correct SKULLBOT_REDIS_URL."
            raise StartupError(f"Redis cannot be used: {cause}. {advice}") from None
        finally:
            await self.pool.disconnect()

    async def close(self) -> None:
        if self._sender:
            self._sender.cancel()
        await self._connection.disconnect(nowait=True)

    def execute(self, *command: Argument) -> asyncio.Future[Any]:
        reply = asyncio.get_running_loop().create_future()
        self._pending.append((pack_command(command), reply))  # type: ignore[arg-type]
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_pending())
        return reply

    def register_script(self, lua: str) -> Callable[..., Awaitable[Any]]:
        """Return a function that runs `lua`, in which `PREFIX` is the prefix of every key."""
        source = f"local PREFIX = '{self.key_prefix}'\n{lua}"
        digest = sha1(source.encode()).hexdigest()
        self._scripts[digest] = source
        return lambda *arguments: self.execute("EVALSHA", digest, 0, *arguments)

    async def _send_pending(self) -> None:
        while batch := self._pending:
            self._pending = []
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    while batch := await self._execute_batch(batch):
                        await self._load_scripts()
            except (RedisError, OSError) as error:
                await self._connection.disconnect(nowait=True)
                for _, reply in batch:
                    if not reply.done():
                        reply.set_exception(StoreUnavailableError(str(error) or "no answer"))
        self._sender = None

    async def _execute_batch(self, batch: list[_PendingCommand]) -> list[_PendingCommand]:
        """Return the commands whose script is not loaded, as after a server restart."""
        await self._connection.send_packed_command(b"".join([packed for packed, _ in batch]))
        unloaded = []
        for packed, reply in batch:
            try:
                result = await self._connection.read_response()
            except NoScriptError:
                unloaded.append((packed, reply))
            except ResponseError as error:
                if not reply.done():
                    is_permanent = _is_permanent(error)
                    reply.set_exception(error if is_permanent else StoreUnavailableError(error))
            else:
                if not reply.done():
                    reply.set_result(result)
        return unloaded

    async def _load_scripts(self) -> None:
        for source in list(self._scripts.values()):
            await self._connection.send_command("SCRIPT", "LOAD", source)
            await self._connection.read_response()


def _is_permanent(error: ResponseError) -> bool:
    """A full, read-only or loading server can recover. A wrong type or a Lua error cannot."""
    return "WRONGTYPE" in str(error) or "attempt to" in str(error)
