"""Value types that contain no hidden information, so every layer may use them."""

from enum import StrEnum

from msgspec import Struct


class Person(Struct, frozen=True):
    id: int
    name: str
    language: str
    has_chosen_language: bool = False  # set with /language, which overrides Telegram's
    # False if the update lacked the field, so the value is a default that must replace nothing.
    is_name_known: bool = True
    is_language_known: bool = True


class ChatAddress(Struct, frozen=True, array_like=True):
    """A chat, or one topic of a forum. It has at most one open table."""

    chat_id: int
    topic_id: int | None = None
    # In a channel post's comments, the post's message id. Only replies stay in such a thread.
    thread_root_id: int | None = None

    @property
    def is_private(self) -> bool:
        return self.chat_id > 0


class SeatResult(Struct, frozen=True, array_like=True):
    """What a game changed for one user. Stored by position."""

    rating: int | None = None  # in the table's group, or else overall; None in an unrated game
    rating_change: int | None = None
    achievements: tuple[str, ...] = ()


class TableKind(StrEnum):
    GROUP = "group"
    PRACTICE = "practice"
    INVITE = "invite"
    MATCH = "match"
    TOURNAMENT = "tournament"

    @property
    def has_host(self) -> bool:
        """Otherwise the bot seats the players and starts the game, and no player has privileges."""
        return self not in (TableKind.MATCH, TableKind.TOURNAMENT)

    @property
    def has_private_lobby(self) -> bool:
        return self in (TableKind.INVITE, TableKind.MATCH)


class TournamentSlot(Struct, frozen=True, array_like=True):
    """The position of a table in its tournament."""

    tournament_id: str
    stage_number: int
    table_number: int
    advancing_count: int  # 0 in the final
    ends_at: float  # the game is then stopped, and ranked as it stands


class Ending(StrEnum):
    WON = "won"
    STOPPED = "stopped"
    DESERTED = "deserted"
    TIMED_OUT = "timed_out"  # a tournament table reached its time limit


class Frontend(StrEnum):
    CHAT = "chat"
    APP = "app"
