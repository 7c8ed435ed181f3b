"""The result of planning."""

from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from skullbot.bot.rate_limiter import MessageCategory
from skullbot.bot.rendering.screen import Screen
from skullbot.store.messages import MessageState, MessageStates
from skullbot.table.values import ChatAddress

BOARD = sentinel("BOARD")


class LobbyRecipient(NamedTuple):
    """A private message that is no panel. Its recipient has no fixed seat index."""

    user_id: int


type Target = int | BOARD | LobbyRecipient  # an int is the seat index of a panel


class Method(Enum):
    SEND = auto()  # also deletes the previous message
    EDIT = auto()
    DELETE = auto()
    NONE = auto()  # the message is up to date, and only its state changes


class MessageOperation(Struct):
    method: Method
    chat: ChatAddress
    new_state: MessageState  # after the call succeeds
    screen: Screen = Screen("")
    categories: tuple[MessageCategory, ...] = ()
    is_silent: bool = True
    is_final: bool = False  # the message is not edited again, and the next one is new


class TableChanges(NamedTuple):
    """What the state of the messages means for the table."""

    started_turn_ids: dict[int, int]  # the timers to start, by seat index
    stopped_seat_indexes: list[int]
    is_chat_blocked: bool | None  # None if it is unchanged


class MessagePlan(NamedTuple):
    operations: dict[Target, MessageOperation]  # in order of priority
    table_changes: TableChanges | None
    wake_at: float  # when another operation becomes due, even if nothing changes


def choose_method(is_new: bool, state: MessageState, screen_digest: int) -> Method:
    if is_new or state.message_id is None or state.is_uneditable:
        return Method.SEND
    return Method.NONE if screen_digest == state.digest else Method.EDIT


def get_message_state(states: MessageStates, target: Target) -> MessageState:
    if target is BOARD:
        return states.board
    if isinstance(target, LobbyRecipient):
        return states.lobby_messages.get(target.user_id) or MessageState()
    return states.panels.get(target) or MessageState()


def set_message_state(states: MessageStates, target: Target, state: MessageState) -> None:
    if target is BOARD:
        states.board = state
    elif isinstance(target, LobbyRecipient):
        states.lobby_messages[target.user_id] = state
    else:
        states.panels[target] = state
