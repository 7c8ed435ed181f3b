"""Seeded random games, for the property tests."""

from itertools import product
from random import Random

from fsm import Game, Variants

EVERY_VARIANT = [Variants(*flags) for flags in product((False, True), repeat=3)]


def choose_random_move(game, rng):
    """Return a seat and a legal move, weighted towards low bids so that some challenges succeed."""
    seat = rng.choice(game.to_move)
    moves = game.legal_moves(seat)
    return seat, rng.choice([*moves[:3], *moves[:3], moves[-1], rng.choice(moves)])


def iterate_states(players, variants, seed):
    """Yield one mutable game, initially and after each move."""
    game, rng = Game.new(players, seed=seed, variants=variants), Random(seed)
    yield game
    while game.to_move:
        game.play(*choose_random_move(game, rng))
        yield game
