"""The buttons of /settings, /language and /forget."""

from skullbot.bot.handlers import users
from skullbot.bot.handlers.callback_queries.request import TapRequest
from skullbot.bot.rendering import notices, options
from skullbot.bot.rendering.callback_data import parse_option_choice
from skullbot.bot.rendering.screen import Screen, Toast
from skullbot.i18n import LANGUAGE_NAMES, get_translator
from skullbot.table.errors import ErrorCode, RejectedError


async def set_default_option(tap: TapRequest) -> Toast:
    choice = parse_option_choice(tap.data.argument)
    if not await tap.is_from_admin():
        raise RejectedError(ErrorCode.VISIBLE_ADMINS_ONLY)
    group = await tap.services.chats.set_default_option(tap.chat_id, choice)
    default_turn_seconds = tap.services.lobbies.default_turn_seconds
    _ = get_translator(tap.profile.language or group.language or tap.requester.person.language)
    menu = options.render_settings(_, group.options, default_turn_seconds)
    tap.edit_menu(menu)
    return options.render_choice_toast(tap.translator, choice, default_turn_seconds)


async def set_language(tap: TapRequest) -> Toast:
    argument, is_private = tap.data.argument, tap.chat_id == tap.query.user.id
    if argument not in (*LANGUAGE_NAMES, notices.AUTOMATIC_LANGUAGE):
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
    if not is_private and not await tap.is_from_admin():
        raise RejectedError(ErrorCode.VISIBLE_ADMINS_ONLY)
    chosen = argument if argument in LANGUAGE_NAMES else None
    fallback = tap.query.create_person().language
    if is_private:
        await users.set_user_language(tap.dependencies, tap.chat_id, chosen, fallback)
    else:
        await tap.services.chats.set_language(tap.chat_id, chosen, fallback)
    text = notices.format_language_set(get_translator(chosen or fallback))
    tap.edit_menu(Screen(text))
    return Toast(text)


async def erase_user(tap: TapRequest) -> Toast:
    tap.require_own_button()
    await users.erase_user(tap.dependencies, tap.translator, tap.query.user.id)
    text = notices.format_erased(tap.translator)
    tap.edit_menu(Screen(text))
    return Toast(text, is_alert=True)


async def cancel_erasure(tap: TapRequest) -> Toast:
    tap.require_own_button()
    text = notices.format_erasure_cancelled(tap.translator)
    tap.edit_menu(Screen(text))
    return Toast(text)
