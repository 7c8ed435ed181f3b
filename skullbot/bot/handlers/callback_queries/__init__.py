"""Routes a tap on a button to its handler. Every tap is answered with a toast."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from fsm import Reason
from skullbot.bot.addresses import MessageLocation
from skullbot.bot.handlers.callback_queries import (
    departures,
    game,
    greeting,
    lobby,
    menus,
    records,
    tournaments,
)
from skullbot.bot.handlers.callback_queries.request import CallbackQuery, TapRequest
from skullbot.bot.handlers.context import BotContext
from skullbot.bot.rendering.callback_data import CallbackAction, CallbackData, parse_callback_data
from skullbot.bot.rendering.errors import format_error
from skullbot.bot.rendering.screen import Toast
from skullbot.errors import StoreUnavailableError
from skullbot.i18n import get_translator
from skullbot.table.errors import ErrorCode, RejectedError

_HANDLERS: frozendict[CallbackAction, Callable[[TapRequest], Awaitable[Toast]]] = frozendict(
    {
        CallbackAction.JOIN: lobby.join_table,
        CallbackAction.LEAVE: lobby.leave_lobby,
        CallbackAction.ADD_COMPUTER: lobby.add_computer,
        CallbackAction.REMOVE_COMPUTER: lobby.remove_computer,
        CallbackAction.START: lobby.start_game,
        CallbackAction.TOGGLE_OPTIONS: lobby.toggle_options,
        CallbackAction.SET_OPTION: lobby.set_option,
        CallbackAction.REMATCH: lobby.join_rematch,
        CallbackAction.PRACTICE: lobby.start_practice,
        CallbackAction.INVITE: lobby.open_invite_lobby,
        CallbackAction.QUICK_MATCH: lobby.enter_match,
        CallbackAction.SHOW_HAND: game.show_hand,
        CallbackAction.RETURN: game.return_to_seat,
        CallbackAction.SHOW_STACK: game.show_last_stack,
        CallbackAction.HINT: game.show_hint,
        CallbackAction.AUTO_PASS: game.toggle_auto_pass,
        CallbackAction.MORE_BIDS: game.show_extra_bids,
        CallbackAction.LEAVE_TABLE: departures.leave_table,
        CallbackAction.END_TABLE: departures.end_table,
        CallbackAction.KICK_MENU: departures.show_kick_menu,
        CallbackAction.KICK: departures.kick_user,
        CallbackAction.VOTE_TO_END: departures.vote_to_end,
        CallbackAction.CONCEDE: departures.concede_and_end,
        CallbackAction.SIGN_UP: tournaments.join_tournament,
        CallbackAction.WITHDRAW: tournaments.leave_tournament,
        CallbackAction.SET_DELAY: tournaments.set_delay,
        CallbackAction.SET_WEEKLY: tournaments.set_weekly,
        CallbackAction.START_TOURNAMENT: tournaments.start_tournament,
        CallbackAction.CANCEL_TOURNAMENT: tournaments.cancel_or_confirm,
        CallbackAction.CONFIRM_CANCELLATION: tournaments.confirm_cancellation,
        CallbackAction.KEEP_TOURNAMENT: tournaments.keep_tournament,
        CallbackAction.WATCH: tournaments.watch_table,
        CallbackAction.STOP_WATCHING: tournaments.stop_watching,
        CallbackAction.SET_DEFAULT: menus.set_default_option,
        CallbackAction.SET_LANGUAGE: menus.set_language,
        CallbackAction.ERASE: menus.erase_user,
        CallbackAction.CANCEL_ERASE: menus.cancel_erasure,
        CallbackAction.NEW_GAME: greeting.open_lobby,
        CallbackAction.STATS: records.show_stats_page,
        CallbackAction.HISTORY: records.show_history_page,
        CallbackAction.REVIEW: records.show_review,
    }
)

_READ_ONLY_ACTIONS = (CallbackAction.SHOW_HAND, CallbackAction.HINT, CallbackAction.REVIEW)
_MENU_ACTIONS = (
    CallbackAction.LEAVE_TABLE,
    CallbackAction.END_TABLE,
    CallbackAction.KICK_MENU,
    CallbackAction.KICK,
    CallbackAction.CONCEDE,
)
_TOURNAMENT_CARD_ACTIONS = (
    CallbackAction.SIGN_UP,
    CallbackAction.WITHDRAW,
    CallbackAction.START_TOURNAMENT,
    CallbackAction.WATCH,
)


async def handle_callback_query(query: CallbackQuery, context: BotContext) -> None:
    dependencies, data = context.bot_data, parse_callback_data(query.data)
    if (message := query.message) is None:
        raise RejectedError(ErrorCode.WRONG_CHAT)
    is_guarded = data.action not in _READ_ONLY_ACTIONS
    if is_guarded:
        await dependencies.double_taps.acquire(query.user.id, data.table_id, query.id)
    try:
        toast = await _run_handler(context, query, message, data)
    except RejectedError:
        if is_guarded:
            await dependencies.double_taps.release(query.user.id, data.table_id)
        await _delete_if_duplicate(context, message, data)
        raise
    dependencies.client.answer_callback_query(query.id, toast, query.received_at)
    await _delete_if_duplicate(context, message, data)


async def _run_handler(
    context: BotContext, query: CallbackQuery, message: MessageLocation, data: CallbackData
) -> Toast:
    dependencies = context.bot_data
    if data.action is CallbackAction.MOVE:  # needs no profile, which saves a round trip to Redis
        return await game.play_move(dependencies, query, message, data)
    profile = await dependencies.services.users.load_profile(query.user.id)
    request = TapRequest(dependencies, context.bot.username, query, message, data, profile)
    toast = await _HANDLERS[data.action](request)
    if request.chat_id < 0 and data.action is not CallbackAction.ERASE:
        await dependencies.command_menus.add_chat(query.user.id, profile.language, request.chat_id)
    return toast


async def _delete_if_duplicate(
    context: BotContext, message: MessageLocation, data: CallbackData
) -> None:
    """A send that got no response may have left a message, whose id only a tap reveals."""
    is_tournament = data.action in _TOURNAMENT_CARD_ACTIONS
    if data.table_id and data.action not in _MENU_ACTIONS:
        with suppress(StoreUnavailableError):  # the tap itself must not be repeated
            states = await context.bot_data.messages.load(data.table_id, is_tournament)
            if states.is_duplicate(message.chat.id, message.message_id):
                context.bot_data.client.delete_message(message.chat.id, message.message_id)


async def answer_with_error(
    query: CallbackQuery, context: BotContext, code: ErrorCode | Reason
) -> None:
    profile = await context.bot_data.services.users.load_profile(query.user.id)
    text = format_error(get_translator(query.create_person(profile.language).language), code)
    context.bot_data.client.answer_callback_query(query.id, Toast(text), query.received_at)
