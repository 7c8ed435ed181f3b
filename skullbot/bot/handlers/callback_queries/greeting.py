"""The button of the greeting that a group gets when the bot is added."""

from skullbot.bot.handlers.callback_queries.lobby import render_joined_toast
from skullbot.bot.handlers.callback_queries.request import TapRequest
from skullbot.bot.rendering.screen import Toast
from skullbot.table.errors import ErrorCode, RejectedError


async def open_lobby(tap: TapRequest) -> Toast:
    """Open a lobby where the greeting is, or join the one that is open there."""
    chat, person, services = tap.message.address, tap.requester.person, tap.services
    if chat.is_private:
        raise RejectedError(ErrorCode.GROUPS_ONLY)
    group = await services.chats.load_profile(chat.chat_id)
    try:
        view = await services.lobbies.open_group_lobby(
            chat,
            person,
            title=tap.message.chat_title,
            topic_name=tap.message.topic_name,
            language=group.language or person.language,
            idempotency_key=tap.query.id,
        )
    except RejectedError as error:
        table_id = await services.chats.find_table_id(chat)
        if error.code is not ErrorCode.CHAT_OCCUPIED or not table_id:
            raise
        view = await services.lobbies.join_table(table_id, tap.requester)
    return render_joined_toast(tap, view)
