"""Keeps the stored record of who is watching equal to this process's sockets."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from skullbot.errors import StoreUnavailableError
from skullbot.services.commit_bus import CommitBus, TableCommitted
from skullbot.store.connection import RedisConnection
from skullbot.store.watchers import WatcherRepository
from skullbot.tasks import BackgroundTasks

HEARTBEAT_SECONDS = 1
STOP_TIMEOUT_SECONDS = 0.3


class WatcherService:
    def __init__(
        self, connection: RedisConnection, bus: CommitBus, get_time: Callable[[], float]
    ) -> None:
        self._repository = WatcherRepository(connection)
        self._bus = bus
        self._get_time = get_time
        self._user_ids: dict[str, frozenset[int]] = {}  # by table id; no set is empty
        self._unsaved_table_ids: set[str] = set()
        self._tasks = BackgroundTasks()

    def set_watchers(self, table_id: str, user_ids: frozenset[int]) -> None:
        """Save in the background that `user_ids` are watching the table in this process."""
        if user_ids == self._user_ids.get(table_id, frozenset()):
            return
        if user_ids:
            self._user_ids[table_id] = user_ids
        else:
            del self._user_ids[table_id]
        self._tasks.start(self._save(table_id))

    async def run(self) -> None:
        """Every worker runs this, with or without a Mini App: it also cleans up after others."""
        while True:
            with suppress(StoreUnavailableError):
                stored_count = await self._repository.renew_heartbeat(self._get_time())
                table_ids, self._unsaved_table_ids = self._unsaved_table_ids, set()
                if stored_count < len(self._user_ids):  # the heartbeat had expired
                    table_ids.update(self._user_ids)
                await asyncio.gather(*map(self._save, table_ids))
            await asyncio.sleep(HEARTBEAT_SECONDS)

    async def stop(self) -> None:
        """Remove this worker's entries now, rather than when its heartbeat expires."""
        self._user_ids.clear()
        with suppress(StoreUnavailableError, TimeoutError):
            async with asyncio.timeout(STOP_TIMEOUT_SECONDS):
                await self._repository.renew_heartbeat(self._get_time(), expiry_seconds=0)
        await self._tasks.drain(0)

    async def _save(self, table_id: str) -> None:
        user_ids = self._user_ids.get(table_id, ())
        try:
            is_leased = await self._repository.save(table_id, user_ids, self._get_time())
        except StoreUnavailableError:
            self._unsaved_table_ids.add(table_id)
            return
        if is_leased is not None:
            self._bus.publish(TableCommitted(table_id, True, is_leased))
