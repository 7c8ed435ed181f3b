"""The interface through which the worker updates a front end that it does not import."""

import asyncio
from typing import Protocol

from skullbot.table.snapshot import TableSnapshot
from skullbot.tournament.snapshot import TournamentSnapshot


class Synchronizer[S](Protocol):
    """Updates the display of one table or tournament, for the duration of one lease."""

    @property
    def is_busy(self) -> bool:
        """Whether calls are in flight. The lease is held until there are none."""

    def synchronize(self, snapshot: S, now: float) -> float:
        """Start the calls that `snapshot` requires. Return when more are due if nothing changes."""

    def encode_state(self) -> bytes:
        """Return the state to store with the table for the next lease."""

    def cancel(self) -> None: ...


class SynchronizerFactory(Protocol):
    @property
    def backlog_ends_at(self) -> float:
        """When the last queued call will be sent."""

    def create_synchronizer(
        self, state: bytes | None, is_inherited: bool, progress: asyncio.Event
    ) -> Synchronizer[TableSnapshot]:
        """The synchronizer sets `progress` whenever one of its calls completes."""

    def create_tournament_synchronizer(
        self, state: bytes | None, is_inherited: bool, progress: asyncio.Event
    ) -> Synchronizer[TournamentSnapshot]: ...
