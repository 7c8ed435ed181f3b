"""Commands that open and show tables."""

from skullbot.bot.handlers.commands import tournaments
from skullbot.bot.handlers.commands.request import CommandRequest
from skullbot.bot.handlers.practice import start_or_resume_practice
from skullbot.bot.handlers.private_tables import enter_or_show_match, open_or_show_invite_lobby
from skullbot.bot.rendering import notices
from skullbot.bot.rendering.errors import format_error
from skullbot.bot.rendering.lobby import render_link_rejection
from skullbot.bot.rendering.screen import Screen
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.options import LEVELS
from skullbot.texts.links import LinkKind, parse_start_argument


async def open_lobby(request: CommandRequest) -> None:
    if request.chat.is_private:
        await open_or_show_invite_lobby(request.dependencies, request.require_requester())
        return
    try:
        await request.services.lobbies.open_group_lobby(
            request.chat,
            None if request.is_anonymous else request.sender,
            title=request.chat_title,
            topic_name=request.topic_name,
            language=request.chat_language,
            idempotency_key=request.idempotency_key,
        )
    except RejectedError as error:
        if error.code is not ErrorCode.CHAT_OCCUPIED:
            raise
        table_id = await request.require_table_id()
        board = (await request.dependencies.messages.load(table_id)).board
        if board.message_id is None or board.blocked_through_page:  # nothing to point to
            await request.dependencies.chat_state.request_board_repost(table_id)
        else:
            request.reply(Screen(format_error(request.translator, error.code)), board.message_id)


async def show_board(request: CommandRequest) -> None:
    if request.chat.is_private:
        await show_hand(request)
        return
    if table_id := await request.services.chats.find_table_id(request.chat):
        chat_state = request.dependencies.chat_state
        await chat_state.request_board_repost(table_id, request.idempotency_key)
    elif not await tournaments.repost_cards(request):
        raise RejectedError(ErrorCode.NO_TABLE)


async def show_hand(request: CommandRequest) -> None:
    chat_state, user_id = request.dependencies.chat_state, request.require_requester().person.id
    if request.chat.is_private or await tournaments.find_target_tournament(request):
        if not await chat_state.request_panel_reposts(user_id):
            is_seated = await request.services.games.list_table_ids(user_id)
            raise RejectedError(ErrorCode.NOT_STARTED if is_seated else ErrorCode.NO_HAND)
        return
    table_id = await request.require_table_id()
    await chat_state.request_panel_repost(table_id, user_id, request.idempotency_key)
    if not request.profile.is_reachable:
        request.reply(
            notices.render_private_link(request.translator, request.bot_username, table_id)
        )


async def start_practice(request: CommandRequest) -> None:
    if not request.chat.is_private:
        request.reply(
            notices.render_private_link(request.translator, request.bot_username, "practice")
        )
        return
    level = next((level for level in LEVELS if level == request.argument.lower()), None)
    if request.argument and not level:
        raise RejectedError(ErrorCode.UNKNOWN_LEVEL)
    await start_or_resume_practice(request.dependencies, request.require_requester(), level)


async def enter_match(request: CommandRequest) -> None:
    if request.chat.is_private:
        await enter_or_show_match(request.dependencies, request.require_requester())
    else:  # the link leads to the welcome, which says what strangers will see
        request.reply(notices.render_private_link(request.translator, request.bot_username, "play"))


async def _join_by_link(request: CommandRequest, table_id: str) -> None:
    try:
        await request.services.lobbies.join_by_link(table_id, request.require_requester())
    except RejectedError as error:
        if error.code is ErrorCode.ALREADY_SEATED:
            await request.dependencies.chat_state.request_panel_repost(table_id, request.sender.id)
        elif error.code in (ErrorCode.ALREADY_DONE, ErrorCode.USER_AT_LIMIT):
            raise
        else:
            request.reply(render_link_rejection(request.translator, error.code))


async def handle_private_start(request: CommandRequest) -> None:
    """A deep link's argument can name a table. Except for an invite link, it seats nobody."""
    _, user_id, argument = request.translator, request.sender.id, request.argument
    games, chat_state = request.services.games, request.dependencies.chat_state
    # On a user's first contact, all their panels have just been reposted.
    needs_repost = request.profile.is_reachable
    link = parse_start_argument(argument)
    if link and link.kind is LinkKind.JOIN:
        await _join_by_link(request, link.id)
    elif link and link.kind is LinkKind.APP and link.id and request.dependencies.miniapp:
        request.reply(request.dependencies.miniapp.render_launcher(_, link.id))
    elif link and await tournaments.open_link(request, link):
        return
    elif argument == "practice":
        await start_or_resume_practice(request.dependencies, request.require_requester())
    elif argument in await games.list_table_ids(user_id):
        view = await games.load_view(argument, request.require_requester())
        if view.is_lobby and not view.kind.has_private_lobby:
            request.reply(notices.render_seated(_, view.title))
        elif needs_repost:
            await chat_state.request_panel_repost(argument, user_id)
    else:
        request.reply(notices.render_welcome(_, request.bot_username, is_private=True))
        if needs_repost:  # the user may have cleared the chat
            await chat_state.request_panel_reposts(user_id)
