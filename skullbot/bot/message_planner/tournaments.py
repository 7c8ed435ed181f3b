"""Plans a tournament's one message in its group, and its entrants' private reminders."""

import copy
from collections.abc import Container

from skullbot.bot.message_planner.context import BasePlanningContext, PlannerConfig
from skullbot.bot.message_planner.plan import (
    BOARD,
    LobbyRecipient,
    MessageOperation,
    MessagePlan,
    Method,
    Target,
    choose_method,
    get_message_state,
)
from skullbot.bot.rate_limiter import MessageCategory
from skullbot.bot.rendering.screen import append_button
from skullbot.bot.rendering.tournaments import render_reminder, render_tournament
from skullbot.i18n import get_translator
from skullbot.store.messages import MessageStates
from skullbot.table.options import DAY_SECONDS
from skullbot.table.values import ChatAddress
from skullbot.tournament.model import Status
from skullbot.tournament.snapshot import TournamentSnapshot

# Reminders use spare capacity, so that 96 of them delay no other table's prompts.
_REMINDER_CATEGORIES = (MessageCategory.PANEL_REVEAL, MessageCategory.STALE_PANEL)


class TournamentPlanner(BasePlanningContext):
    def __init__(
        self, snapshot: TournamentSnapshot, states: MessageStates, config: PlannerConfig, now: float
    ) -> None:
        super().__init__(states, config, now)
        self._snapshot, self._tournament = snapshot, snapshot.tournament
        self._languages = {e.user_id: e.language for e in snapshot.tournament.entrants}

    def plan_messages(self, skipped_targets: Container[object] = ()) -> MessagePlan:
        user_ids = dict.fromkeys([*self._tournament.user_ids, *self.states.lobby_messages])
        targets: list[Target] = [BOARD, *map(LobbyRecipient, user_ids)]
        operations = {
            target: operation
            for target in targets
            if target not in skipped_targets and (operation := self.plan_target(target))
        }
        return MessagePlan(operations, None, self.wake_at)

    def plan_target(self, target: Target) -> MessageOperation | None:
        return (
            self._plan_reminder(target) if isinstance(target, LobbyRecipient) else self._plan_card()
        )

    def _plan_card(self) -> MessageOperation | None:
        tournament, state = self._tournament, self.states.board
        interval = self.config.repost_interval_seconds
        is_requested = tournament.is_open and state.repost_count != tournament.repost_count
        if not (is_requested and state.blocked_through_page) and not self.is_due(state.retry_at):
            return None
        event_key = self._get_event_key()
        is_event = event_key not in ("", state.event_key)
        is_repost = is_requested and self.is_due(state.reposted_at + interval)
        _ = get_translator(tournament.language)
        screen = render_tournament(_, self._snapshot, self.config.bot_username)
        if (miniapp := self.config.miniapp) and tournament.is_open:
            screen = append_button(screen, miniapp.create_tournament_button(_, tournament.id))
        method = choose_method(is_event or is_repost, state, screen.digest)
        is_scoreboard_edit = method is Method.EDIT and tournament.status is Status.PLAYING
        if method is Method.NONE or (
            is_scoreboard_edit and not self.is_due(state.updated_at + interval)
        ):
            return None
        new_state = copy.replace(state, digest=screen.digest, event_key=event_key)
        if method is Method.SEND or state.blocked_through_page:
            new_state.repost_count = tournament.repost_count
        if is_repost:
            new_state.reposted_at = self.now
        if is_event and not state.failure_count:
            categories: tuple[MessageCategory, ...] = (MessageCategory.URGENT_BOARD,)
        elif method is Method.SEND:
            categories = (MessageCategory.LOBBY, MessageCategory.LOBBY_EDIT)
        else:
            categories = (MessageCategory.LOBBY_EDIT,)
        is_silent = not is_event and state.last_sent_id > 0
        return MessageOperation(method, tournament.chat, new_state, screen, categories, is_silent)

    def _get_event_key(self) -> str:
        """Return the latest event for which the group gets a new message, and not an edit."""
        tournament = self._tournament
        if tournament.status is Status.PLAYING:
            return f"stage {len(tournament.stages)}"
        if tournament.status is Status.FINISHED:
            return "champion"
        if self._is_reminder_due():
            return f"reminder {tournament.starts_at}"
        is_distant = tournament.starts_at - tournament.opened_at > 2 * DAY_SECONDS
        is_tomorrow = is_distant and self.is_due(tournament.starts_at - DAY_SECONDS)
        return "tomorrow" if tournament.is_open and is_tomorrow else ""

    def _is_reminder_due(self) -> bool:
        tournament = self._tournament
        is_scheduled = tournament.status is Status.SIGN_UP and tournament.reminder_at > 0
        return is_scheduled and self.is_due(tournament.reminder_at)

    def _plan_reminder(self, target: LobbyRecipient) -> MessageOperation | None:
        """A reminder follows a change of time or a cancellation, and is deleted at the start."""
        tournament, user_id = self._tournament, target.user_id
        state, chat = get_message_state(self.states, target), ChatAddress(user_id)
        is_obsolete = tournament.status not in (Status.SIGN_UP, Status.CANCELLED)
        if is_obsolete or user_id not in self._languages:
            has_state = user_id in self.states.lobby_messages
            return MessageOperation(Method.DELETE, chat, state) if has_state else None
        event_key = f"reminder {tournament.starts_at}" if self._is_reminder_due() else ""
        if not event_key and state.message_id is None:
            return None
        if user_id in self._snapshot.unreachable_user_ids or self.is_unreachable(target):
            return None
        screen = render_reminder(get_translator(self._languages[user_id]), tournament)
        method = choose_method(event_key not in ("", state.event_key), state, screen.digest)
        if method is Method.NONE or not self.is_due(state.retry_at):
            return None
        new_state = copy.replace(state, digest=screen.digest, event_key=event_key)
        return MessageOperation(method, chat, new_state, screen, _REMINDER_CATEGORIES, False)
