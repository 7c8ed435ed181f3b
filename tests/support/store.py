"""Direct access to the bot's repositories, for tests and benchmarks."""

from time import time

from skullbot.services.commit_bus import CommitBus
from skullbot.services.records import RecordService
from skullbot.services.results import ResultService
from skullbot.services.reviews import ReviewService
from skullbot.services.table_updater import TableUpdater
from skullbot.store.archive import ArchiveRepository
from skullbot.store.connection import RedisConnection
from skullbot.store.profiles import ProfileRepository
from skullbot.store.records import RecordRepository
from skullbot.store.schedule import TableSchedule
from skullbot.store.tables import TableRepository
from skullbot.store.timers import TimerRepository


class Store:
    def __init__(self, url, bot_id):
        self.connection = connection = RedisConnection(url, bot_id)
        self.tables = TableRepository(connection)
        self.timers = TimerRepository(connection)
        self.schedule = TableSchedule(connection)
        self.profiles = ProfileRepository(connection)
        self.records = RecordRepository(connection)
        self.updater = TableUpdater(self.tables, CommitBus(connection), time)
        self.results = ResultService(self.records, self.updater)
        self.reviews = ReviewService(ArchiveRepository(connection))
        self.record_service = RecordService(connection, time)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.connection.close()
