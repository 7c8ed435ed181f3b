"""Tells subscribers that a table has changed, in this process or in another."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from skullbot.errors import StoreUnavailableError
from skullbot.store import pubsub
from skullbot.store.connection import RedisConnection
from skullbot.store.tables import COMMITS_CHANNEL
from skullbot.table.model import Table


class TableCommitted(NamedTuple):
    table_id: str
    is_local: bool
    # A local change carries its result, which saves a load. Redis carries no table state.
    is_leased: bool = False
    table: Table | None = None
    encoded_timers: bytes | None = None
    due_at: float = 0  # when a worker has something to do


class CommitSubscriber(Protocol):
    def handle_commit(self, event: TableCommitted) -> None: ...

    def handle_reconnect(self) -> None:
        """Events from other processes may have been lost: reload what is cached."""


class CommitBus:
    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._subscribers: list[CommitSubscriber] = []

    def add_subscriber(self, subscriber: CommitSubscriber) -> None:
        self._subscribers.append(subscriber)

    def publish(self, event: TableCommitted) -> None:
        """Deliver to this process. The script that saved the change has told the others."""
        for subscriber in self._subscribers:
            subscriber.handle_commit(event)

    @contextmanager
    def reload_after_lost_reply(self, table_id: str) -> Iterator[None]:
        """A write whose reply is lost may have been applied, so make the subscribers reload."""
        try:
            yield
        except StoreUnavailableError:
            self.publish(TableCommitted(table_id, is_local=False))
            raise

    async def run(self) -> None:
        """Deliver the commits of other processes, until cancelled."""
        await pubsub.subscribe(
            self._connection, COMMITS_CHANNEL, self._handle_message, self._handle_connect
        )

    def _handle_message(self, message: bytes) -> None:
        text = message.decode(errors="replace")  # "<table id> <version> <client id>"
        if not text.endswith(self._connection.client_id):
            self.publish(TableCommitted(text.partition(" ")[0], is_local=False))

    def _handle_connect(self) -> None:
        for subscriber in self._subscribers:
            subscriber.handle_reconnect()
