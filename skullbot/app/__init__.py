"""Constructs the application's objects from the settings, starts them and stops them.

A handler only saves a change and answers the tap. The commit makes the table due, the scheduler
leases it, and its synchronizer then edits the messages. docs/architecture.md has the diagram.
"""

import asyncio
import gc
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack

import structlog

from skullbot import http_server
from skullbot.app.chat import ChatFrontend
from skullbot.app.core import Core, Environment, connect_store
from skullbot.app.miniapp import create_miniapp
from skullbot.app.worker import create_schedulers
from skullbot.bot import profile, setup
from skullbot.bot.transport import connect_bot
from skullbot.config import Settings
from skullbot.store.bot_profile import BotProfileRepository
from skullbot.store.file_rewriter import FileRewriter
from skullbot.worker.scheduler import Scheduler

MAX_FAILURE_SECONDS = 30  # then /healthz fails
# While a review runs in its thread, the event loop waits this long after each system call.
GIL_SWITCH_SECONDS = 0.0002

log = structlog.get_logger()


async def run(
    settings: Settings,
    on_ready: Callable[[], None] = lambda: None,
    environment: Environment | None = None,
) -> None:
    """Run until cancelled. The exit stack stops the parts in reverse order, in less than 5 s."""
    async with AsyncExitStack() as stack:
        token = settings.token.get_secret_value()
        bot = await stack.enter_async_context(
            connect_bot(token, settings.api_url, settings.proxy_url)
        )
        connection = await stack.enter_async_context(connect_store(settings))
        durability_warnings = await connection.check_server()

        core = Core(settings, environment or Environment(), connection)
        chat, miniapp = ChatFrontend(core, bot), None
        await chat.application.initialize()
        if settings.miniapp_url:
            miniapp = create_miniapp(core, settings.miniapp_url, bot.username, chat.admins)
        scheduler, tournament_scheduler = create_schedulers(core, chat.synchronizer_factory)

        @stack.push_async_callback
        async def finish_work() -> None:
            await chat.update_tasks.drain(0.5)
            await asyncio.gather(
                scheduler.stop(1.2),
                tournament_scheduler.stop(1.2),
                chat.outgoing_tasks.drain(1.2),
                chat.acknowledge_updates(),
            )
            await chat.outgoing_tasks.drain(0.2)

        routes = chat.routes + http_server.create_monitoring_routes(
            settings,
            lambda: _get_health_problem(chat, scheduler),
            core.tables.count_open_tables,
            core.services.matchmaking.count_waiting_users,
        )
        if miniapp:
            stack.push_async_callback(core.watchers.stop)
            await stack.enter_async_context(
                http_server.serve_http(settings, routes + miniapp.routes)
            )
            stack.push_async_callback(miniapp.stop)
        elif settings.webhook_url or settings.port:
            await stack.enter_async_context(http_server.serve_http(settings, routes))
        await setup.configure_update_source(bot, settings.webhook_url, settings.webhook_secret)

        if durability_warnings:
            log.warning(" ".join(durability_warnings))
        log.info("running", bot=bot.username, updates="webhook" if chat.routes else "polling")
        _tune_interpreter()
        on_ready()
        async with asyncio.TaskGroup() as group:
            group.create_task(chat.source.run())
            group.create_task(scheduler.run())
            group.create_task(tournament_scheduler.run())
            group.create_task(core.bus.run())
            group.create_task(core.watchers.run())
            if miniapp:
                group.create_task(miniapp.run())
            group.create_task(chat.notification_sender.run())
            group.create_task(core.services.users.prepare_erasures())
            group.create_task(FileRewriter(connection).run())
            group.create_task(
                profile.publish_profile(bot, BotProfileRepository(connection), settings.miniapp_url)
            )


def _get_health_problem(chat: ChatFrontend, scheduler: Scheduler) -> str | None:
    if scheduler.is_store_unavailable:
        return "Redis is unavailable"
    source_problem = "the webhook fails" if chat.routes else "polling Telegram fails"
    failure_seconds = {
        source_problem: chat.source.failure_seconds,
        "sending to Telegram fails": chat.client.failure_seconds,
        "tables are overdue": scheduler.overdue_seconds,
    }
    return next(
        (p for p, seconds in failure_seconds.items() if seconds > MAX_FAILURE_SECONDS), None
    )


def _tune_interpreter() -> None:
    gc.freeze()  # start-up objects are permanent, so the collector need not scan them
    gc.set_threshold(20_000)  # above what calls in flight allocate and free by themselves
    sys.setswitchinterval(GIL_SWITCH_SECONDS)
