"""The handlers of a table's actions. The services decide who may do what."""

from skullbot.miniapp.presenter.lobby import CHOICES_BY_ID
from skullbot.miniapp.presenter.viewer import create_hint_note
from skullbot.miniapp.protocol import Note
from skullbot.miniapp.routes import HOME_ROUTE
from skullbot.miniapp.screens.private_lobbies import enter_match
from skullbot.miniapp.screens.request import ActionHandler, Navigation, Notice, Request
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.notation import parse_number
from skullbot.table.options import ADULT_VARIANTS
from skullbot.table.values import TableKind
from skullbot.texts.status import format_end_votes


async def join_table(request: Request) -> None:
    chat, requester = request.snapshot.chat, request.requester
    if chat and request.user_id not in request.snapshot.invited_user_languages:
        requester = await request.require_group_member(chat.chat_id)
    await request.services.lobbies.join_table(request.table_id, requester)


async def add_computer(request: Request) -> None:
    await request.services.lobbies.add_computer(request.table_id, request.requester)


async def remove_computer(request: Request) -> None:
    await request.services.lobbies.remove_computer(request.table_id, request.requester)


async def set_option(request: Request) -> None:
    if not (choice := CHOICES_BY_ID.get(request.argument)):
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
    is_admin = choice.option in ADULT_VARIANTS and await request.is_from_admin()
    await request.services.lobbies.set_option(request.table_id, request.requester, choice, is_admin)


async def start_game(request: Request) -> None:
    await request.services.lobbies.start_game(request.table_id, request.requester)


async def leave_table(request: Request) -> Navigation | None:
    """In a game the table stays on display, with the button to return."""
    view = await request.services.games.leave_table(request.table_id, request.requester)
    return Navigation(HOME_ROUTE) if view.is_lobby or view.ending else None


async def return_to_seat(request: Request) -> None:
    await request.services.games.return_to_seat(request.table_id, request.requester)


async def kick_user(request: Request) -> None:
    games, is_admin = request.services.games, await request.is_from_admin()
    await games.kick_user(request.table_id, request.requester, request.argument, is_admin)


async def request_end(request: Request) -> Notice | None:
    view = await request.services.games.request_end(request.table_id, request.user_id, False, "")
    return None if view.ending else Notice(format_end_votes(request.translator, view))


async def vote_to_end(request: Request) -> None:
    games = request.services.games
    await games.vote_to_end(request.table_id, request.requester, parse_number(request.argument))


async def toggle_auto_pass(request: Request) -> None:
    games = request.services.games
    await games.toggle_auto_pass(
        request.table_id, request.requester, parse_number(request.argument)
    )


async def show_last_stack(request: Request) -> None:
    games = request.services.games
    await games.show_last_stack(request.table_id, request.requester, parse_number(request.argument))


async def show_hint(request: Request) -> Note:
    view, advice = await request.services.games.get_hint(request.table_id, request.requester)
    return create_hint_note(request.translator, view, advice)


async def join_rematch(request: Request) -> Navigation:
    lobbies = request.services.lobbies
    previous = await request.services.games.load_view(request.table_id, request.requester)
    if previous.is_practice:
        table_id, _is_new = await lobbies.start_practice(request.requester, previous.options.level)
        return Navigation(table_id)
    if previous.kind is TableKind.MATCH:
        return await enter_match(request)
    try:
        return Navigation((await lobbies.join_rematch(previous.id, request.requester)).id)
    except RejectedError as error:
        if error.code not in (ErrorCode.ALREADY_SEATED, ErrorCode.ALREADY_STARTED):
            raise
        return Navigation(HOME_ROUTE)  # it lists the table, if the user has joined in the chat


ACTIONS: frozendict[str, ActionHandler] = frozendict(
    join=join_table,
    add_computer=add_computer,
    remove_computer=remove_computer,
    option=set_option,
    start=start_game,
    leave=leave_table,
    resume=return_to_seat,
    kick=kick_user,
    end=request_end,
    vote=vote_to_end,
    auto_pass=toggle_auto_pass,
    show_stack=show_last_stack,
    hint=show_hint,
    rematch=join_rematch,
)
