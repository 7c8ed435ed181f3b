"""The stored state of a table. Fields are stored by position: add new ones last, with defaults."""

from msgspec import Struct

from fsm import Flip, Game, Move, Phase, Tile
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.options import Options
from skullbot.table.values import ChatAddress, Ending, SeatResult, TableKind, TournamentSlot

# Playing a forced move in these phases would reveal that the hand allowed no other.
_PHASES_WITHOUT_FORCED_MOVES = (Phase.PLACING, Phase.BIDDING, Phase.GAME_OVER)
_PHASES_AFTER_REVEAL = (Phase.PENALTY, Phase.ROUND_END, Phase.GAME_OVER)


class Seat(Struct, array_like=True):
    user_id: int | None  # None for a computer player
    name: str
    language: str = "en"
    has_chosen_language: bool = False
    is_away: bool = False  # a computer plays for the user
    timeout_count: int = 0  # consecutive turns that timed out
    turn_id: int = 0  # of the seat's latest turn; increases over the game
    turn_started_at: float = 0
    has_voted_to_end: bool = False
    shown_stack: tuple[Tile, ...] = ()  # the last round's stack, if the user made it public
    has_left_group: bool = False  # only a tap in the group returns the seat
    last_tap_at: float = 0
    auto_pass_round: int = 0  # secret: the round in which the user passes automatically
    returned_in_round: int = 0
    has_conceded: bool = False  # ended the game as an admin, which counts as a loss
    was_removed: bool = False  # by /kick, while present, so the game has no result for the user
    was_erased: bool = False  # belonged to a user who was erased after the game
    played_previous_game: bool = False  # in a rematch
    result: SeatResult = SeatResult()

    @property
    def is_present(self) -> bool:
        return self.user_id is not None and not self.is_away

    def mark_present(self, round_number: int, now: float) -> None:
        if self.is_away:
            self.returned_in_round = round_number
        self.last_tap_at = now
        self.is_away, self.has_left_group, self.timeout_count = False, False, 0


class Invitation(Struct, frozen=True, array_like=True):
    """A seat in a rematch that is reserved for a player of the previous game."""

    user_id: int
    name: str
    language: str


class Spectator(Struct, array_like=True):
    """A user with no seat who follows the game in their private chat."""

    user_id: int
    language: str
    repost_count: int = 0


class Table(Struct, array_like=True):
    id: str
    kind: TableKind
    chat: ChatAddress | None  # the group, or the private chat of a practice game
    title: str
    language: str
    options: Options
    default_turn_seconds: float
    seats: list[Seat]
    last_activity_at: float  # the last move, lobby change or ending
    version: int = 1  # incremented by each commit
    game: Game | None = None
    ending: Ending | None = None
    is_coaching: bool = False
    topic_name: str = ""
    move_log: bytes | None = b""  # secret; None for a game that began without one
    frontend_state: bytes = b""  # opaque; only the chat front end decodes it
    pending_flip: int | None = None  # the owner of a tile that is chosen but not yet flipped
    is_chat_blocked: bool = False  # the bot cannot write to `chat`
    was_chat_blocked: bool = False  # at any time during the game
    kicked_user_ids: list[int] = []
    invitations: list[Invitation] = []
    invitations_expire_at: float = 0
    created_at: float = 0
    lookup_key: str = ""  # finds a table with no chat; at most one open table has each key
    starts_at: float = 0  # when computers fill a quick match
    tournament: TournamentSlot | None = None
    spectators: list[Spectator] = []
    # The entries of `move_log` that a computer or a timeout played for a user.
    substituted_move_indexes: list[int] = []
    has_results: bool = False  # they are recorded, and each seat has its own
    tournament_group_id: int | None = None  # the group in whose league a tournament table counts

    @property
    def is_practice(self) -> bool:
        return self.kind is TableKind.PRACTICE

    @property
    def turn_seconds(self) -> float:
        return self.options.turn_seconds or self.default_turn_seconds

    @property
    def user_ids(self) -> list[int]:
        return [seat.user_id for seat in self.seats if seat.user_id]

    @property
    def listed_user_ids(self) -> list[int]:
        """The users who are stored in the table although they may have no seat."""
        others: list[Invitation | Spectator] = [*self.invitations, *self.spectators]
        return [*self.kicked_user_ids, *[other.user_id for other in others]]

    @property
    def has_end_votes(self) -> bool:
        return True in [seat.has_voted_to_end for seat in self.seats]

    @property
    def has_decided_round(self) -> bool:
        game = self.game
        return game is not None and (game.round > 1 or game.phase in _PHASES_AFTER_REVEAL)

    @property
    def awaits_results(self) -> bool:
        """While this is true, the game's last messages cannot be rendered."""
        return bool(self.ending and self.game and self.user_ids and not self.has_results)

    @property
    def host_id(self) -> int | None:
        """The first user who is present, so the role passes on when the host leaves."""
        for seat in self.seats:
            if seat.is_present:
                return seat.user_id
        return None

    @property
    def is_paused(self) -> bool:
        """A tournament table never pauses, because the other tables wait for it."""
        is_open_game = self.game is not None and self.ending is None
        return is_open_game and self.tournament is None and self.host_id is None

    @property
    def is_shouting(self) -> bool:
        return self.options.shouting and self.game is not None and self.game.phase is Phase.BIDDING

    @property
    def forced_move(self) -> Move | None:
        """The next move, if it is pending or if everyone can see that it is the only one."""
        game = self.game
        if game is None or game.phase in _PHASES_WITHOUT_FORCED_MOVES:
            return None
        if self.pending_flip is not None:
            return Flip(self.pending_flip)
        moves = game.legal_moves(game.to_move[0])
        return moves[0] if len(moves) == 1 else None

    @property
    def awaited_seat_indexes(self) -> list[int]:
        """The seats whose users must choose a move."""
        if self.game is None or self.ending or self.forced_move is not None:
            return []
        return [index for index in self.game.to_move if self.seats[index].is_present]

    def is_eliminated(self, seat_index: int) -> bool:
        return self.game is not None and not self.game.players[seat_index].tiles

    def is_auto_passing(self, seat_index: int) -> bool:
        game = self.game
        is_bidding = game is not None and game.phase is Phase.BIDDING
        return is_bidding and self.seats[seat_index].auto_pass_round == self.require_game().round

    def is_invited(self, user_id: int) -> bool:
        return any(invitation.user_id == user_id for invitation in self.invitations)

    def find_seat_index(self, user_id: int) -> int | None:
        for seat_index, seat in enumerate(self.seats):
            if seat.user_id == user_id:
                return seat_index
        return None

    def require_seat_index(self, user_id: int) -> int:
        if (seat_index := self.find_seat_index(user_id)) is None:
            raise RejectedError(ErrorCode.NOT_SEATED)
        return seat_index

    def require_open(self) -> None:
        if self.ending:
            raise RejectedError(ErrorCode.TABLE_CLOSED)

    def require_lobby(self) -> None:
        self.require_open()
        if self.game is not None:
            raise RejectedError(ErrorCode.ALREADY_STARTED)

    def require_host(self) -> None:
        if not self.kind.has_host:
            raise RejectedError(ErrorCode.NOT_AT_THIS_TABLE)

    def require_game(self) -> Game:
        if self.game is None:
            raise RejectedError(ErrorCode.TABLE_CLOSED if self.ending else ErrorCode.NOT_STARTED)
        return self.game

    def close(self, ending: Ending, now: float) -> None:
        self.ending = ending
        self.last_activity_at = now
