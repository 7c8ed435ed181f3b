"""The reasons for rejecting a request. The rules add their own, as `fsm.Reason`."""

from enum import StrEnum, auto

from fsm import Reason

MAX_TABLES_PER_USER = 25
MAX_TABLES_PER_GROUP = 25
MAX_TOURNAMENTS_PER_GROUP = 3
MAX_TOURNAMENT_DELAY_DAYS = 30


class ErrorCode(StrEnum):
    UNKNOWN_BUTTON = auto()
    STALE_BUTTON = auto()
    NOT_YOUR_BUTTON = auto()
    WRONG_CHAT = auto()
    ALREADY_DONE = auto()
    NO_TABLE = auto()
    NO_HAND = auto()
    TABLE_CLOSED = auto()
    NEWER_FORMAT = auto()
    CHAT_OCCUPIED = auto()
    GROUP_AT_LIMIT = auto()
    USER_AT_LIMIT = auto()
    NOT_STARTED = auto()
    ALREADY_STARTED = auto()
    NOT_SEATED = auto()
    ALREADY_SEATED = auto()
    SEAT_AWAY = auto()
    TABLE_FULL = auto()
    TOO_FEW_PLAYERS = auto()
    NO_COMPUTER = auto()
    NOTHING_TO_SHOW = auto()
    ADMINS_ONLY = auto()
    ADULT_OPTION_NEEDS_ADMIN = auto()
    CANNOT_END = auto()
    CANNOT_KICK = auto()
    NOBODY_TO_KICK = auto()
    TOO_LATE_TO_KICK = auto()
    KICKED = auto()
    SEATS_RESERVED = auto()
    DOUBLE_TAP = auto()
    NOT_AT_THIS_TABLE = auto()
    LINK_EXPIRED = auto()
    ALREADY_IN_MATCH = auto()
    INVALID_DELAY = auto()
    TOO_MANY_TOURNAMENTS = auto()
    TOURNAMENT_FULL = auto()
    TOURNAMENT_STARTED = auto()
    TOURNAMENT_OVER = auto()
    ALREADY_SIGNED_UP = auto()
    NOT_SIGNED_UP = auto()
    ORGANIZER_ONLY = auto()
    NOTHING_TO_WATCH = auto()
    GROUPS_ONLY = auto()
    PRIVATE_ONLY = auto()
    ANONYMOUS_SENDER = auto()
    UNKNOWN_COMMAND = auto()
    UNKNOWN_LEVEL = auto()
    VISIBLE_ADMINS_ONLY = auto()
    TOO_MANY_REQUESTS = auto()
    TOO_MANY_SUBSCRIPTIONS = auto()
    GAME_NOT_IN_HISTORY = auto()
    NO_MOVE_LOG = auto()
    TOO_MANY_SPECTATORS = auto()
    INTERNAL_ERROR = auto()


class RejectedError(Exception):
    """A request was rejected, and nothing changed."""

    def __init__(self, code: ErrorCode | Reason) -> None:
        super().__init__(code.name)
        self.code = code
