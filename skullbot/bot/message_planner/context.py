"""The inputs of one planning pass, and what its parts share."""

from math import inf
from typing import NamedTuple

from skullbot.bot.chat_state import decode_chat_state
from skullbot.bot.message_planner.plan import Target, get_message_state
from skullbot.bot.rendering.miniapp_links import MiniAppLinks
from skullbot.bot.rendering.table_text import TableText, render_table_text
from skullbot.i18n import Translator
from skullbot.store.messages import MessageState, MessageStates
from skullbot.table.snapshot import TableSnapshot, Turn

MAX_CONSECUTIVE_FAILURES = 10  # about a minute of retries; then the chat counts as unreachable


class PlannerConfig(NamedTuple):
    bot_username: str
    repost_interval_seconds: float = 0
    receives_all_messages: bool = False  # privacy mode is off
    miniapp: MiniAppLinks | None = None


class BasePlanningContext:
    def __init__(self, states: MessageStates, config: PlannerConfig, now: float) -> None:
        self.states, self.config, self.now = states, config, now
        self.wake_at = inf

    def is_due(self, time: float) -> bool:
        """If `time` is in the future, also make the plan wake then."""
        if time > self.now:
            self.wake_at = min(self.wake_at, time)
        return time <= self.now

    def is_unreachable(self, target: Target) -> bool:
        state = get_message_state(self.states, target)
        return bool(state.blocked_through_page) or state.failure_count >= MAX_CONSECUTIVE_FAILURES


class PlanningContext(BasePlanningContext):
    def __init__(
        self, snapshot: TableSnapshot, states: MessageStates, config: PlannerConfig, now: float
    ) -> None:
        super().__init__(states, config, now)
        self.snapshot = snapshot
        self.view = view = snapshot.public_view
        self.chat_state = decode_chat_state(snapshot.frontend_state)
        self.has_board = snapshot.chat is not None and not view.is_practice
        self.turns = {index: snapshot.get_turn(index) for index in view.awaited_seat_indexes}

    def get_table_text(self, translator: Translator) -> TableText:
        """Render the public text once for each language."""
        texts: dict[Translator, TableText] = self.snapshot.render_cache
        if translator not in texts:
            texts[translator] = render_table_text(translator, self.view)
        return texts[translator]

    def is_reminder_due(self, turn: Turn, state: MessageState) -> bool:
        return state.reminded_turn_id < turn.id and self.is_due(turn.reminder_at)

    def is_watching_in_app(self, seat_index: int) -> bool:
        return self.snapshot.user_ids[seat_index] in self.snapshot.watching_user_ids
