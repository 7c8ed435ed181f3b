"""Rejects the second touch of a double tap, which may land on a keyboard that was just redrawn."""

from skullbot.store.connection import RedisConnection
from skullbot.store.taps import TapRepository
from skullbot.table.errors import ErrorCode, RejectedError

GUARD_INTERVAL = 0.3  # as a multiple of the think time


class DoubleTapGuard:
    def __init__(self, connection: RedisConnection, think_seconds: float) -> None:
        self._taps = TapRepository(connection)
        self._interval_seconds = GUARD_INTERVAL * think_seconds

    async def acquire(self, user_id: int, table_id: str, query_id: str) -> None:
        """Raise if the user has just tapped another button of the same table."""
        if self._interval_seconds and not await self._taps.record_if_first(
            f"{user_id}:{table_id}", query_id, self._interval_seconds
        ):
            raise RejectedError(ErrorCode.DOUBLE_TAP)

    async def release(self, user_id: int, table_id: str) -> None:
        """Call after a tap that changed nothing, so that the next one is accepted."""
        if self._interval_seconds:
            await self._taps.delete(f"{user_id}:{table_id}")
