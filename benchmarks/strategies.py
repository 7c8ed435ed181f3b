"""Move selection strategies for simulated users."""

from collections.abc import Callable, Sequence
from random import Random

from fsm import Bid, Discard, Move, Pass, Place, Tile

Strategy = Callable[[Sequence[Move], Random], Move]


def choose_random_move(moves: Sequence[Move], rng: Random) -> Move:
    return rng.choice(moves)


def choose_typical_move(moves: Sequence[Move], rng: Random) -> Move:
    """Mostly flowers, small raises and passes; sometimes one more tile."""
    bids = [move for move in moves if isinstance(move, Bid)]
    tiles = [move for move in moves if isinstance(move, Place)]
    if tiles and (not bids or rng.random() < 0.4):
        return rng.choices(tiles, [1 if t.tile is Tile.SKULL else 2 for t in tiles])[0]
    if Pass() in moves and (not bids or rng.random() < 0.65):
        return Pass()
    if bids:
        return bids[0] if rng.random() < 0.8 else rng.choice(bids[:3])
    return rng.choice(moves)


def choose_prolonging_move(moves: Sequence[Move], rng: Random) -> Move:
    """Each seat in turn flips its own skull, so nobody is out for three rounds per seat."""
    preferred_moves = (Bid(1), Bid(2), Pass(), Place(Tile.SKULL), Discard(Tile.FLOWER))
    return next((move for move in preferred_moves if move in moves), moves[0])
