"""A button's callback data: `action:table id:argument`. Anyone can read it or forge it."""

import re
from enum import StrEnum
from typing import NamedTuple

from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.ids import ID_PATTERN
from skullbot.table.options import OPTION_VALUES, STORED_NAMES, OptionChoice


class CallbackAction(StrEnum):
    """The values are in sent buttons, so they must not change."""

    MOVE = "m"
    JOIN = "join"
    LEAVE = "leave"
    ADD_COMPUTER = "add"
    REMOVE_COMPUTER = "remove"
    TOGGLE_OPTIONS = "options"
    SET_OPTION = "choose"
    START = "start"
    SHOW_HAND = "hand"
    RETURN = "back"
    SHOW_STACK = "show"
    HINT = "hint"
    AUTO_PASS = "auto"
    MORE_BIDS = "bids"
    VOTE_TO_END = "vote"
    CONCEDE = "concede"
    KICK = "kick"
    LEAVE_TABLE = "quit"
    REMATCH = "rematch"
    PRACTICE = "practice"
    SET_DEFAULT = "default"
    SET_LANGUAGE = "language"
    ERASE = "forget"
    CANCEL_ERASE = "keep"
    NEW_GAME = "new"
    STATS = "stats"
    HISTORY = "history"
    REVIEW = "review"
    INVITE = "invite"
    QUICK_MATCH = "match"
    # The id in the next nine is a tournament's.
    SIGN_UP = "tjoin"
    WITHDRAW = "tleave"
    SET_DELAY = "tdelay"
    SET_WEEKLY = "tweekly"
    START_TOURNAMENT = "tstart"
    CANCEL_TOURNAMENT = "tcancel"
    CONFIRM_CANCELLATION = "tconfirm"
    KEEP_TOURNAMENT = "tkeep"
    WATCH = "twatch"
    STOP_WATCHING = "unwatch"
    END_TABLE = "end"
    KICK_MENU = "kickmenu"


class CallbackData(NamedTuple):
    action: CallbackAction
    table_id: str
    argument: str


def format_callback_data(action: CallbackAction, table_id: str = "", argument: object = "") -> str:
    return f"{action}:{table_id}:{argument}"


def format_option_choice(choice: OptionChoice) -> str:
    return f"{STORED_NAMES[choice.option]}={choice.value}"


_PATTERN = re.compile(rf"([a-z]+):({ID_PATTERN.pattern}|):([\w.=-]{{0,30}})", re.ASCII)
_ACTIONS = frozendict({action.value: action for action in CallbackAction})
_ALL_CHOICES = [OptionChoice(o, value) for o, values in OPTION_VALUES.items() for value in values]
_CHOICES = frozendict({format_option_choice(choice): choice for choice in _ALL_CHOICES})


def parse_callback_data(data: str) -> CallbackData:
    match = _PATTERN.fullmatch(data)
    if not match or match[1] not in _ACTIONS:
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
    return CallbackData(_ACTIONS[match[1]], match[2], match[3])


def parse_option_choice(argument: str) -> OptionChoice:
    if argument not in _CHOICES:
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
    return _CHOICES[argument]
