"""Facts about moves that need no estimate, and the mapping of moves to network outputs."""

from collections.abc import Sequence
from functools import cache, lru_cache
from random import Random

from fsm import (
    MAX_PLAYERS,
    WINS_NEEDED,
    Bid,
    Discard,
    Flip,
    Lead,
    Move,
    Pass,
    Phase,
    Place,
    Take,
    Tile,
    View,
)
from skullbot.computer.history import CACHE_SIZE, get_histories

# An action is an index into the network's outputs. The actions are, in order: FIXED_MOVES, a raise
# by each of RAISE_STEPS, the maximum bid, and a flip for each position of the observation.
FIXED_MOVES = (
    Place(Tile.FLOWER),
    Place(Tile.LOAN),
    Place(Tile.SKULL),
    Discard(Tile.FLOWER),
    Discard(Tile.SKULL),
    Pass(),
)
RAISE_STEPS = (1, 2, 3, 4, 6)
FIRST_BID_ACTION = len(FIXED_MOVES)
FIRST_FLIP_ACTION = FIRST_BID_ACTION + len(RAISE_STEPS) + 1
ACTION_COUNT = FIRST_FLIP_ACTION + MAX_PLAYERS


def get_seat(view: View) -> int:
    assert view.seat is not None
    return view.seat


@cache
def count_top_flowers(stack: tuple[Tile, ...]) -> int:
    """Return the number of tiles above the skull, or the size of a stack without one."""
    return stack[::-1].index(Tile.SKULL) if Tile.SKULL in stack else len(stack)


def is_at_match_point(view: View, seat: int | None) -> bool:
    return seat is not None and view.seats[seat].wins == WINS_NEEDED - 1


def count_known_flowers(view: View, owner: int) -> int:
    """Return how many of owner's top face-down tiles are publicly known to be flowers."""
    seat = view.seats[owner]
    if get_histories(view)[owner].skull_probability == 0:
        return seat.face_down
    return int(seat.loan_at == seat.face_down - 1)


def get_max_safe_bid(view: View) -> int:
    """Return the highest bid that the viewer is certain to meet."""
    top_flowers = count_top_flowers(view.stack)
    if top_flowers < len(view.stack):
        return top_flowers
    opponents = [seat for seat in range(len(view.seats)) if seat != view.seat]
    return top_flowers + sum([count_known_flowers(view, seat) for seat in opponents])


def list_candidate_moves(view: View) -> tuple[Move, ...]:
    """Return the legal moves, without those that no level should play. Never empty if any is."""
    moves = view.legal_moves
    match view.phase:
        case Phase.PLACING | Phase.BIDDING if Tile.SKULL not in view.stack[-1 - view.bid :]:
            is_match_point = view.bid and is_at_match_point(view, view.seat)
            if is_match_point and get_max_safe_bid(view) > view.bid:
                return tuple([move for move in moves if not isinstance(move, Pass)])
        case Phase.REVEALING:
            flips = [move for move in moves if isinstance(move, Flip)]
            return tuple([flip for flip in flips if count_known_flowers(view, flip.owner)]) or moves
        case Phase.PENALTY if len(view.owned) == 2 and Discard(Tile.SKULL) in moves:
            return (Discard(Tile.SKULL),)  # a player without a flower cannot meet a bid
        case Phase.ROUND_END:
            leads = [move for move in moves if isinstance(move, Lead)]
            return tuple([m for m in leads if not is_at_match_point(view, m.seat)]) or moves
    # The maximum bid cannot be raised, so over one's own skull it is only useful as a block.
    if Tile.SKULL in view.stack and not is_at_match_point(view, view.bidder):
        return _remove_maximum_bid(moves)
    return moves


@lru_cache(maxsize=CACHE_SIZE)
def _remove_maximum_bid(moves: tuple[Move, ...]) -> tuple[Move, ...]:
    maximum_bid = [move for move in moves if isinstance(move, Bid)][-1:]
    return tuple([move for move in moves if move not in maximum_bid]) or moves


def choose_trivial_move(moves: Sequence[Move], rng: Random) -> Move | None:
    """Return one of moves if the choice cannot affect the chooser's result, else None."""
    if len(moves) == 1:
        return moves[0]
    return rng.choice(moves) if isinstance(moves[0], Take | Lead) else None


def map_actions(view: View, moves: tuple[Move, ...], seats: tuple[int, ...]) -> dict[int, Move]:
    """Return the members of moves that have an action. seats is `Observation.seats`."""
    if view.phase is Phase.REVEALING:
        flips = [move for move in moves if isinstance(move, Flip)]
        return {FIRST_FLIP_ACTION + seats.index(flip.owner): flip for flip in flips}
    return _map_table_actions(moves, view.bid, view.laid)


@lru_cache(maxsize=CACHE_SIZE)
def _map_table_actions(moves: tuple[Move, ...], bid: int, laid: int) -> dict[int, Move]:
    raises = [Bid(bid + step) if bid + step < laid else None for step in RAISE_STEPS]
    all_moves = enumerate([*FIXED_MOVES, *raises, Bid(laid)])
    return {action: move for action, move in all_moves if move is not None and move in moves}
