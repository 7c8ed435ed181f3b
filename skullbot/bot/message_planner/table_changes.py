"""Decides when a turn timer runs: only while its player can see the prompt."""

from fsm import Phase
from skullbot.bot.message_planner.context import PlanningContext
from skullbot.bot.message_planner.plan import BOARD, TableChanges, Target, get_message_state
from skullbot.table.values import Frontend


def plan_table_changes(context: PlanningContext) -> TableChanges | None:
    view = context.view
    if view.ending or view.is_practice:
        return None
    started_turn_ids, stopped_seat_indexes = {}, []
    for seat_index, turn in context.turns.items():
        if context.is_watching_in_app(seat_index):
            continue
        targets = _get_prompt_targets(context, seat_index)
        # With no group, an unreachable user has blocked the bot, which must not stall the table.
        if not targets and context.has_board:
            if turn.timer_frontend:
                stopped_seat_indexes.append(seat_index)
        elif turn.timer_frontend is not Frontend.CHAT and all(
            get_message_state(context.states, t).prompted_turn_id >= turn.id for t in targets
        ):
            started_turn_ids[seat_index] = turn.id
    is_blocked = context.has_board and context.is_unreachable(BOARD)
    blocked_change = None if is_blocked == view.is_chat_blocked else is_blocked
    if not (started_turn_ids or stopped_seat_indexes or blocked_change is not None):
        return None
    return TableChanges(started_turn_ids, stopped_seat_indexes, blocked_change)


def _get_prompt_targets(context: PlanningContext, seat_index: int) -> list[Target]:
    """Return the messages that must show the prompt before the seat's timer starts."""
    view = context.view
    candidates: list[Target] = [seat_index, BOARD] if context.has_board else [seat_index]
    reachable = [target for target in candidates if not context.is_unreachable(target)]
    # A shouting timeout is so short that the delay of either message would use it up.
    is_shouting = view.options.shouting and view.game.phase is Phase.BIDDING
    if is_shouting:
        return reachable
    return reachable[-1:] if view.options.hidden_moves_on_board else reachable[:1]
