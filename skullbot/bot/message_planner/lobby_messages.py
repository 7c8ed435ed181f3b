"""Plans the private messages that are not panels, such as lobbies with no group and invitations."""

import copy

from skullbot.bot.message_planner.context import PlanningContext
from skullbot.bot.message_planner.plan import (
    LobbyRecipient,
    MessageOperation,
    Method,
    choose_method,
    get_message_state,
)
from skullbot.bot.rate_limiter import MessageCategory
from skullbot.bot.rendering import lobby
from skullbot.bot.rendering.screen import Screen, append_button
from skullbot.i18n import get_translator
from skullbot.table.values import ChatAddress, TableKind

_EDIT_CATEGORIES = (MessageCategory.PANEL_REVEAL, MessageCategory.STALE_PANEL)


def list_recipients(context: PlanningContext) -> list[LobbyRecipient]:
    """Return the users who may need a message, and those who have one."""
    snapshot, user_ids = context.snapshot, dict.fromkeys(context.states.lobby_messages)
    user_ids |= dict.fromkeys(snapshot.spectators)
    if context.view.is_lobby:
        user_ids |= dict.fromkeys(
            [*snapshot.invited_user_languages, *filter(None, snapshot.user_ids)]
        )
    return [LobbyRecipient(user_id) for user_id in user_ids]


def plan_lobby_message(context: PlanningContext, target: LobbyRecipient) -> MessageOperation | None:
    state, chat = get_message_state(context.states, target), ChatAddress(target.user_id)
    snapshot, user_id = context.snapshot, target.user_id
    if (screen := _render_screen(context, user_id)) is None:
        has_state = user_id in context.states.lobby_messages
        return MessageOperation(Method.DELETE, chat, state) if has_state else None
    view = context.view
    if (miniapp := context.config.miniapp) and user_id in snapshot.user_ids and not view.ending:
        _ = get_translator(snapshot.create_user_view(user_id).language)
        screen = append_button(screen, miniapp.create_private_button(_, view.id))
    repost_count = 0
    if user_id in snapshot.user_ids:
        repost_count = context.chat_state.panel_repost_counts.get(
            snapshot.user_ids.index(user_id), 0
        )
    # The count is by seat index, so a vacated seat can cause one needless repost.
    is_requested = repost_count != state.repost_count and not context.view.ending
    is_suspended = (
        context.is_unreachable(target)
        or screen.digest == state.digest
        or (state.message_id is None if context.view.ending else _is_in_app(context, user_id))
    )
    if (is_suspended and not is_requested) or not context.is_due(state.retry_at):
        return None
    method = choose_method(is_requested, state, screen.digest)
    new_state = copy.replace(state, digest=screen.digest, repost_count=repost_count)
    categories = (MessageCategory.PROMPT,) if method is Method.SEND else _EDIT_CATEGORIES
    return MessageOperation(method, chat, new_state, screen, categories, is_silent=False)


def _is_in_app(context: PlanningContext, user_id: int) -> bool:
    return user_id in context.snapshot.watching_user_ids


def _render_screen(context: PlanningContext, user_id: int) -> Screen | None:
    snapshot, view = context.snapshot, context.view
    if not view.is_lobby:
        return None
    if language := snapshot.invited_user_languages.get(user_id):
        return None if view.ending else lobby.render_invitation(get_translator(language), view)
    if user_id not in snapshot.user_ids:
        return None
    view = snapshot.create_user_view(user_id)
    _ = get_translator(view.language)
    if view.ending:
        return lobby.render_closed_lobby(_, view.ending) if view.kind.has_private_lobby else None
    if view.kind is TableKind.MATCH:
        return lobby.render_match_queue(_, view)
    if view.kind is TableKind.INVITE:
        is_options_open = context.chat_state.is_options_open
        return lobby.render_invite_lobby(_, view, is_options_open, context.config.bot_username)
    return lobby.render_blocked_lobby_notice(_, view) if view.is_chat_blocked else None
