"""Tracks when each front end could not receive moves, so that turn timers can be restarted."""

from collections.abc import Mapping
from math import inf
from typing import Protocol

from skullbot.store.heartbeats import MIN_OUTAGE_SECONDS, HeartbeatRepository
from skullbot.table.timers import OutageEnds
from skullbot.table.values import Frontend

HEARTBEAT_SECONDS = 0.5


class InputSource(Protocol):
    """How the moves of one front end reach this process."""

    @property
    def failure_seconds(self) -> float:
        """For how long input has been unable to arrive. 0 while it can."""

    def check_input(self, table_id: str, deadline: float) -> bool:
        """Return whether the table's moves sent before `deadline` are known to be handled.

        If not, start to find out, so that a later call can return True.
        """


class OutageMonitor:
    def __init__(
        self, heartbeats: HeartbeatRepository, sources: Mapping[Frontend, InputSource]
    ) -> None:
        self._heartbeats = heartbeats
        self._sources = sources
        self._outage_ends: OutageEnds = {}
        self._recorded_at = -inf

    async def record_heartbeat_if_due(self, now: float) -> float:
        """Return when the next heartbeat is due."""
        if now >= self._recorded_at + HEARTBEAT_SECONDS:
            is_receiving = {
                f: f in self._sources and not self._sources[f].failure_seconds for f in Frontend
            }
            self._outage_ends = await self._heartbeats.record(is_receiving, now)
            self._recorded_at = now
        return self._recorded_at + HEARTBEAT_SECONDS

    def get_outage_ends(self, now: float) -> OutageEnds:
        """Without a recent heartbeat, an outage may be in progress that is not yet recorded."""
        is_recent = now - self._recorded_at < MIN_OUTAGE_SECONDS
        return self._outage_ends if is_recent else dict.fromkeys(Frontend, now)

    def check_input(self, frontend: Frontend | None, table_id: str, deadline: float) -> bool:
        """See `InputSource.check_input`. A front end with no source has no queue of moves."""
        source = self._sources.get(frontend) if frontend else None
        return source is None or source.check_input(table_id, deadline)
