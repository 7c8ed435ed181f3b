"""The stored state of a tournament. It holds no hidden tile.

Fields are stored by position: add new ones last, with defaults.
"""

from enum import StrEnum
from hashlib import blake2b

from msgspec import Struct

from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.ids import ID_BYTES
from skullbot.table.options import DAY_SECONDS, Options
from skullbot.table.values import ChatAddress

WEEK_SECONDS = 7 * DAY_SECONDS


class Status(StrEnum):
    SIGN_UP = "sign_up"
    PLAYING = "playing"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    UNATTENDED = "unattended"  # nobody signed up, or nobody started it
    TOO_FEW = "too_few"  # the entrants get an ordinary table


class Entrant(Struct, array_like=True):
    user_id: int | None  # None once erased
    name: str
    language: str
    has_chosen_language: bool = False


class Placing(Struct, frozen=True, array_like=True):
    """How one entrant did at one table."""

    entrant_index: int
    highest_bid: int = 0
    skull_hit_count: int = 0


class StageTable(Struct, array_like=True):
    id: str
    entrant_indexes: list[int]  # by seat index
    placings: list[Placing] = []  # best first; empty until the table closes


class Stage(Struct, array_like=True):
    tables: list[StageTable]
    advancing_count: int  # from each table; 0 in the final
    starts_at: float
    is_seated: bool = False  # every table has been created


class Tournament(Struct, array_like=True):
    id: str
    chat: ChatAddress
    title: str  # of the group
    language: str
    options: Options
    organizer_id: int | None
    opened_at: float
    version: int = 1  # incremented by each commit
    status: Status = Status.SIGN_UP
    entrants: list[Entrant] = []  # their indexes are fixed once the sign-up ends
    starts_at: float = 0  # 0 while it waits for the organizer
    reminder_at: float = 0
    is_weekly: bool = False
    stages: list[Stage] = []
    ended_at: float = 0
    is_settled: bool = False  # after the end: its tables are closed, and its successor is open
    repost_count: int = 0  # of requests to move its message to the bottom of the group

    @property
    def is_open(self) -> bool:
        return self.status in (Status.SIGN_UP, Status.PLAYING)

    @property
    def user_ids(self) -> list[int]:
        return [entrant.user_id for entrant in self.entrants if entrant.user_id]

    def involves_user(self, user_id: int) -> bool:
        return user_id == self.organizer_id or user_id in self.user_ids

    def derive_id(self, label: str) -> str:
        """Return the id of a table or a successor, so that creating it twice is detected."""
        return blake2b(f"{self.id} {label}".encode(), digest_size=ID_BYTES).hexdigest()

    def require_open(self) -> None:
        if not self.is_open:
            raise RejectedError(ErrorCode.TOURNAMENT_OVER)

    def require_sign_up(self) -> None:
        self.require_open()
        if self.status is not Status.SIGN_UP:
            raise RejectedError(ErrorCode.TOURNAMENT_STARTED)

    def end(self, status: Status, now: float) -> None:
        self.status, self.ended_at = status, now
