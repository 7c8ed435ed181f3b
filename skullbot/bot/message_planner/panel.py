"""Plans the panel of one seat."""

import copy

from fsm import Phase
from skullbot.bot.message_planner.context import PlanningContext
from skullbot.bot.message_planner.plan import (
    BOARD,
    MessageOperation,
    Method,
    choose_method,
    get_message_state,
)
from skullbot.bot.rate_limiter import MessageCategory
from skullbot.bot.rendering.links import create_message_link
from skullbot.bot.rendering.panel import PanelContext, render_final_panel, render_panel
from skullbot.bot.rendering.practice import render_practice
from skullbot.bot.rendering.screen import Screen, append_button
from skullbot.i18n import get_translator
from skullbot.store.messages import MessageState
from skullbot.table.values import ChatAddress
from skullbot.table.view import TableView

NOTIFY_AFTER_IDLE_SECONDS = 15  # a later turn is a new message, because an edit does not notify
MAX_STALE_SECONDS = 10  # then an update may use the capacity that is reserved against starvation


def plan_panel(context: PlanningContext, seat_index: int) -> MessageOperation | None:
    snapshot, state = context.snapshot, get_message_state(context.states, seat_index)
    repost_count = context.chat_state.panel_repost_counts.get(seat_index, 0)
    is_requested = state.repost_count != repost_count
    turn = context.turns.get(seat_index)
    if not is_requested and _is_suspended(context, seat_index, state):
        return None
    is_reminder_due = turn is not None and context.is_reminder_due(turn, state)
    deadline = turn.displayed_deadline if turn else None
    cache_key = f"{snapshot.version} {deadline}"
    is_displayed = state.message_id is not None and cache_key == state.cache_key
    if (is_displayed and not (is_requested or is_reminder_due)) or not context.is_due(
        state.retry_at
    ):
        return None

    view = snapshot.create_view(seat_index)
    turn_id = turn.id if turn and view.is_my_turn else 0
    reminded_turn_id = turn.id if turn and is_reminder_due else state.reminded_turn_id
    shows_extra_bids = 0 < turn_id == context.chat_state.extra_bid_turn_ids.get(seat_index)
    panel_context = PanelContext(
        deadline if turn_id else None,
        is_reminder=0 < turn_id == reminded_turn_id,
        shows_extra_bids=shows_extra_bids,
        group_link=_get_group_link(context),
    )
    screen = _render_screen(context, view, panel_context)
    if (miniapp := context.config.miniapp) and not view.ending:
        button = miniapp.create_private_button(get_translator(view.language), view.id)
        screen = append_button(screen, button)

    is_away = view.seats[seat_index].is_away and not view.ending
    event_key = "won" if screen.effect_id else "away" if is_away else ""
    is_event = event_key not in ("", state.event_key)
    is_new_turn = state.prompted_turn_id < turn_id
    was_idle = (
        turn is not None
        and min(turn.idle_seconds, context.now - state.reposted_at) > NOTIFY_AFTER_IDLE_SECONDS
    )
    board_notifies = view.options.hidden_moves_on_board and not context.is_unreachable(BOARD)
    notifies = is_event or (
        turn_id > 0
        and not board_notifies
        and (is_reminder_due or (is_new_turn and (was_idle or state.message_id is None)))
    )
    digest = _get_digest(screen, panel_context.group_link)
    method = choose_method(is_requested or notifies, state, digest)
    new_state = copy.replace(
        state,
        page=view.game.round,
        flip_count=view.game.flipped,
        cache_key=cache_key,
        digest=digest,
        repost_count=repost_count,
        reminded_turn_id=reminded_turn_id,
        reposted_at=context.now if notifies else state.reposted_at,
        # An auto-passing seat counts as prompted, so that its timer starts like any other.
        prompted_turn_id=turn.id if turn else state.prompted_turn_id,
        event_key=event_key,
    )
    if state.failure_count:  # Telegram publishes no list of effects, so this one may be invalid
        screen = copy.replace(screen, effect_id=None)
    is_urgent = turn_id > 0 and (is_new_turn or seat_index in context.chat_state.extra_bid_turn_ids)
    if is_urgent or method is Method.SEND or view.ending or view.is_practice:
        categories: tuple[MessageCategory, ...] = (MessageCategory.PROMPT,)
    else:
        categories = _get_update_categories(context, state)
    chat = ChatAddress(snapshot.user_ids[seat_index] or 0)
    return MessageOperation(method, chat, new_state, screen, categories, is_silent=not notifies)


def _is_suspended(context: PlanningContext, seat_index: int, state: MessageState) -> bool:
    view = context.view
    if state.blocked_through_page:  # try again once a round: an unblock may not be reported
        return seat_index not in context.turns or state.blocked_through_page >= view.game.round
    if view.ending:
        return not state.last_sent_id and view.game.winner is None
    return context.is_watching_in_app(seat_index)


def _render_screen(
    context: PlanningContext, view: TableView, panel_context: PanelContext
) -> Screen:
    _ = get_translator(view.language)
    if view.is_practice:
        return render_practice(_, view, panel_context.shows_extra_bids)
    if view.game.winner is not None:
        return render_final_panel(_, view)
    return render_panel(_, view, context.get_table_text(_), panel_context)


def _get_group_link(context: PlanningContext) -> str | None:
    chat, message_id = context.snapshot.chat, context.states.board.last_sent_id
    if chat is None or not message_id or context.is_unreachable(BOARD):
        return None
    return create_message_link(chat, message_id)


def _get_digest(screen: Screen, group_link: str | None) -> int:
    """Exclude `group_link`, which changes with no commit when the board moves.

    Otherwise the next commit would edit every panel, which would reveal an Auto-pass.
    """
    if group_link is None:
        return screen.digest
    rows = [[button for button in row if button.url != group_link] for row in screen.keyboard]
    return copy.replace(screen, keyboard=[row for row in rows if row]).digest


def _get_update_categories(
    context: PlanningContext, state: MessageState
) -> tuple[MessageCategory, ...]:
    game = context.view.game
    shown_count = state.flip_count if state.page == game.round else 0
    shows_flip = game.flipped > shown_count or game.phase in (Phase.PENALTY, Phase.ROUND_END)
    category = MessageCategory.PANEL_REVEAL if shows_flip else MessageCategory.PANEL_UPDATE
    is_starved = context.now - state.updated_at > MAX_STALE_SECONDS
    return (category, MessageCategory.STALE_PANEL) if is_starved else (category,)
