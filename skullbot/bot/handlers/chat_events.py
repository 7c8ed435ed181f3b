"""Service messages and membership changes."""

from telegram import Update

from skullbot.bot.handlers.context import BotContext, Dependencies
from skullbot.bot.parsing import MembershipChange, get_location
from skullbot.bot.rendering.notices import render_welcome
from skullbot.i18n import DEFAULT_LANGUAGE, get_translator, match_language
from skullbot.table.names import MAX_TITLE_LENGTH, sanitize_name
from skullbot.table.values import ChatAddress


async def handle_service_message(update: Update, context: BotContext) -> None:
    if (message := update.message) is None:
        return
    dependencies, chat_id = context.bot_data, message.chat.id
    chats = dependencies.services.chats
    if message.migrate_to_chat_id:
        await chats.migrate_group(chat_id, message.migrate_to_chat_id)
    elif message.migrate_from_chat_id:
        await chats.migrate_group(message.migrate_from_chat_id, chat_id)
    elif message.left_chat_member:
        await chats.remove_member(chat_id, message.left_chat_member.id)
    elif message.new_chat_title:
        await chats.set_title(chat_id, sanitize_name(message.new_chat_title, MAX_TITLE_LENGTH))
    elif message.forum_topic_reopened:
        await _repost_boards(dependencies, chat_id)
    elif message.write_access_allowed and chat_id > 0:
        await _set_reachable(dependencies, chat_id, True)
    elif any(user.id == context.bot.id for user in message.new_chat_members):
        language_tag = message.from_user.language_code if message.from_user else None
        await greet_group(
            dependencies, context.bot.username, get_location(message).address, language_tag
        )


async def handle_membership_change(change: MembershipChange, context: BotContext) -> None:
    dependencies, chat_id, member = context.bot_data, change.chat.id, change.new_chat_member
    if member.user is None or not member.status or change.chat.type == "channel":
        return
    if member.user.id != context.bot.id:
        if member.has_left:
            await dependencies.services.chats.remove_member(chat_id, member.user.id)
    elif chat_id > 0:
        await _set_reachable(dependencies, chat_id, not member.has_left)
    elif member.has_left:
        await dependencies.replies.reset_greeting(chat_id)
    elif member.can_send_messages:
        await _repost_boards(dependencies, chat_id)
        if change.old_chat_member.has_left:
            language_tag = change.actor.language_code if change.actor else None
            await greet_group(
                dependencies, context.bot.username, ChatAddress(chat_id), language_tag
            )


async def greet_group(
    dependencies: Dependencies, bot_username: str, chat: ChatAddress, language_tag: str | None
) -> None:
    """`language_tag` is that of the user who added the bot. An open table needs no greeting."""
    chats = dependencies.services.chats
    if not await chats.find_table_id(chat):
        group = await chats.load_profile(chat.chat_id)
        _ = get_translator(group.language or match_language(language_tag) or DEFAULT_LANGUAGE)
        await dependencies.replies.send_greeting(chat, render_welcome(_, bot_username, False))


async def _set_reachable(dependencies: Dependencies, user_id: int, is_reachable: bool) -> None:
    await dependencies.services.users.set_reachable(user_id, is_reachable)
    # After a block the repost fails, which moves the user's prompts to the board.
    await dependencies.chat_state.request_panel_reposts(user_id)


async def _repost_boards(dependencies: Dependencies, chat_id: int) -> None:
    """Includes closed tables: a game may have ended while the bot could not write."""
    table_ids = await dependencies.services.chats.list_table_ids(chat_id)
    await dependencies.chat_state.request_board_reposts(table_ids)
    tournaments = dependencies.services.tournaments
    for tournament in await tournaments.list_in_chat(chat_id):
        if (await dependencies.messages.load(tournament.id, True)).board.blocked_through_page:
            await tournaments.request_repost(tournament.id)
