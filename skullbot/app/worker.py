"""Constructs the schedulers of tables and tournaments."""

from skullbot.app.core import Core
from skullbot.bot.message_sync import MessageSynchronizerFactory
from skullbot.services.results import ResultService
from skullbot.store.records import RecordRepository
from skullbot.store.schedule import TableSchedule
from skullbot.worker.scheduler import Scheduler
from skullbot.worker.steps import StepRunner
from skullbot.worker.tournaments import TournamentScheduler


def create_schedulers(
    core: Core, synchronizer_factory: MessageSynchronizerFactory
) -> tuple[Scheduler, TournamentScheduler]:
    schedule = TableSchedule(core.connection)
    steps = StepRunner(
        core.updater,
        core.tables,
        ResultService(RecordRepository(core.connection), core.updater),
        core.services.notifications,
        core.services.tournament_steps,
        core.outages,
        core.settings.think_seconds,
        core.rng,
    )
    scheduler = Scheduler(
        schedule,
        core.tables,
        core.updater,
        steps,
        core.outages,
        synchronizer_factory,
        core.get_time,
    )
    core.bus.add_subscriber(scheduler)
    return scheduler, TournamentScheduler(
        core.services, schedule, synchronizer_factory, core.get_time
    )
