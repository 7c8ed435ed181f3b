"""The buttons of a game."""

from skullbot.bot.addresses import MessageLocation
from skullbot.bot.handlers.callback_queries.request import CallbackQuery, TapRequest
from skullbot.bot.handlers.context import Dependencies
from skullbot.bot.rendering import practice, toasts
from skullbot.bot.rendering.callback_data import CallbackData
from skullbot.bot.rendering.screen import Toast
from skullbot.i18n import get_translator
from skullbot.services.requests import Requester
from skullbot.table.notation import parse_move_id, parse_number


async def play_move(
    dependencies: Dependencies, query: CallbackQuery, message: MessageLocation, data: CallbackData
) -> Toast:
    move = parse_move_id(data.argument)
    # No idempotency key: a move id names its position, so a repeat is illegal by itself.
    requester = Requester(query.create_person(), message.chat.id)
    view = await dependencies.services.games.play_move(data.table_id, requester, move)
    return toasts.render_move_toast(get_translator(view.language), view, move)


async def show_hand(tap: TapRequest) -> Toast:
    view = await tap.services.games.load_view(tap.table_id, tap.requester)
    view.require_seat_in_game()
    return toasts.render_hand_alert(tap.translator, view)


async def return_to_seat(tap: TapRequest) -> Toast:
    _ = tap.translator
    await tap.services.games.return_to_seat(tap.table_id, tap.requester)
    return Toast(_("Welcome back! The seat is yours again."))


async def show_last_stack(tap: TapRequest) -> Toast:
    _, round_number = tap.translator, parse_number(tap.data.argument)
    await tap.services.games.show_last_stack(tap.table_id, tap.requester, round_number)
    return Toast(_("The board now shows what you had placed."))


async def show_hint(tap: TapRequest) -> Toast:
    view, advice = await tap.services.games.get_hint(tap.table_id, tap.requester)
    return practice.render_hint(tap.translator, view, advice)


async def toggle_auto_pass(tap: TapRequest) -> Toast:
    _, round_number = tap.translator, parse_number(tap.data.argument)
    view = await tap.services.games.toggle_auto_pass(tap.table_id, tap.requester, round_number)
    if view.is_auto_passing:
        return Toast(_("Auto-pass is on. Nobody else can tell."))
    return Toast(_("Auto-pass is off."))


async def show_extra_bids(tap: TapRequest) -> Toast:
    _, is_shown = tap.translator, bool(parse_number(tap.data.argument))
    await tap.services.games.load_view(tap.table_id, tap.requester)  # authorizes the chat
    await tap.dependencies.chat_state.show_extra_bids(
        tap.table_id, tap.query.user.id, is_on_board=tap.chat_id < 0, is_shown=is_shown
    )
    return Toast(_("Choose a bid"))
