"""Constructs the chat front end."""

from aiohttp import web
from telegram import Bot

from skullbot.app.core import Core
from skullbot.bot.application import build_application
from skullbot.bot.chat_state import ChatStateUpdater
from skullbot.bot.client import TelegramClient
from skullbot.bot.command_menus import CommandMenuUpdater
from skullbot.bot.dispatcher import UpdateDispatcher
from skullbot.bot.double_taps import DoubleTapGuard
from skullbot.bot.handlers.admins import AdminChecker
from skullbot.bot.handlers.commands import get_menu
from skullbot.bot.handlers.context import Dependencies
from skullbot.bot.message_planner.context import PlannerConfig
from skullbot.bot.message_sync import MessageSynchronizerFactory
from skullbot.bot.notification_sender import NotificationSender
from skullbot.bot.polling import Poller
from skullbot.bot.rate_limiter import RateLimiter
from skullbot.bot.rendering.miniapp_links import MiniAppLinks
from skullbot.bot.replies import ReplySender
from skullbot.bot.webhook import Webhook
from skullbot.bot.webhook_monitor import WebhookMonitor
from skullbot.store.command_menus import CommandMenuRepository
from skullbot.store.inbox import InboxRepository
from skullbot.store.messages import MessageRepository
from skullbot.store.notifications import NotificationRepository
from skullbot.store.rate_limits import RateLimitRepository
from skullbot.table.values import Frontend
from skullbot.tasks import BackgroundTasks


class ChatFrontend:
    def __init__(self, core: Core, bot: Bot) -> None:
        settings, connection, get_time = core.settings, core.connection, core.get_time
        self.update_tasks, self.outgoing_tasks = BackgroundTasks(), BackgroundTasks()
        self.admins = AdminChecker(bot)
        rate_limits = RateLimitRepository(connection)
        limiter = RateLimiter(
            rate_limits,
            get_time,
            group_per_minute=settings.group_per_minute,
            private_per_minute=settings.private_per_minute,
            total_per_minute=settings.total_per_minute,
        )
        self.client = client = TelegramClient(bot, rate_limits, self.outgoing_tasks, get_time)
        messages, links = MessageRepository(connection), None
        if settings.miniapp_url:
            links = MiniAppLinks(settings.miniapp_url, bot.username, bool(bot.bot.has_main_web_app))

        config = PlannerConfig(
            bot.username,
            limiter.repost_interval_seconds,
            bool(bot.can_read_all_group_messages),
            links,
        )
        self.synchronizer_factory = MessageSynchronizerFactory(
            client, limiter, core.services, config, get_time
        )
        self.notification_sender = NotificationSender(
            NotificationRepository(connection),
            messages,
            core.services,
            client,
            limiter,
            self.outgoing_tasks,
            get_time,
        )

        dependencies = Dependencies(
            core.services,
            client,
            ReplySender(client, limiter, rate_limits, self.outgoing_tasks, get_time),
            self.admins,
            ChatStateUpdater(core.services.games),
            messages,
            CommandMenuUpdater(
                bot, CommandMenuRepository(connection), get_menu, self.outgoing_tasks
            ),
            self.outgoing_tasks,
            DoubleTapGuard(connection, settings.think_seconds),
            links,
        )
        self.application = build_application(bot, dependencies)
        dispatcher = UpdateDispatcher(self.application, settings.private_per_minute, get_time)
        self.routes: list[web.RouteDef] = []
        self.source: Poller | WebhookMonitor
        if settings.webhook_url:
            self.source = monitor = WebhookMonitor(bot, dispatcher, core.heartbeats, get_time)
            webhook = Webhook(settings.webhook_url, settings.webhook_secret, dispatcher, monitor)
            self.routes = webhook.routes
        else:
            inbox = InboxRepository(connection)
            self.source = Poller(bot, dispatcher, inbox, self.update_tasks, get_time)
        core.input_sources[Frontend.CHAT] = self.source

    async def acknowledge_updates(self) -> None:
        """A webhook's updates are acknowledged by its responses."""
        if isinstance(self.source, Poller):
            await self.source.acknowledge_updates()
