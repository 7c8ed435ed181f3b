"""The buttons of /leave, /kick and /endgame."""

from skullbot.bot.handlers.callback_queries.request import TapRequest
from skullbot.bot.rendering.screen import Toast
from skullbot.bot.rendering.table_menus import format_left, render_end_outcome, render_kick_menu
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.notation import parse_number
from skullbot.table.values import Ending, TableKind
from skullbot.table.view import TableView
from skullbot.texts.status import format_end_votes, format_ending


async def leave_table(tap: TapRequest) -> Toast:
    view = await tap.services.games.leave_table(tap.table_id, tap.requester)
    return tap.close_menu(*format_left(tap.translator, view))


async def end_table(tap: TapRequest) -> Toast:
    _, user_id = tap.translator, tap.query.user.id
    await _load_private_view(tap)
    view = await tap.services.games.request_end(tap.table_id, user_id, False, tap.query.id)
    tap.edit_menu(outcome := render_end_outcome(_, view, None))
    return Toast(outcome.text)


async def show_kick_menu(tap: TapRequest) -> Toast:
    view = await _load_private_view(tap)
    view.require_kickable_seats(view.seat_index == view.host_index)
    tap.edit_menu(menu := render_kick_menu(tap.translator, view))
    return Toast(menu.text)


async def kick_user(tap: TapRequest) -> Toast:
    _, games = tap.translator, tap.services.games
    await games.kick_user(tap.table_id, tap.requester, tap.data.argument, await tap.is_from_admin())
    return tap.close_menu(_("The player was removed from the table."))


async def vote_to_end(tap: TapRequest) -> Toast:
    _, round_number = tap.translator, parse_number(tap.data.argument)
    view = await tap.services.games.vote_to_end(tap.table_id, tap.requester, round_number)
    return Toast(format_ending(_, view.ending) if view.ending else format_end_votes(_, view))


async def concede_and_end(tap: TapRequest) -> Toast:
    tap.require_own_button()
    if not await tap.is_from_admin():
        raise RejectedError(ErrorCode.ADMINS_ONLY)
    await tap.services.games.concede_and_end(tap.table_id, tap.requester)
    return tap.close_menu(format_ending(tap.translator, Ending.STOPPED))


async def _load_private_view(tap: TapRequest) -> TableView:
    view = await tap.services.games.load_view(tap.table_id, tap.requester)
    if view.kind is TableKind.GROUP:
        raise RejectedError(ErrorCode.WRONG_CHAT)
    return view
