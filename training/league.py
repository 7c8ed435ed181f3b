"""The distribution of training games. It excludes the held-out styles."""

from dataclasses import replace
from random import Random

import numpy as np

from fsm import Game, Tile, Variants
from skullbot.computer import easy
from skullbot.computer.moves import ACTION_COUNT, FIRST_FLIP_ACTION
from training.baseline import load_baseline_players
from training.network import Network
from training.rollout import Agent, Player, Table
from training.styles import TRAINING_STYLES, StyleParameters

# Relative frequencies. Large tables are rare because their games cost up to ten times as much.
SEAT_COUNT_WEIGHTS = frozendict({3: 80, 4: 264, 5: 20, 6: 28, 8: 4, 10: 3, 12: 1})
VARIANT_RATE = 0.08
BASELINE_RATE = 0.25  # of four-seat games: the only strong opponent that is unlike the learner


def create_game(seat_count: int, rng: Random, variant_rate: float = 0) -> Game:
    """Create a game with a random leader, in which each variant is on with variant_rate."""
    variants = Variants(*[rng.random() < variant_rate for _ in range(3)])
    return Game.new(seat_count, rng.randrange(seat_count), rng.getrandbits(64), variants)


def create_league_table(networks: list[Network], snapshot: Network, rng: Random) -> Table:
    """Seat networks, which are the main learner and its exploiter, with league opponents."""
    [seat_count] = rng.choices(list(SEAT_COUNT_WEIGHTS), list(SEAT_COUNT_WEIGHTS.values()))
    main, exploiter = map(Agent, networks)
    opponents: list[Player]
    draw = rng.random()
    if seat_count == 4 and rng.random() < BASELINE_RATE:
        opponents = [load_baseline_players()["hard"]] * 3
    elif draw < 0.28 and seat_count <= 5:
        opponents = [exploiter, *[main] * (seat_count - 2)]
    elif draw < 0.34:  # so that a weakness does not return once the exploiter has moved on
        opponents = [Agent(snapshot), *[main] * (seat_count - 2)]
    elif draw < 0.52:
        opponents = [main] * (seat_count - 1)
    elif draw < 0.66:
        opponents = [_sample_fixed_habit(rng) for _ in range(seat_count - 1)]
    elif draw < 0.72:
        opponents = [
            main if rng.random() < 0.3 else sample_opponent(snapshot, rng)
            for _ in range(seat_count - 1)
        ]
    else:
        opponents = [sample_opponent(snapshot, rng)] * (seat_count - 1)
    return Table(create_game(seat_count, rng, VARIANT_RATE), [main, *opponents])


def sample_opponent(snapshot: Network, rng: Random) -> Player:
    draw = rng.random()
    if draw < 0.22:
        return _create_biased_agent(snapshot, rng)
    if draw < 0.3:
        return rng.choice([*TRAINING_STYLES.values(), easy.choose_move, easy.choose_move])
    return _sample_fixed_habit(rng) if draw < 0.38 else StyleParameters.sample(rng)


def _sample_fixed_habit(rng: Random) -> Player:
    """Return a script that is likely to place only one kind of tile, which its reveals disclose."""
    style = StyleParameters.sample(rng)
    if rng.random() < 0.5:  # it bids only low, so its bids say little about its tiles
        style = replace(
            style, min_bid_chance=1, bluff_rate=rng.random(), max_bluff_fraction=rng.uniform(0, 0.5)
        )
    tile = rng.choice((Tile.FLOWER, Tile.SKULL, None))
    return style.fix_tile(tile) if tile else style


def _create_biased_agent(network: Network, rng: Random) -> Agent:
    """Return an agent with random preferences, which depend on whether its skull is placed."""
    deviation = rng.uniform(0, 1.5)
    biases = np.zeros((2, ACTION_COUNT), np.float32)
    for row in biases:
        row[:FIRST_FLIP_ACTION] = [rng.gauss(0, deviation) for _ in range(FIRST_FLIP_ACTION)]
    temperature = rng.uniform(0.6, 1.8)
    return Agent(network, lambda view: biases[int(Tile.SKULL in view.stack)], temperature)
