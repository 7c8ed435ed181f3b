"""`TableView`: all that a front end may show to one viewer."""

from enum import Enum, auto
from zlib import crc32

from msgspec import Struct

from fsm import Lead, Move, Tile, View
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.notation import MoveRequest
from skullbot.table.options import Options
from skullbot.table.standings import get_ranks
from skullbot.table.values import Ending, SeatResult, TableKind, TournamentSlot


class Action(Enum):
    """A request other than a move."""

    __hash__ = object.__hash__  # `Enum`'s is written in Python, and every view hashes actions

    START = auto()
    JOIN = auto()
    ADD_COMPUTER = auto()
    REMOVE_COMPUTER = auto()
    AUTO_PASS = auto()
    VOTE_TO_END = auto()
    RETURN = auto()
    SHOW_STACK = auto()
    HINT = auto()
    REMATCH = auto()
    REVIEW = auto()
    WATCH = auto()  # another table of the tournament


class SeatInfo(Struct, frozen=True, gc=False):
    """The public data of a seat. Its tiles are in `TableView.game`."""

    name: str
    is_computer: bool
    is_away: bool
    timeout_count: int
    shown_stack: tuple[Tile, ...]
    has_returned: bool  # in this round
    is_kicked: bool
    has_conceded: bool
    result: SeatResult

    @property
    def is_present(self) -> bool:
        return not (self.is_computer or self.is_away)


class TableView(Struct, frozen=True):
    id: str
    kind: TableKind
    title: str
    options: Options
    default_turn_seconds: float
    seats: tuple[SeatInfo, ...]
    seat_names: tuple[str, ...]
    ending: Ending | None
    is_paused: bool
    is_coaching: bool
    awaited_seat_indexes: list[int]
    last_finished_round: int
    has_decided_round: bool  # true from the first penalty, before that round is finished
    host_index: int | None
    invited_names: list[str]  # of the users for whom a rematch reserves a seat
    is_chat_blocked: bool
    forced_move: Move | None  # what the worker will play next: a flip, or the next round's start
    is_flip_pending: bool  # `forced_move` is a flip that the challenger chose
    end_vote_count: int
    required_end_vote_count: int
    created_at: float
    starts_at: float  # of a quick match
    tournament: TournamentSlot | None

    # The rest depends on the viewer. The public view has no seat index, and lists what any
    # seat might do, judged by public information.
    seat_index: int | None
    language: str
    optional_game: View | None
    moves: list[MoveRequest]
    actions: frozenset[Action]
    is_auto_passing: bool

    @property
    def is_lobby(self) -> bool:
        return self.optional_game is None

    @property
    def game(self) -> View:
        assert self.optional_game is not None, "a lobby has no game"
        return self.optional_game

    @property
    def is_practice(self) -> bool:
        return self.kind is TableKind.PRACTICE

    @property
    def has_final_order(self) -> bool:
        """Whether the table has closed, and was not stopped by a request."""
        return self.ending not in (None, Ending.STOPPED) and not self.is_lobby

    @property
    def is_my_turn(self) -> bool:
        return self.seat_index is not None and bool(self.moves)

    @property
    def is_result_held(self) -> bool:
        """Whether a round is over, and its result is displayed before the next one begins."""
        return type(self.forced_move) is Lead

    @property
    def vote_round_number(self) -> int:
        """The round with which a vote lapses. While a result is displayed, it is the next one."""
        return self.last_finished_round + 1

    def get_seat_ranks(self) -> list[int]:
        """Return each seat's rank, from 0. A user who left with tiles is last."""
        return get_ranks(self.game, [i for i, seat in enumerate(self.seats) if seat.is_away])

    def get_finishing_order(self) -> list[int]:
        """Return the seat indexes, best first. Of two seats that tie, the earlier is first."""
        ranks = self._get_tournament_ranks()
        return sorted(range(len(ranks)), key=ranks.__getitem__)

    def is_tied_after(self, position: int) -> bool:
        """Whether the seat at `position` in the finishing order, from 1, ties with the next."""
        ranks = sorted(self._get_tournament_ranks())
        return ranks[position - 1] == ranks[position]

    def _get_tournament_ranks(self) -> list[int]:
        return get_ranks(self.game, [i for i, seat in enumerate(self.seats) if not seat.is_present])

    def get_kickable_seats(self) -> dict[str, int]:
        """Return the other users' seat indexes, by a key that is invalid once the seats shift."""
        if not self.kind.has_host:
            return {}
        return {
            f"{index}.{crc32(seat.name.encode())}": index
            for index, seat in enumerate(self.seats)
            if not (seat.is_computer or seat.is_kicked or index == self.seat_index)
        }

    def require_kickable_seats(self, is_host_or_admin: bool) -> None:
        if not self.kind.has_host:
            raise RejectedError(ErrorCode.NOT_AT_THIS_TABLE)
        if not is_host_or_admin:
            raise RejectedError(ErrorCode.CANNOT_KICK)
        if not self.get_kickable_seats():
            raise RejectedError(ErrorCode.NOBODY_TO_KICK)

    def require_lobby(self) -> None:
        if self.ending or not self.is_lobby:
            raise RejectedError(
                ErrorCode.TABLE_CLOSED if self.ending else ErrorCode.ALREADY_STARTED
            )

    def require_seat_in_game(self) -> int:
        """Return the viewer's seat index, if they have a seat in a game that is in progress."""
        if self.ending:
            raise RejectedError(ErrorCode.TABLE_CLOSED)
        if self.seat_index is None:
            raise RejectedError(ErrorCode.NOT_SEATED)
        if self.is_lobby:
            raise RejectedError(ErrorCode.NOT_STARTED)
        return self.seat_index
