"""The easy level: the fixed rules of a beginner, who never bluffs and remembers one round."""

from random import Random

from fsm import Bid, Discard, Flip, Move, Pass, Phase, Place, Tile, View
from skullbot.computer.history import get_histories
from skullbot.computer.moves import count_top_flowers, get_seat, list_candidate_moves

SKULL_RATE = 0.25
SKULL_RATE_AFTER_FAILURE = 0.6
ADD_FLOWER_RATE = 0.4
# The probability of a raise that requires 1, 2 or 3 of the opponents' tiles. It never bids more.
RAISE_RATES = (0.85, 0.55, 0.3)


def choose_move(view: View, rng: Random) -> Move:
    moves = list_candidate_moves(view)
    if len(moves) == 1:
        return moves[0]
    match view.phase:
        case Phase.PLACING:
            return _place_or_open(view, rng)
        case Phase.BIDDING:
            raises = Pass() not in moves or rng.random() < _get_raise_rate(view)
            return Bid(view.bid + 1) if raises else Pass()
        case Phase.REVEALING:
            flips = [move for move in moves if isinstance(move, Flip)]
            return min(flips, key=lambda flip: _rank_stack(view, flip.owner))
    return Discard(Tile.FLOWER) if Discard(Tile.FLOWER) in moves else rng.choice(moves)


def _place_or_open(view: View, rng: Random) -> Move:
    flowers = [tile for tile in view.hand if tile is not Tile.SKULL]
    if not view.stack:
        has_just_failed = get_histories(view)[get_seat(view)].last_round.lost_tile
        skull_rate = SKULL_RATE_AFTER_FAILURE if has_just_failed else SKULL_RATE
        places_skull = Tile.SKULL in view.hand and rng.random() < skull_rate
        return Place(Tile.SKULL if places_skull or not flowers else flowers[-1])
    if flowers and (Tile.SKULL in view.stack or rng.random() < ADD_FLOWER_RATE):
        return Place(flowers[-1])
    return Bid(max(1, count_top_flowers(view.stack)))


def _get_raise_rate(view: View) -> float:
    required = view.bid + 1 - count_top_flowers(view.stack)
    if required <= 0:
        return 1
    if Tile.SKULL in view.stack or required > len(RAISE_RATES):
        return 0
    return RAISE_RATES[required - 1]


def _rank_stack(view: View, owner: int) -> tuple[bool, int]:
    """Order stacks clockwise, with those that revealed a skull in the previous round last."""
    revealed_skull = get_histories(view)[owner].last_round.skull_revealed
    return revealed_skull, (owner - get_seat(view)) % len(view.seats)
