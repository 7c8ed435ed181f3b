"""Builds the `telegram.ext.Application`: its handlers, and its one error handler."""

from typing import Any, cast

import structlog
from telegram import Bot, Update
from telegram.ext import (
    Application,
    CommandHandler,
    MessageHandler,
    TypeHandler,
    filters,
)

from skullbot import metrics
from skullbot.bot.handlers import callback_queries, chat_events, commands
from skullbot.bot.handlers.callback_queries.request import CallbackQuery
from skullbot.bot.handlers.context import BotContext, Dependencies, with_store_retry
from skullbot.bot.handlers.group_messages import note_group_message
from skullbot.bot.parsing import GroupMessage, MembershipChange
from skullbot.errors import StoreUnavailableError
from skullbot.table.errors import ErrorCode, RejectedError

type BotApplication = Application[Bot, BotContext, Any, Any, Dependencies, None]

log = structlog.get_logger()


def build_application(bot: Bot, dependencies: Dependencies) -> BotApplication:
    """The result has no updater: `polling` and `webhook` pass updates to it, through `dispatcher`.

    No handler may use `block=False`, or its update would be acknowledged before it is saved.
    """
    builder = Application.builder().bot(bot).updater(None).job_queue(None)
    application = cast(BotApplication, builder.build())
    application.bot_data = dependencies

    # `parsing` leaves an entity only on a message that is a command.
    application.add_handlers(
        [
            TypeHandler(CallbackQuery, with_store_retry(callback_queries.handle_callback_query)),
            TypeHandler(MembershipChange, with_store_retry(chat_events.handle_membership_change)),
            TypeHandler(GroupMessage, note_group_message),
            *[
                CommandHandler(name, commands.create_callback(command.handler))
                for name, command in commands.COMMANDS.items()
            ],
            MessageHandler(filters.TEXT, commands.create_callback(commands.reject_unknown_command)),
            MessageHandler(filters.ALL, with_store_retry(chat_events.handle_service_message)),
        ]
    )
    application.add_error_handler(with_store_retry(handle_error))
    return application


async def handle_error(update: object, context: BotContext) -> None:
    """Tell the user why their request was rejected, or that it failed."""
    if isinstance(context.error, StoreUnavailableError):  # too old by now for an answer to help
        log.error("an update was dropped, because Redis stayed unavailable")
        return
    if isinstance(context.error, RejectedError):
        code = context.error.code
    else:
        code = ErrorCode.INTERNAL_ERROR
        metrics.FAULTS.inc()
        log.error("an update could not be handled", exc_info=context.error)
    if isinstance(update, CallbackQuery):
        await callback_queries.answer_with_error(update, context, code)
    elif isinstance(update, Update) and update.message and update.message.text:
        await commands.reply_with_error(update, context, code)
