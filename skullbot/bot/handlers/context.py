"""What every handler has access to."""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from telegram import Bot
from telegram.ext import CallbackContext

from skullbot.bot.chat_state import ChatStateUpdater
from skullbot.bot.client import TelegramClient
from skullbot.bot.command_menus import CommandMenuUpdater
from skullbot.bot.double_taps import DoubleTapGuard
from skullbot.bot.handlers.admins import AdminChecker
from skullbot.bot.rendering.miniapp_links import MiniAppLinks
from skullbot.bot.replies import ReplySender
from skullbot.bot.retries import retry_until_stored
from skullbot.services import Services
from skullbot.store.messages import MessageRepository
from skullbot.tasks import BackgroundTasks


@dataclass(frozen=True)
class Dependencies:
    """The application's `bot_data`."""

    services: Services
    client: TelegramClient
    replies: ReplySender
    admins: AdminChecker
    chat_state: ChatStateUpdater
    messages: MessageRepository
    command_menus: CommandMenuUpdater
    tasks: BackgroundTasks
    double_taps: DoubleTapGuard
    miniapp: MiniAppLinks | None


type BotContext = CallbackContext[Bot, Any, Any, Dependencies]
type Callback[U] = Callable[[U, BotContext], Coroutine[Any, Any, None]]


def with_store_retry[U](callback: Callable[[U, BotContext], Awaitable[None]]) -> Callback[U]:
    """Repeat `callback` until Redis is available. Every handler is idempotent.

    `Application.process_update` does not raise a handler's exception, so without this an update
    would be acknowledged although it was not saved.
    """

    async def run_callback(update: U, context: BotContext) -> None:
        await retry_until_stored(lambda: callback(update, context))

    return run_callback
