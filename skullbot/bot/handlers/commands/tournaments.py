"""/tournament, its deep links, and what /board, /leave and /endgame do to a tournament."""

from contextlib import suppress

from skullbot.bot.handlers.commands.request import CommandRequest
from skullbot.bot.rendering.tournaments import render_cancellation_question, render_signed_up
from skullbot.services.requests import Requester
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.texts.links import LinkKind, StartArgument
from skullbot.tournament.durations import Schedule, parse_schedule
from skullbot.tournament.model import Status, Tournament


async def open_sign_up(request: CommandRequest) -> None:
    request.require_group()
    tournaments, schedule = request.services.tournaments, parse_schedule(request.argument)
    if schedule == Schedule() and (current := await tournaments.find_current(request.chat)):
        await tournaments.request_repost(current.id, request.idempotency_key)
        return
    await tournaments.open_sign_up(
        request.chat,
        None if request.is_anonymous else request.sender,
        schedule,
        title=request.chat_title,
        language=request.chat_language,
        idempotency_key=request.idempotency_key,
    )


async def repost_cards(request: CommandRequest) -> bool:
    """Return False if the chat has no open tournament."""
    tournaments = request.services.tournaments
    in_chat = await tournaments.list_in_chat(request.chat.chat_id)
    tournament_ids = [t.id for t in in_chat if t.chat.topic_id == request.chat.topic_id]
    for tournament_id in tournament_ids:
        await tournaments.request_repost(tournament_id, request.idempotency_key + tournament_id)
    return bool(tournament_ids)


async def find_target_tournament(request: CommandRequest) -> Tournament | None:
    """In a group that has no table, a table command applies to the current tournament."""
    if request.chat.is_private or await request.services.chats.find_table_id(request.chat):
        return None
    return await request.services.tournaments.find_current(request.chat)


async def leave_tournament(request: CommandRequest, tournament: Tournament) -> None:
    if tournament.status is Status.PLAYING:
        raise RejectedError(ErrorCode.PRIVATE_ONLY)
    await request.services.tournaments.leave_tournament(tournament.id, request.require_requester())


async def cancel_tournament(request: CommandRequest, tournament: Tournament) -> None:
    requester = Requester(request.sender, request.chat.chat_id, request.idempotency_key)
    is_admin = requester.person.id != tournament.organizer_id and await request.is_from_admin()
    _, may_cancel = request.translator, is_admin or requester.person.id == tournament.organizer_id
    # An anonymous admin's tap cannot be authorized, so their command is not confirmed.
    if may_cancel and tournament.status is Status.PLAYING and not request.is_anonymous:
        request.reply_with_menu(render_cancellation_question(_, tournament))
        return
    await request.services.tournaments.cancel_tournament(tournament.id, requester, is_admin)
    request.reply_text(_("This tournament was cancelled."))


async def open_link(request: CommandRequest, link: StartArgument) -> bool:
    """Return False if the link means nothing for its sender. It signs nobody up."""
    tournaments = request.services.tournaments
    if (
        link.kind is LinkKind.TOURNAMENT_APP
        and link.id
        and (miniapp := request.dependencies.miniapp)
    ):
        request.reply(miniapp.render_tournament_launcher(request.translator, link.id))
        return True
    with suppress(RejectedError):
        if link.kind is LinkKind.WATCH:
            await tournaments.resume_watching(link.id, request.sender)
            return True
        tournament = await tournaments.load_tournament(link.id)
        if request.sender.id not in tournament.user_ids or not tournament.is_open:
            return False
        if tournament.status is Status.SIGN_UP:
            request.reply(render_signed_up(request.translator, tournament))
            return True
        # On a user's first contact, their panels have just been reposted.
        if not request.profile.is_reachable:
            return bool(await request.services.games.list_table_ids(request.sender.id))
        return bool(await request.dependencies.chat_state.request_panel_reposts(request.sender.id))
    return False
