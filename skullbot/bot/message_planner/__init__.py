"""Compares a table with the stored state of its messages, and plans the calls to Telegram. Pure."""

from collections.abc import Container

from skullbot.bot.message_planner.board import plan_board
from skullbot.bot.message_planner.context import PlannerConfig, PlanningContext
from skullbot.bot.message_planner.lobby_messages import list_recipients, plan_lobby_message
from skullbot.bot.message_planner.panel import plan_panel
from skullbot.bot.message_planner.plan import (
    BOARD,
    LobbyRecipient,
    MessageOperation,
    MessagePlan,
    Target,
)
from skullbot.bot.message_planner.spectators import plan_spectator_panel
from skullbot.bot.message_planner.table_changes import plan_table_changes
from skullbot.store.messages import MessageStates
from skullbot.table.snapshot import TableSnapshot


def plan_messages(
    snapshot: TableSnapshot,
    states: MessageStates,
    config: PlannerConfig,
    now: float,
    skipped_targets: Container[object] = (),
) -> MessagePlan:
    context = PlanningContext(snapshot, states, config, now)
    operations = {
        target: operation
        for target in _list_targets(context)
        if target not in skipped_targets and (operation := plan_target(context, target))
    }
    return MessagePlan(operations, plan_table_changes(context), context.wake_at)


def plan_target(context: PlanningContext, target: Target) -> MessageOperation | None:
    if target is BOARD:
        return plan_board(context)
    if isinstance(target, LobbyRecipient):
        if target.user_id in context.snapshot.spectators:
            return plan_spectator_panel(context, target)
        return plan_lobby_message(context, target)
    return plan_panel(context, target)


def _list_targets(context: PlanningContext) -> list[Target]:
    """In order of priority: prompts, the board, then the other private messages."""
    user_ids = [] if context.view.is_lobby else context.snapshot.user_ids
    others = [i for i, user_id in enumerate(user_ids) if user_id and i not in context.turns]
    board: list[Target] = [BOARD] if context.has_board else []
    return [*context.turns, *board, *others, *list_recipients(context)]
