"""The buttons that open a table, fill it and start its game."""

from skullbot.bot.handlers.callback_queries.request import TapRequest
from skullbot.bot.handlers.practice import start_or_resume_practice
from skullbot.bot.handlers.private_tables import enter_or_show_match, open_or_show_invite_lobby
from skullbot.bot.rendering import options
from skullbot.bot.rendering.callback_data import parse_option_choice
from skullbot.bot.rendering.links import create_private_link
from skullbot.bot.rendering.screen import Toast
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.notation import parse_number
from skullbot.table.options import ADULT_VARIANTS, Level
from skullbot.table.values import TableKind
from skullbot.table.view import TableView
from skullbot.texts.tables import format_name_notice


async def join_table(tap: TapRequest) -> Toast:
    try:
        view = await tap.services.lobbies.join_table(tap.table_id, tap.requester)
    except RejectedError as error:
        if error.code is not ErrorCode.ALREADY_SEATED:
            raise
        view = await tap.services.games.load_view(tap.table_id, tap.requester)
        if redirect := _redirect_to_private_chat(tap, view):
            return redirect
        raise
    return render_joined_toast(tap, view)


def render_joined_toast(tap: TapRequest, view: TableView) -> Toast:
    _ = tap.translator
    if view.options.hidden_moves_on_board or view.kind.has_private_lobby:
        return Toast(_("You are in."))
    return _redirect_to_private_chat(tap, view) or Toast(
        _("You are in. Your tiles will be in our private chat.")
    )


def _redirect_to_private_chat(tap: TapRequest, view: TableView) -> Toast | None:
    """The bot cannot write first. Clients open the URL only if the answer has no text."""
    if tap.profile.is_reachable or tap.chat_id > 0 or view.options.hidden_moves_on_board:
        return None
    return Toast(url=create_private_link(tap.bot_username, view.id))


async def leave_lobby(tap: TapRequest) -> Toast:
    _ = tap.translator
    await tap.services.lobbies.leave_lobby(tap.table_id, tap.requester)
    return Toast(_("You left the table."))


async def add_computer(tap: TapRequest) -> Toast:
    _ = tap.translator
    await tap.services.lobbies.add_computer(tap.table_id, tap.requester)
    return Toast(_("A computer sits down."))


async def remove_computer(tap: TapRequest) -> Toast:
    _ = tap.translator
    await tap.services.lobbies.remove_computer(tap.table_id, tap.requester)
    return Toast(_("A computer leaves."))


async def start_game(tap: TapRequest) -> Toast:
    _ = tap.translator
    view = await tap.services.lobbies.start_game(tap.table_id, tap.requester)
    toast = Toast(_("The game is on! Everyone lays a first tile."))
    return _redirect_to_private_chat(tap, view) or toast


async def toggle_options(tap: TapRequest) -> Toast:
    _, is_open = tap.translator, bool(parse_number(tap.data.argument))
    view = await tap.services.games.load_view(tap.table_id, tap.requester)
    view.require_lobby()
    if view.seat_index is None and not await tap.is_from_admin():
        raise RejectedError(ErrorCode.NOT_SEATED)
    await tap.dependencies.chat_state.set_options_open(tap.table_id, is_open, tap.query.id)
    return Toast(_("Opening the options…") if is_open else _("Options saved."))


async def set_option(tap: TapRequest) -> Toast:
    choice, lobbies = parse_option_choice(tap.data.argument), tap.services.lobbies
    view = await tap.services.games.load_view(tap.table_id, tap.requester)
    # The lookup is a call to Telegram, so it is made only where it can matter.
    needs_lookup = view.seat_index is None or choice.option in ADULT_VARIANTS
    is_admin = needs_lookup and await tap.is_from_admin()
    await lobbies.set_option(tap.table_id, tap.requester, choice, is_admin)
    return options.render_choice_toast(tap.translator, choice, lobbies.default_turn_seconds)


async def join_rematch(tap: TapRequest) -> Toast:
    previous = await tap.services.games.load_view(tap.table_id, tap.requester)
    if previous.is_practice:
        return await start_practice(tap, previous.options.level)
    if previous.kind is TableKind.MATCH:  # strangers get no invitation; they meet in the queue
        return await enter_match(tap)
    view = await tap.services.lobbies.join_rematch(tap.table_id, tap.requester)
    return render_joined_toast(tap, view)


async def start_practice(tap: TapRequest, level: Level | None = None) -> Toast:
    _ = tap.translator
    tap.require_private_chat()
    await start_or_resume_practice(tap.dependencies, tap.requester, level)
    return Toast(_("Good luck!"))


async def open_invite_lobby(tap: TapRequest) -> Toast:
    _ = tap.translator
    await open_or_show_invite_lobby(tap.dependencies, tap.requester)
    return Toast(_("You are in."))


async def enter_match(tap: TapRequest) -> Toast:
    if not await enter_or_show_match(tap.dependencies, tap.requester):
        raise RejectedError(ErrorCode.ALREADY_IN_MATCH)
    return Toast(format_name_notice(tap.translator))
