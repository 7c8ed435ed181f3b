"""/settings, /language and /forget."""

from skullbot.bot.handlers.commands.request import CommandRequest
from skullbot.bot.handlers.users import set_user_language
from skullbot.bot.rendering import notices, options
from skullbot.bot.rendering.screen import Screen
from skullbot.i18n import get_translator, match_language
from skullbot.table.errors import ErrorCode, RejectedError


async def show_settings(request: CommandRequest) -> None:
    request.require_group()
    if not await request.is_from_admin():
        raise RejectedError(ErrorCode.ADMINS_ONLY)
    default_turn_seconds = request.services.lobbies.default_turn_seconds
    request.reply_with_menu(
        options.render_settings(request.translator, request.group.options, default_turn_seconds)
    )


async def choose_language(request: CommandRequest) -> None:
    chat, services = request.chat, request.services
    if not chat.is_private and not await request.is_from_admin():
        raise RejectedError(ErrorCode.ADMINS_ONLY)
    if chosen := match_language(request.argument):
        if chat.is_private:
            await set_user_language(request.dependencies, chat.chat_id, chosen, chosen)
        else:
            await services.chats.set_language(chat.chat_id, chosen, chosen)
        request.reply(Screen(notices.format_language_set(get_translator(chosen))))
    else:
        current = request.profile.language if chat.is_private else request.group.language
        request.reply_with_menu(notices.render_language_menu(request.translator, current))


async def confirm_erasure(request: CommandRequest) -> None:
    person = request.require_requester().person
    question = notices.render_erase_confirmation(request.translator, person.id, person.name)
    request.dependencies.replies.send_question(
        request.chat, question, request.message.id, request.fallback_user_id
    )
