"""Plans the private message in which a spectator follows a tournament table."""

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
from skullbot.bot.rendering.panel import render_spectator_panel
from skullbot.bot.rendering.screen import append_button
from skullbot.i18n import get_translator
from skullbot.table.values import ChatAddress


def plan_spectator_panel(
    context: PlanningContext, target: LobbyRecipient
) -> MessageOperation | None:
    state, view = get_message_state(context.states, target), context.view
    spectator, cache_key = (
        context.snapshot.spectators[target.user_id],
        str(context.snapshot.version),
    )
    is_requested = state.repost_count != spectator.repost_count
    is_suspended = cache_key == state.cache_key or context.is_unreachable(target)
    if (is_suspended and not is_requested) or not context.is_due(state.retry_at):
        return None
    _ = get_translator(spectator.language)
    screen = render_spectator_panel(_, view, context.get_table_text(_))
    if (miniapp := context.config.miniapp) and not view.ending:
        screen = append_button(screen, miniapp.create_private_button(_, view.id))
    method = choose_method(is_requested, state, screen.digest)
    new_state = copy.replace(
        state, cache_key=cache_key, digest=screen.digest, repost_count=spectator.repost_count
    )
    category = MessageCategory.PROMPT if method is Method.SEND else MessageCategory.SPECTATOR
    return MessageOperation(method, ChatAddress(target.user_id), new_state, screen, (category,))
