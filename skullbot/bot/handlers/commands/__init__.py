"""The command table, from which the handlers, the menus and /help are built."""

from collections.abc import Awaitable, Callable
from enum import Flag, auto
from typing import NamedTuple

from telegram import Update

from fsm import Reason
from skullbot.bot.handlers.chat_events import greet_group
from skullbot.bot.handlers.commands import (
    departures,
    info,
    notifications,
    preferences,
    tables,
    tournaments,
)
from skullbot.bot.handlers.commands.request import CommandRequest
from skullbot.bot.handlers.context import BotContext, Callback, with_store_retry
from skullbot.bot.rendering.errors import format_error
from skullbot.bot.rendering.notices import render_help, render_welcome
from skullbot.errors import StoreUnavailableError
from skullbot.i18n import N_, Translator
from skullbot.table.errors import ErrorCode, RejectedError

type CommandHandlerFunction = Callable[[CommandRequest], Awaitable[None]]


class Menu(Flag):
    GROUP = auto()
    PRIVATE = auto()
    BOTH = GROUP | PRIVATE


class Command(NamedTuple):
    handler: CommandHandlerFunction
    menus: Menu
    description: str


async def show_help(request: CommandRequest) -> None:
    descriptions = {name: command.description for name, command in COMMANDS.items()}
    request.reply(render_help(request.translator, descriptions))


async def handle_start(request: CommandRequest) -> None:
    if request.chat.is_private and request.argument == info.HISTORY_START_ARGUMENT:
        await info.show_history(request)
    elif request.chat.is_private:
        await tables.handle_private_start(request)
    elif request.argument:  # sent by the link that adds the bot, which other updates report too
        language = request.sender.language
        await greet_group(request.dependencies, request.bot_username, request.chat, language)
    else:
        welcome = render_welcome(request.translator, request.bot_username, False)
        request.dependencies.replies.send_reply(request.chat, welcome, request.message.id)


_READ_ONLY_HANDLERS = (show_help, info.show_rules, info.show_stats, info.show_history)

COMMANDS: frozendict[str, Command] = frozendict(
    newgame=Command(tables.open_lobby, Menu.BOTH, N_("Open a table")),
    play=Command(tables.enter_match, Menu.PRIVATE, N_("Quick match with strangers")),
    tournament=Command(tournaments.open_sign_up, Menu.GROUP, N_("Run a tournament")),
    board=Command(tables.show_board, Menu.GROUP, N_("Bring the board to the bottom")),
    hand=Command(tables.show_hand, Menu.BOTH, N_("See your hand")),
    leave=Command(departures.leave_table, Menu.BOTH, N_("Leave the table")),
    kick=Command(departures.show_kick_menu, Menu.BOTH, N_("Remove a player")),
    endgame=Command(departures.end_table, Menu.BOTH, N_("End the table")),
    practice=Command(tables.start_practice, Menu.PRIVATE, N_("Learn against computers")),
    rules=Command(info.show_rules, Menu.BOTH, N_("The rules on one screen")),
    help=Command(show_help, Menu.BOTH, N_("All commands")),
    start=Command(handle_start, Menu.PRIVATE, N_("Welcome")),
    stats=Command(info.show_stats, Menu.BOTH, N_("Your record")),
    top=Command(info.show_leaderboard, Menu.GROUP, N_("The group's leaderboard")),
    history=Command(info.show_history, Menu.BOTH, N_("Your recent games")),
    notify=Command(notifications.set_subscription, Menu.GROUP, N_("Tell me about the next game")),
    settings=Command(preferences.show_settings, Menu.GROUP, N_("The group's default options")),
    language=Command(preferences.choose_language, Menu.BOTH, N_("Change the language")),
    forget=Command(preferences.confirm_erasure, Menu.PRIVATE, N_("Erase what is stored about you")),
)


def get_menu(_: Translator, is_private: bool) -> list[tuple[str, str]]:
    menu = Menu.PRIVATE if is_private else Menu.GROUP
    return [(name, _(c.description)) for name, c in COMMANDS.items() if menu in c.menus]


def create_callback(handler: CommandHandlerFunction) -> Callback[Update]:
    """Adapt `handler` to python-telegram-bot's callback signature."""

    async def handle_command(update: Update, context: BotContext) -> None:
        if not (request := await CommandRequest.load(update, context)):
            return
        try:
            if handler is not preferences.confirm_erasure:
                await _record_contact(request)
        except StoreUnavailableError:
            if handler not in _READ_ONLY_HANDLERS:  # those work while Redis is full
                raise
        await handler(request)

    return with_store_retry(handle_command)


async def _record_contact(request: CommandRequest) -> None:
    dependencies, user_id, profile = request.dependencies, request.sender.id, request.profile
    await dependencies.command_menus.add_chat(user_id, profile.language, request.chat.chat_id)
    if request.chat.is_private and not profile.is_reachable:
        await dependencies.chat_state.request_panel_reposts(user_id)
        await request.services.users.set_reachable(user_id, True)


async def reject_unknown_command(request: CommandRequest) -> None:
    raise RejectedError(ErrorCode.UNKNOWN_COMMAND)


async def reply_with_error(update: Update, context: BotContext, code: ErrorCode | Reason) -> None:
    is_redelivery = code is ErrorCode.ALREADY_DONE
    if not is_redelivery and (request := await CommandRequest.load(update, context)):
        request.reply_text(format_error(request.translator, code))
