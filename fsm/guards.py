"""The legal moves of each type, and the conditions that select a transition."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from fsm.moves import Bid, Discard, Flip, Lead, Move, Pass, Place, Take
from fsm.state import State, Tile

WINS_NEEDED = 2


class Reason(StrEnum):
    GAME_OVER = "game_over"
    NOT_YOUR_TURN = "not_your_turn"
    WRONG_PHASE = "wrong_phase"
    TILE_NOT_HELD = "tile_not_held"
    BID_NOT_OPEN = "bid_not_open"
    STACK_NOT_OPEN = "stack_not_open"
    NO_SUCH_SLOT = "no_such_slot"
    CANNOT_LEAD = "cannot_lead"


class IllegalMove(Exception):  # noqa: N818 (the documented name)
    """A rejected move. It omits the move, which could disclose a hidden tile in a log."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


# Move generators: each lists the legal moves of one type for a seat in `state.to_move`.

_PLACEMENTS = [Place(tile) for tile in Tile]
_PASSES = (Pass(),)


def list_placements(state: State, seat: int) -> Sequence[Move]:
    hand = state.players[seat].hand
    return [move for move in _PLACEMENTS if move.tile in hand]


def list_bids(state: State, seat: int) -> Sequence[Move]:
    return _list_bids_up_to(state.laid)[state.bid :] if state.players[seat].stack else ()


@cache
def _list_bids_up_to(max_count: int) -> tuple[Bid, ...]:
    return tuple(Bid(count) for count in range(1, max_count + 1))


def list_passes(state: State, seat: int) -> Sequence[Move]:
    return _PASSES


def list_flips(state: State, seat: int) -> Sequence[Move]:
    if state.players[seat].face_down:
        return (Flip(seat),)
    return [Flip(owner) for owner, player in enumerate(state.players) if player.face_down]


def list_takes(state: State, seat: int) -> Sequence[Move]:
    if seat == state.bidder:
        return ()
    return [Take(slot) for slot in range(state.players[get_challenger(state)].tiles)]


def list_discards(state: State, seat: int) -> Sequence[Move]:
    if seat != state.bidder:
        return ()
    return [Discard(tile) for tile in dict.fromkeys(state.players[seat].owned)]


def list_leads(state: State, seat: int) -> Sequence[Move]:
    if state.players[seat].tiles:
        return (Lead(seat),)
    return [Lead(other) for other in state.clockwise(0)]


# Transition guards: each is evaluated for a legal move, before the move's effects.


def is_first_tile_in_turn(state: State, seat: int, move: Place) -> bool:
    return state.variants.opening_in_turn and not state.players[seat].stack


def is_first_tile(state: State, seat: int, move: Place) -> bool:
    return not state.players[seat].stack


def is_maximum_bid(state: State, seat: int, move: Bid) -> bool:
    return move.count == state.laid


def is_shouting(state: State, seat: int, move: Move) -> bool:
    return state.variants.shouting


def is_last_rival(state: State, seat: int, move: Pass) -> bool:
    return state.rivals(get_challenger(state)) == [seat]


def reveals_skull(state: State, seat: int, move: Flip) -> bool:
    return state.players[move.owner].top is Tile.SKULL


def has_loan(state: State, seat: int, move: Flip) -> bool:
    return state.players[seat].borrowed


def meets_bid(state: State, seat: int, move: Flip) -> bool:
    return sum([player.flipped for player in state.players]) + 1 == state.bid


def is_final_win(state: State, seat: int, move: Flip) -> bool:
    return state.players[seat].wins + 1 == WINS_NEEDED


def leaves_one_player(state: State, seat: int, move: Move) -> bool:
    return state.players[get_challenger(state)].tiles == 1 and len(state.clockwise(0)) == 2


def earns_last_chance(state: State, seat: int, move: Move) -> bool:
    return state.variants.last_chance and state.players[get_challenger(state)].tiles == 2


def get_challenger(state: State) -> int:
    assert state.bidder is not None
    return state.bidder
