"""The state machine alone, in random play."""

from collections.abc import Callable
from copy import deepcopy
from math import inf
from random import Random
from statistics import median
from time import process_time

from benchmarks.results import Result
from benchmarks.strategies import Strategy, choose_prolonging_move, choose_random_move
from fsm import MAX_PLAYERS, Game

LATE_ROUND = 30  # only a game with MAX_PLAYERS lasts this long
GAMES_PER_BATCH = 200
BATCH_COUNT = 15


async def measure(duration_factor: float) -> list[Result]:
    rng = Random(0)
    early, late = Game.new(MAX_PLAYERS, seed=0), Game.new(MAX_PLAYERS, seed=0)
    _play_until_round(late, choose_prolonging_move, LATE_ROUND, rng)

    def measure_move_rate(new_game: Callable[[], Game], until_round: float) -> float:
        games = [new_game() for _ in range(GAMES_PER_BATCH)]
        started_at = process_time()
        move_count = sum(
            _play_until_round(game, choose_random_move, until_round, rng) for game in games
        )
        return move_count / (process_time() - started_at)

    full_game_rates, early_rates, late_rates = [], [], []
    for _ in range(max(1, round(BATCH_COUNT * duration_factor))):
        full_game_rates.append(
            measure_move_rate(lambda: Game.new(6, seed=rng.getrandbits(32)), inf)
        )
        early_rates.append(measure_move_rate(lambda: deepcopy(early), early.round + 1))
        late_rates.append(measure_move_rate(lambda: deepcopy(late), late.round + 1))
    note = (
        f"{10**6 / median(late_rates):.1f} against "
        f"{10**6 / median(early_rates):.1f} µs, twelve seats"
    )
    growth = median(early_rates) / median(late_rates)
    return [
        Result("moves a second, whole games of six", median(full_game_rates), minimum=20_000),
        Result(
            f"a move in round {late.round} against round 1", growth, "x", maximum=1.2, note=note
        ),
    ]


def _play_until_round(game: Game, strategy: Strategy, until_round: float, rng: Random) -> int:
    """Play `game` until `until_round` or its end, and return the number of moves."""
    move_count = 0
    while game.winner is None and game.round < until_round:
        seat = game.to_move[0]
        game.play(seat, strategy(game.legal_moves(seat), rng))
        move_count += 1
    return move_count
