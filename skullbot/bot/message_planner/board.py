"""Plans the group's messages. There is one page, or message, for each round and for the result."""

import copy

from fsm import Phase
from skullbot.bot.chat_state import BOARD_KEY
from skullbot.bot.message_planner.context import PlanningContext
from skullbot.bot.message_planner.plan import MessageOperation, Method, choose_method
from skullbot.bot.rate_limiter import MessageCategory
from skullbot.bot.rendering.board import BoardContext, render_board, render_round_summaries
from skullbot.bot.rendering.final_board import render_final_board
from skullbot.bot.rendering.links import create_private_link
from skullbot.bot.rendering.lobby import render_lobby
from skullbot.bot.rendering.screen import append_button
from skullbot.i18n import get_translator
from skullbot.store.messages import MessageState
from skullbot.table.values import ChatAddress

# Between reposts that follow users' messages, as a multiple of that between requested reposts.
AUTOMATIC_REPOST_INTERVAL = 0.5


def plan_board(context: PlanningContext) -> MessageOperation | None:
    view, state, chat = context.view, context.states.board, context.snapshot.chat
    assert chat is not None
    # A request ends the wait between probes of a blocked chat: it may have been unblocked.
    skips_wait = state.blocked_through_page and _is_requested(context)
    if not skips_wait and not context.is_due(state.retry_at):
        return None
    if view.is_lobby:
        return _plan_lobby(context, chat, state)
    is_round_over = view.is_result_held or view.game.winner is not None
    page = view.game.round + is_round_over
    if max(state.page, 1) < page:
        return _plan_round_summaries(context, chat, state, page - 1)
    if view.is_result_held and not view.is_paused:
        return None  # the summary stays the last message until the next round begins
    if view.game.winner is not None:
        return _plan_final_board(context, chat, state, page)
    if view.is_flip_pending and not view.is_paused:
        return None  # the group's next slot is for the tile's face
    return _plan_round(context, chat, state, max(page, state.page))


def _plan_lobby(
    context: PlanningContext, chat: ChatAddress, state: MessageState
) -> MessageOperation | None:
    view, is_options_open = context.view, context.chat_state.is_options_open
    is_repost, cache_key = _is_repost_due(context), str(context.snapshot.version)
    if (state.message_id is None and view.ending) or (
        cache_key == state.cache_key and not is_repost
    ):
        return None
    screen = render_lobby(get_translator(view.language), view, is_options_open)
    if state.message_id is None:
        categories: tuple[MessageCategory, ...] = (MessageCategory.LOBBY,)
    elif is_options_open:
        categories = (MessageCategory.LOBBY, MessageCategory.LOBBY_EDIT)
    else:
        categories = (MessageCategory.LOBBY_EDIT,)
    method = choose_method(is_repost, state, screen.digest)
    new_state = _create_state(context, method, 0, cache_key, screen.digest)
    return MessageOperation(method, chat, new_state, screen, categories, is_silent=is_repost)


def _plan_round(
    context: PlanningContext, chat: ChatAddress, state: MessageState, page: int
) -> MessageOperation | None:
    snapshot, view, turns = context.snapshot, context.view, context.turns
    is_on_board = view.options.hidden_moves_on_board
    turn_id = max([turn.id for turn in turns.values()], default=0)
    is_reminder_due = any(context.is_reminder_due(turn, state) for turn in turns.values())
    reminded_turn_id = turn_id if is_reminder_due else state.reminded_turn_id
    board_context = BoardContext(
        min([turn.displayed_deadline or 0 for turn in turns.values()], default=None),
        # A mention notifies, so it is only for those whom no private message does.
        {i: snapshot.user_ids[i] for i in turns if is_on_board or context.is_unreachable(i)},
        is_reminder=0 < turn_id <= reminded_turn_id,
        shows_extra_bids=0 < turn_id == context.chat_state.extra_bid_turn_ids.get(BOARD_KEY),
        private_link=None
        if is_on_board
        else create_private_link(context.config.bot_username, view.id),
    )
    cache_key = f"{snapshot.version} {board_context[:3]}"
    is_repost = _is_repost_due(context)
    if cache_key == state.cache_key and not is_repost:
        return None

    _ = get_translator(view.language)
    screen = render_board(_, view, context.get_table_text(_), board_context)
    if (miniapp := context.config.miniapp) and not view.ending:
        screen = append_button(screen, miniapp.create_group_button(_, view.id))
    digest, event_key = screen.digest, _get_event_key(context)
    is_event = state.page == 0 or is_reminder_due or event_key not in ("", state.event_key)
    is_automatic_repost_due = (
        _has_message_below(context)
        and digest != state.digest
        and (
            context.now - state.reposted_at
            >= AUTOMATIC_REPOST_INTERVAL * context.config.repost_interval_seconds
        )
    )
    mentions = is_reminder_due and bool(board_context.mention_ids)
    moves_to_bottom = not view.ending and (
        is_automatic_repost_due or (is_event and _may_have_message_below(context))
    )
    method = choose_method(is_repost or mentions or moves_to_bottom, state, digest)
    new_state = _create_state(context, method, page, cache_key, digest)
    new_state.prompted_turn_id = max(turn_id, state.prompted_turn_id)
    new_state.reminded_turn_id, new_state.event_key = reminded_turn_id, event_key
    is_first = state.message_id is None or state.page == 0
    is_urgent = (is_first and not state.failure_count) or (
        board_context.shows_extra_bids and state.prompted_turn_id == turn_id
    )
    category = MessageCategory.URGENT_BOARD if is_urgent else MessageCategory.BOARD
    notifies = mentions or (is_first and bool(board_context.mention_ids))
    return MessageOperation(method, chat, new_state, screen, (category,), is_silent=not notifies)


