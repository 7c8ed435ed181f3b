"""The objects that both front ends and the worker share."""

import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from random import Random, SystemRandom

from skullbot.config import Settings
from skullbot.services import Services
from skullbot.services.commit_bus import CommitBus
from skullbot.services.table_updater import TableUpdater
from skullbot.services.watchers import WatcherService
from skullbot.store.connection import RedisConnection
from skullbot.store.embedded import run_embedded_redis
from skullbot.store.heartbeats import HeartbeatRepository
from skullbot.store.tables import TableRepository
from skullbot.table.values import Frontend
from skullbot.worker.outages import InputSource, OutageMonitor


@dataclass(frozen=True)
class Environment:
    """The sources of time and randomness, which tests replace."""

    get_time: Callable[[], float] = time.time
    create_seed: Callable[[], str] = secrets.token_hex
    rng: Random = field(default_factory=SystemRandom)


class Core:
    def __init__(
        self, settings: Settings, environment: Environment, connection: RedisConnection
    ) -> None:
        self.settings, self.connection = settings, connection
        self.get_time, self.rng = environment.get_time, environment.rng
        self.tables, self.bus = TableRepository(connection), CommitBus(connection)
        self.updater = TableUpdater(self.tables, self.bus, self.get_time, settings.think_seconds)
        self.services = Services.create(
            connection,
            self.bus,
            self.updater,
            default_turn_seconds=settings.turn_seconds,
            think_seconds=settings.think_seconds,
            match_seconds=settings.match_seconds,
            get_time=self.get_time,
            create_seed=environment.create_seed,
        )
        self.watchers = WatcherService(connection, self.bus, self.get_time)
        self.heartbeats = HeartbeatRepository(connection)
        self.input_sources: dict[Frontend, InputSource] = {}  # each front end adds its own
        self.outages = OutageMonitor(self.heartbeats, self.input_sources)


@asynccontextmanager
async def connect_store(settings: Settings) -> AsyncIterator[RedisConnection]:
    async with AsyncExitStack() as stack:
        url = settings.redis_url
        if url is None:
            url = await stack.enter_async_context(run_embedded_redis(settings.data_dir))
        connection = RedisConnection(url, settings.bot_id)
        stack.push_async_callback(connection.close)
        yield connection
