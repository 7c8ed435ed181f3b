"""Views of a game. A view starts from the public fields and adds one seat's private fields."""

from msgspec import Struct

from fsm import machine
from fsm.events import Event, unpack_events
from fsm.moves import Move
from fsm.state import Phase, Player, State, Tile, Variants


class SeatView(Struct, frozen=True):
    tiles: int  # the number of tiles owned, excluding the loan
    wins: int
    placed: int
    face_up: tuple[Tile, ...]  # in the order they were flipped
    bid: int
    passed: bool
    borrowed: bool
    loan_at: int | None  # the loan's index in the stack, from the bottom

    @property
    def face_down(self) -> int:
        return self.placed - len(self.face_up)


class View(Struct, frozen=True):
    variants: Variants
    phase: Phase
    to_move: tuple[int, ...]
    leader: int
    bid: int
    bidder: int | None
    skull_owner: int | None
    winner: int | None
    seats: tuple[SeatView, ...]
    log: tuple[bytes, ...]

    # Private to `seat`.
    seat: int | None = None
    legal_moves: tuple[Move, ...] = ()
    owned: tuple[Tile, ...] = ()
    hand: tuple[Tile, ...] = ()
    stack: tuple[Tile, ...] = ()  # bottom first
    last_stack: tuple[Tile, ...] = ()
    last_lost: Tile | None = None

    @property
    def round(self) -> int:
        return len(self.log)

    @property
    def laid(self) -> int:
        return sum([seat.placed for seat in self.seats])

    @property
    def flipped(self) -> int:
        return sum([len(seat.face_up) for seat in self.seats])

    @property
    def last_to_speak(self) -> bool:
        """Whether only the high bidder and one rival have not passed. Valid during bidding."""
        return sum([1 for seat in self.seats if seat.placed and not seat.passed]) == 2

    @property
    def events(self) -> list[Event]:
        """The public events of the whole game."""
        return unpack_events(b"".join(self.log))

    def events_of(self, round: int) -> list[Event]:
        """Return the public events of round, where the first round is 1."""
        return unpack_events(self.log[round - 1])


def build_public_view(state: State) -> View:
    return View(
        state.variants,
        state.phase,
        state.to_move,
        state.leader,
        state.bid,
        state.bidder,
        state.skull_owner,
        state.winner,
        tuple([_build_seat_view(player) for player in state.players]),
        tuple(state.log),
    )


def add_private_fields(public_view: View, state: State, seat: int) -> View:
    if not 0 <= seat < len(state.players):
        raise ValueError(f"seat must be in range({len(state.players)}), got {seat}")
    player = state.players[seat]
    # Not `structs.replace`, because training compiles View as a plain class.
    return View(
        public_view.variants,
        public_view.phase,
        public_view.to_move,
        public_view.leader,
        public_view.bid,
        public_view.bidder,
        public_view.skull_owner,
        public_view.winner,
        public_view.seats,
        public_view.log,
        seat,
        machine.list_legal_moves(state, seat) if seat in state.to_move else (),
        tuple(player.owned),
        tuple(player.hand),
        tuple(player.stack),
        player.last_stack,
        player.last_lost,
    )


def _build_seat_view(player: Player) -> SeatView:
    stack = player.stack
    return SeatView(
        player.tiles,
        player.wins,
        len(stack),
        tuple(stack[::-1][: player.flipped]) if player.flipped else (),
        player.bid,
        player.passed,
        player.borrowed,
        stack.index(Tile.LOAN) if player.borrowed and Tile.LOAN in stack else None,
    )