def _plan_round_summaries(
    context: PlanningContext, chat: ChatAddress, state: MessageState, last_round: int
) -> MessageOperation:
    """Turn the board into the summary of its round, and of later rounds that it has missed."""
    _, first_round = get_translator(context.view.language), max(state.page, 1)
    screen, last_included = render_round_summaries(_, context.view, first_round, last_round)
    has_missed_challenge = state.event_key != f"challenge {first_round}"
    is_new = _has_message_below(context) or (
        has_missed_challenge and _may_have_message_below(context)
    )
    method = choose_method(is_new, state, screen.digest)
    new_state = _create_state(context, Method.SEND, last_included + 1, "", 0)
    new_state.message_id = None
    category = MessageCategory.BOARD if state.failure_count else MessageCategory.URGENT_BOARD
    return MessageOperation(method, chat, new_state, screen, (category,), is_final=True)


def _plan_final_board(
    context: PlanningContext, chat: ChatAddress, state: MessageState, page: int
) -> MessageOperation | None:
    if (cache_key := str(context.snapshot.version)) == state.cache_key:
        return None
    screen = render_final_board(get_translator(context.view.language), context.view)
    method = choose_method(False, state, screen.digest)
    is_urgent = method is Method.SEND and not state.failure_count
    category = MessageCategory.URGENT_BOARD if is_urgent else MessageCategory.BOARD
    new_state = _create_state(context, method, page, cache_key, screen.digest)
    return MessageOperation(method, chat, new_state, screen, (category,), is_silent=False)


def _create_state(
    context: PlanningContext, method: Method, page: int, cache_key: str, digest: int
) -> MessageState:
    state = copy.replace(context.states.board, page=page, cache_key=cache_key, digest=digest)
    if method is Method.SEND or state.blocked_through_page:
        state.repost_count = context.chat_state.board_repost_count
    if method is Method.SEND and state.message_id is not None:
        state.reposted_at = context.now
    return state


def _get_event_key(context: PlanningContext) -> str:
    game = context.view.game
    is_challenge = game.phase not in (Phase.PLACING, Phase.BIDDING)
    return f"challenge {game.round}" if is_challenge else ""


def _is_requested(context: PlanningContext) -> bool:
    return context.states.board.repost_count != context.chat_state.board_repost_count


def _is_repost_due(context: PlanningContext) -> bool:
    """Requests within the interval merge into one repost."""
    allowed_at = context.states.board.reposted_at + context.config.repost_interval_seconds
    return _is_requested(context) and not context.view.ending and context.is_due(allowed_at)


def _has_message_below(context: PlanningContext) -> bool:
    states = context.states
    return context.chat_state.has_message_after(states.chat_id, states.board.message_id or 0)


def _may_have_message_below(context: PlanningContext) -> bool:
    """In privacy mode the bot does not receive ordinary messages, so it cannot tell."""
    receives_all_messages = (
        context.config.receives_all_messages or context.chat_state.receives_all_messages
    )
    return not receives_all_messages or _has_message_below(context)
