"""One player against a table of copies of another, with a confidence interval."""

from collections.abc import Callable, Iterator
from itertools import batched
from random import Random
from statistics import NormalDist
from typing import NamedTuple

from training.league import create_game
from training.rollout import Player, Table, play_games

CONCURRENT_GAMES = 500
Z_95 = NormalDist().inv_cdf(0.975)


class Proportion(NamedTuple):
    count: int
    total: int

    @property
    def rate(self) -> float:
        return self.count / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson score interval."""
        centre = self.count + Z_95**2 / 2
        margin = Z_95 * (self.count * (1 - self.rate) + Z_95**2 / 4) ** 0.5
        scale = self.total + Z_95**2
        return (centre - margin) / scale, (centre + margin) / scale

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.rate:.1%} ({100 * low:.1f}–{100 * high:.1f})"


def play_tables(create_table: Callable[[], Table], game_count: int, rng: Random) -> Iterator[Table]:
    """Yield game_count tables from create_table, each after its game has finished."""
    for indexes in batched(range(game_count), CONCURRENT_GAMES, strict=False):
        tables = [create_table() for _ in indexes]
        play_games(tables, rng)
        yield from tables


def play_match(
    player: Player,
    opponent: Player,
    seat_count: int,
    game_count: int,
    seed: int | str,
    variant_rate: float = 0,
) -> Proportion:
    """Return the games that player won. It has seat 0, and the first leader is random."""
    rng, players = Random(seed), [player, *[opponent] * (seat_count - 1)]
    tables = play_tables(
        lambda: Table(create_game(seat_count, rng, variant_rate), players), game_count, rng
    )
    return Proportion(sum(table.game.winner == 0 for table in tables), game_count)
