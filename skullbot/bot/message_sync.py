"""Executes the message plan of a leased table or tournament, and records each result."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from math import inf
from typing import Any

from telegram.error import BadRequest, ChatMigrated, RetryAfter, TelegramError

from skullbot import metrics
from skullbot.bot.client import TelegramClient
from skullbot.bot.delivery_errors import Failure, classify_error
from skullbot.bot.message_planner import plan_messages, plan_target
from skullbot.bot.message_planner.context import PlannerConfig, PlanningContext
from skullbot.bot.message_planner.plan import (
    BOARD,
    MessageOperation,
    MessagePlan,
    Method,
    TableChanges,
    Target,
    get_message_state,
    set_message_state,
)
from skullbot.bot.message_planner.tournaments import TournamentPlanner
from skullbot.bot.rate_limiter import MessageCategory, RateLimiter
from skullbot.bot.retries import get_retry_delay
from skullbot.services import Services
from skullbot.store.codec import encode
from skullbot.store.messages import MessageState, MessageStates, decode_message_states
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import Frontend
from skullbot.tournament.snapshot import TournamentSnapshot

RECHECK_SECONDS = 10  # Telegram may delay a call by 8 s
MAX_DUPLICATE_RANGES = 16
# A blocked group is probed at growing intervals: often for ten minutes, and rarely after that.
PROBE_STEP_SECONDS = 3
MAX_FREQUENT_PROBE_SECONDS = 20
FREQUENT_PROBE_COUNT = 30
RARE_PROBE_SECONDS = 300
MAX_REJECTED_EDITS = 3  # then the message is replaced

_TABLE_CHANGES = sentinel("_TABLE_CHANGES")


@dataclass(frozen=True)
class MessageSynchronizerFactory:
    client: TelegramClient
    limiter: RateLimiter
    services: Services
    config: PlannerConfig
    get_time: Callable[[], float]

    @property
    def backlog_ends_at(self) -> float:
        return self.limiter.backlog_ends_at

    def create_synchronizer(
        self, state: bytes | None, is_inherited: bool, progress: asyncio.Event
    ) -> TableSynchronizer:
        return TableSynchronizer(self, self._decode_states(state, is_inherited), progress)

    def create_tournament_synchronizer(
        self, state: bytes | None, is_inherited: bool, progress: asyncio.Event
    ) -> TournamentSynchronizer:
        return TournamentSynchronizer(self, self._decode_states(state, is_inherited), progress)

    def _decode_states(self, state: bytes | None, is_inherited: bool) -> MessageStates:
        states = decode_message_states(state)
        if is_inherited:  # the previous worker's last calls may have arrived, or may still arrive
            states.recheck_at = self.get_time() + RECHECK_SECONDS
            for message in states.list_states():
                message.digest, message.has_unconfirmed_send = 0, True
        return states


class MessageSynchronizer[S: (TableSnapshot, TournamentSnapshot)](ABC):
    """Each message is updated by its own task, so that a slow chat delays no other."""

    def __init__(
        self, factory: MessageSynchronizerFactory, states: MessageStates, progress: asyncio.Event
    ) -> None:
        self._client, self._limiter = factory.client, factory.limiter
        self._services, self._config = factory.services, factory.config
        self._get_time = factory.get_time
        self._states = states
        self._progress = progress
        self._snapshot: S
        self._tasks: dict[Target | _TABLE_CHANGES, asyncio.Task[None]] = {}
        # Denied reservations: the categories that were tried, and when to try them again.
        self._denials: dict[Target, tuple[tuple[MessageCategory, ...], float]] = {}
        self._error: Exception | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks)

    def encode_state(self) -> bytes:
        return encode(self._states)

    def cancel(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    def synchronize(self, snapshot: S, now: float) -> float:
        if self._error:  # raised here, so that the processor handles it
            error, self._error = self._error, None
            raise error
        self._snapshot = snapshot
        self._discard_stale_state(now)
        plan = self._plan_messages(now)
        due_at = min(plan.wake_at, self._states.recheck_at or inf)
        for target, operation in plan.operations.items():
            categories, retry_at = self._denials.get(target, ((), 0))
            if operation.method is Method.NONE:
                previous = get_message_state(self._states, target)
                set_message_state(self._states, target, operation.new_state)
                if operation.new_state.prompted_turn_id > previous.prompted_turn_id:
                    self._progress.set()  # plan again: a timer may start
            elif operation.method is Method.DELETE:
                self._delete_lobby_message(operation)
            elif operation.categories == categories and retry_at > now:
                due_at = min(due_at, retry_at)
            else:
                self._start_task(target, self._deliver(target, operation, snapshot.version))
        if plan.table_changes and _TABLE_CHANGES not in self._tasks:
            self._start_task(_TABLE_CHANGES, self._apply_table_changes(plan.table_changes))
        return due_at

    @abstractmethod
    def _plan_messages(self, now: float) -> MessagePlan:
        """Plan the targets that have no call in flight."""

    @abstractmethod
    def _plan_target(self, target: Target) -> MessageOperation | None: ...

    def _get_current_page(self) -> int:
        return 1

    async def _apply_table_changes(self, changes: TableChanges) -> None:
        raise TypeError(f"{type(self).__name__} has no table to change")

    def _discard_stale_state(self, now: float) -> None:
        states, chat = self._states, self._snapshot.chat
        if chat and chat.chat_id != states.chat_id:
            states.chat_id, states.board = chat.chat_id, MessageState(page=states.board.page)
        if ranges := states.duplicate_ranges:  # they must not keep the id of an erased user
            chat_ids = (states.chat_id, *self._snapshot.user_ids)
            states.duplicate_ranges = [item for item in ranges if item[0] in chat_ids]
        if 0 < states.recheck_at <= now:
            states.recheck_at = 0
            for state in states.list_states():
                state.cache_key, state.digest = "", 0

    def _start_task(self, key: Target | _TABLE_CHANGES, work: Coroutine[Any, Any, None]) -> None:
        def finish_task(task: asyncio.Task[None]) -> None:
            del self._tasks[key]
            if not task.cancelled() and isinstance(error := task.exception(), Exception):
                self._error = error
            self._progress.set()

        self._tasks[key] = asyncio.create_task(work)
        self._tasks[key].add_done_callback(finish_task)

    def _delete_lobby_message(self, operation: MessageOperation) -> None:
        user_id = operation.chat.chat_id
        if message_id := self._states.lobby_messages.pop(user_id).message_id:
            self._client.delete_message(user_id, message_id)

    async def _deliver(self, target: Target, planned: MessageOperation, version: int) -> None:
        slot = await self._limiter.acquire_slot(planned.chat.chat_id, *planned.categories)
        if not slot.is_granted:
            self._denials[target] = (planned.categories, slot.time)
            return
        operation: MessageOperation | None = planned
        if self._snapshot.version != version:  # the table changed during the wait
            operation = self._plan_target(target)
        if operation and operation.chat == planned.chat and operation.categories:
            await self._execute(target, operation)

    async def _execute(self, target: Target, operation: MessageOperation) -> None:
        state = get_message_state(self._states, target)
        set_message_state(self._states, target, state)
        state.cache_key, state.digest = "", 0  # unknown until Telegram responds
        chat, new_state = operation.chat, operation.new_state
        try:
            if operation.method is Method.SEND:
                await self._send_message(state, operation)
            elif operation.method is Method.EDIT and state.message_id:
                await self._client.edit_message(chat.chat_id, state.message_id, operation.screen)
        except ChatMigrated as error:
            chats = self._services.chats
            await chats.migrate_group(chat.chat_id, error.new_chat_id, self._snapshot.id)
        except TelegramError as error:
            self._record_failure(target, state, operation, error)
        else:
            new_state.blocked_through_page = new_state.failure_count = 0
            new_state.updated_at, new_state.is_uneditable = self._get_time(), False
            if state is get_message_state(self._states, target):  # else the group has migrated
                set_message_state(self._states, target, new_state)

    async def _send_message(self, state: MessageState, operation: MessageOperation) -> None:
        chat, new_state = operation.chat, operation.new_state
        message_id = await self._client.send_message(chat, operation.screen, operation.is_silent)
        if state.message_id is not None:
            self._client.delete_message(chat.chat_id, state.message_id)
        if state.has_unconfirmed_send:
            lower_id = state.last_sent_id or state.message_id or 0
            ranges = [*self._states.duplicate_ranges, (chat.chat_id, lower_id, message_id)]
            self._states.duplicate_ranges = ranges[-MAX_DUPLICATE_RANGES:]
        new_state.message_id = None if operation.is_final else message_id
        new_state.last_sent_id, new_state.has_unconfirmed_send = message_id, False

    def _record_failure(
        self, target: Target, state: MessageState, operation: MessageOperation, error: TelegramError
    ) -> None:
        now = self._get_time()
        match classify_error(error):
            case Failure.MESSAGE_GONE:
                state.message_id = None
            case Failure.CHAT_BLOCKED:
                state.blocked_through_page = self._get_current_page()
                state.repost_count, state.prompted_turn_id = operation.new_state.repost_count, 0
                if target is BOARD:
                    state.failure_count += 1
                    state.retry_at = now + _get_probe_delay(state.failure_count)
            case _:
                is_rejected = isinstance(error, RetryAfter | BadRequest)
                state.has_unconfirmed_send |= operation.method is Method.SEND and not is_rejected
                state.failure_count += not isinstance(error, RetryAfter)
                state.retry_at = now + get_retry_delay(error, state.failure_count)
                if isinstance(error, BadRequest):
                    state.is_uneditable = state.failure_count >= MAX_REJECTED_EDITS
                    if state.failure_count > FREQUENT_PROBE_COUNT:
                        state.retry_at = now + RARE_PROBE_SECONDS
                if target is BOARD and state.blocked_through_page:  # a request skips one wait
                    state.repost_count = operation.new_state.repost_count


class TableSynchronizer(MessageSynchronizer[TableSnapshot]):
    def _plan_messages(self, now: float) -> MessagePlan:
        return plan_messages(self._snapshot, self._states, self._config, now, self._tasks)

    def _plan_target(self, target: Target) -> MessageOperation | None:
        context = PlanningContext(self._snapshot, self._states, self._config, self._get_time())
        return plan_target(context, target)

    def _get_current_page(self) -> int:
        view = self._snapshot.public_view
        return 1 if view.is_lobby else view.game.round

    async def _apply_table_changes(self, changes: TableChanges) -> None:
        games, snapshot = self._services.games, self._snapshot
        if changes.started_turn_ids:
            for seat_index in changes.started_turn_ids:
                turn = snapshot.get_turn(seat_index)
                if turn.timer_frontend is None:
                    metrics.PROMPT_SECONDS.observe(self._get_time() - turn.started_at)
            await games.start_turn_timers(snapshot.id, changes.started_turn_ids, Frontend.CHAT)
        if changes.stopped_seat_indexes:
            await games.stop_turn_timers(snapshot.id, changes.stopped_seat_indexes)
        if changes.is_chat_blocked is not None:
            await games.set_chat_blocked(snapshot.id, changes.is_chat_blocked)


class TournamentSynchronizer(MessageSynchronizer[TournamentSnapshot]):
    def _plan_messages(self, now: float) -> MessagePlan:
        planner = TournamentPlanner(self._snapshot, self._states, self._config, now)
        return planner.plan_messages(self._tasks)

    def _plan_target(self, target: Target) -> MessageOperation | None:
        planner = TournamentPlanner(self._snapshot, self._states, self._config, self._get_time())
        return planner.plan_target(target)


def _get_probe_delay(failure_count: int) -> float:
    if failure_count > FREQUENT_PROBE_COUNT:
        return RARE_PROBE_SECONDS
    return min(MAX_FREQUENT_PROBE_SECONDS, PROBE_STEP_SECONDS * failure_count)
