"""Removes erased data from the server's files. The request is a key, so it survives a crash."""

import asyncio
from contextlib import suppress

import structlog
from redis.exceptions import NoPermissionError, ResponseError

from skullbot.errors import StoreUnavailableError
from skullbot.store.connection import RedisConnection

CHECK_INTERVAL_SECONDS = 1
DEBOUNCE_SECONDS = 3  # also lets the tables that the erasure closed be deleted first
MIN_REWRITE_INTERVAL_SECONDS = 20  # over all workers
MAX_REWRITE_SECONDS = 600
STATUS_INTERVAL_SECONDS = 0.2

_CLEAR_REQUEST = """
local key = PREFIX .. 'rewrite-request'
if redis.call('GET', key) == ARGV[1] then redis.call('DEL', key) end
"""

log = structlog.get_logger()


class FileRewriter:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._request_key = f"{connection.key_prefix}rewrite-request"
        self._clear_request = connection.register_script(_CLEAR_REQUEST)

    async def request_rewrite(self) -> None:
        await self._connection.execute("INCR", self._request_key)

    async def run(self) -> None:
        """Serve the requests of all workers, until cancelled."""
        while True:
            await asyncio.sleep(CHECK_INTERVAL_SECONDS)
            with suppress(StoreUnavailableError, TimeoutError):  # the request stays
                if await self._connection.execute("EXISTS", self._request_key):
                    await asyncio.sleep(DEBOUNCE_SECONDS)
                    await self._serve_request()

    async def _serve_request(self) -> None:
        execute, lock_key = self._connection.execute, f"{self._connection.key_prefix}rewrite-lock"
        if not await execute("SET", lock_key, 1, "NX", "EX", MIN_REWRITE_INTERVAL_SECONDS):
            return
        request_count = await execute("GET", self._request_key)
        async with asyncio.timeout(MAX_REWRITE_SECONDS):
            # A rewrite that is in progress may have started before the erasure.
            if b"aof_enabled:1" in await self._wait_until_idle():
                await self._execute_if_permitted("BGREWRITEAOF")
                if b"aof_last_bgrewrite_status:err" in await self._wait_until_idle():
                    log.warning("Redis could not rewrite its append-only file after an erasure")
                    return
            save_setting = await self._execute_if_permitted("CONFIG", "GET", "save")
            if save_setting and save_setting[-1]:  # the server also keeps a snapshot
                await self._execute_if_permitted("BGSAVE")
        await self._clear_request(request_count or b"")

    async def _wait_until_idle(self) -> bytes:
        """Return the persistence section of INFO, once the server is writing no file."""
        busy_flags = (b"rewrite_in_progress:1", b"rewrite_scheduled:1", b"bgsave_in_progress:1")
        while True:
            info: bytes = await self._connection.execute("INFO", "persistence")
            if not any(flag in info for flag in busy_flags):
                return info
            await asyncio.sleep(STATUS_INTERVAL_SECONDS)

    async def _execute_if_permitted(self, *command: str) -> list[bytes] | None:
        """Managed servers forbid these commands, and maintain their files themselves."""
        try:
            reply = await self._connection.execute(*command)
        except StoreUnavailableError as error:
            cause = error.args[0]
            is_disabled = isinstance(cause, ResponseError) and any(
                word in str(cause).lower() for word in ("unknown", "allowed", "disabled", "support")
            )
            if is_disabled or isinstance(cause, NoPermissionError):
                return None
            raise
        return reply if isinstance(reply, list) else None
