"""/leave, /kick and /endgame."""

from contextlib import suppress

from skullbot.bot.handlers.commands import tournaments
from skullbot.bot.handlers.commands.request import CommandRequest
from skullbot.bot.rendering import table_menus
from skullbot.bot.rendering.callback_data import CallbackAction
from skullbot.bot.rendering.names import escape_html
from skullbot.services.requests import Requester
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.values import TableKind
from skullbot.table.view import TableView


async def leave_table(request: CommandRequest) -> None:
    if tournament := await tournaments.find_target_tournament(request):
        await tournaments.leave_tournament(request, tournament)
        return
    _, requester = request.translator, request.require_requester()
    views = await _load_candidate_views(request)
    if len(views) > 1:
        request.reply_with_menu(
            table_menus.render_table_choice(
                _, views, CallbackAction.LEAVE_TABLE, _("Which table do you want to leave?")
            )
        )
        return
    view = await request.services.games.leave_table(views[0].id, requester)
    lines = table_menus.format_left(_, view)
    if not request.chat.is_private and len(lines) > 1:
        lines[0] = _(
            "{name} is away: a computer plays.", name=escape_html(_, requester.person.name)
        )
    # A group's lobby and a practice panel show the change themselves.
    if not view.is_practice and (request.chat.is_private or not view.is_lobby):
        request.reply_text(*lines)


async def show_kick_menu(request: CommandRequest) -> None:
    if view := await _choose_view(request, CallbackAction.KICK_MENU):
        is_host = view.seat_index is not None and view.seat_index == view.host_index
        view.require_kickable_seats(is_host or await request.is_from_admin())
        request.reply_with_menu(table_menus.render_kick_menu(request.translator, view))


async def end_table(request: CommandRequest) -> None:
    if tournament := await tournaments.find_target_tournament(request):
        await tournaments.cancel_tournament(request, tournament)
        return
    if not (view := await _choose_view(request, CallbackAction.END_TABLE)):
        return
    _, is_admin = request.translator, await request.is_from_admin()
    user_id = None if request.is_anonymous else request.sender.id
    view = await request.services.games.request_end(
        view.id, user_id, is_admin, request.idempotency_key
    )
    outcome = table_menus.render_end_outcome(_, view, user_id if is_admin else None)
    if not view.ending or (view.is_lobby and not view.kind.has_host):
        request.reply_with_menu(outcome)
    elif not view.is_lobby and not request.chat.is_private:  # the board may be out of sight
        request.reply(outcome)


async def _choose_view(request: CommandRequest, action: CallbackAction) -> TableView | None:
    """Return the only table that the command can mean, or else reply with a choice.

    A group's table is managed in the group, where its players see the command.
    """
    _, views = request.translator, await _load_candidate_views(request)
    if request.chat.is_private:
        views = [view for view in views if view.kind is not TableKind.GROUP]
    if not views:
        raise RejectedError(ErrorCode.NO_TABLE)
    if len(views) == 1:
        return views[0]
    request.reply_with_menu(table_menus.render_table_choice(_, views, action, _("Which table?")))
    return None


async def _load_candidate_views(request: CommandRequest) -> list[TableView]:
    """Return the group's table. In private, the sender's tables, preferring those with no group."""
    games, requester = request.services.games, Requester(request.sender, request.chat.chat_id)
    if not request.chat.is_private:
        return [await games.load_view(await request.require_table_id(), requester)]
    views = []
    for table_id in await games.list_table_ids(request.sender.id):
        with suppress(RejectedError):
            views.append(await games.load_view(table_id, requester))
    if not views:
        raise RejectedError(ErrorCode.NO_HAND)
    present = [view for view in views if not view.seats[view.seat_index or 0].is_away]
    return [view for view in present if view.kind is not TableKind.GROUP] or present or views[:1]
