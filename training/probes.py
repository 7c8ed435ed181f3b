"""Measurements other than win rates: adaptation to opponents, and CPU time."""

import time
from collections import Counter
from functools import partial
from random import Random
from statistics import quantiles

from fsm import Bid, Discard, Flip, Game, Kind, Move, Pass, Place, Tile, View
from skullbot import computer
from training.league import create_game
from training.match import Proportion, play_tables
from training.monitors import DecisionMonitor, Monitor
from training.rollout import Player, Table
from training.styles import StyleParameters

MIN_REVEALS = 2


class _FlipMonitor(Monitor):
    def __init__(self, flower_seat: int, skull_seat: int, counts: Counter[Tile]) -> None:
        self._seats = {flower_seat: Tile.FLOWER, skull_seat: Tile.SKULL}
        self._counts = counts

    def observe_move(self, game: Game, view: View, move: Move) -> None:
        if not isinstance(move, Flip) or move.owner not in self._seats:
            return
        reveals = Counter((event.kind, event.value) for event in view.events)
        flower_seat, skull_seat = self._seats
        if (
            all(Flip(seat) in view.legal_moves for seat in self._seats)
            and reveals[Kind.FOUND_FLOWER, flower_seat] >= MIN_REVEALS
            and reveals[Kind.FOUND_SKULL, skull_seat] >= MIN_REVEALS
        ):
            self._counts[self._seats[move.owner]] += 1


def measure_flip_preference(player: Player, game_count: int, seed: str) -> Proportion:
    """Return player's flips of an always-flower seat, among those of it and an always-skull seat.

    Both seats bid alike, whatever they placed, so that only their reveals distinguish them.
    A flip counts if both could be flipped, and each has revealed its tile MIN_REVEALS times.
    """
    rng, counts = Random(seed), Counter[Tile]()
    third_style = StyleParameters(min_bid_chance=0.3)

    def create_table() -> Table:
        flower_seat, skull_seat = rng.sample((1, 2, 3), 2)
        players = [player, *[third_style] * 3]
        players[flower_seat] = partial(_play_fixed_tile, Tile.FLOWER)
        players[skull_seat] = partial(_play_fixed_tile, Tile.SKULL)
        return Table(create_game(4, rng), players, _FlipMonitor(flower_seat, skull_seat, counts))

    for _ in play_tables(create_table, game_count, rng):
        pass
    return Proportion(counts[Tile.FLOWER], counts.total())


def _play_fixed_tile(tile: Tile, view: View, rng: Random) -> Move:
    """Place tile first, open with a bid of 1, never raise, and keep tile if there is a choice."""
    other_tile = Tile.SKULL if tile is Tile.FLOWER else Tile.FLOWER
    preferences = (Pass(), Bid(1), Place(tile), Discard(other_tile))
    moves = view.legal_moves
    return next((move for move in preferences if move in moves), rng.choice(moves))


def measure_decision_times(level: str, seat_count: int, decision_count: int) -> tuple[float, float]:
    """Return the median and 99th percentile CPU milliseconds of `choose`, without forced moves."""
    rng = Random(seat_count)
    durations: list[float] = []
    while len(durations) < decision_count:
        game = create_game(seat_count, rng)
        while game.to_move:
            view = game.view(seat := rng.choice(game.to_move))
            started_at = time.thread_time()
            move = computer.choose(view, level, rng)
            if len(view.legal_moves) > 1:
                durations.append(1000 * (time.thread_time() - started_at))
            game.play(seat, move)
    percentiles = quantiles(durations, n=100)
    return percentiles[49], percentiles[98]


def measure_review_time(player: Player, seat_count: int, game_count: int) -> tuple[int, float]:
    """Return the decision count and CPU seconds for the review of the longest of the games."""
    rng = Random(seat_count)
    tables = play_tables(
        lambda: Table(create_game(seat_count, rng), [player] * seat_count, DecisionMonitor()),
        game_count,
        rng,
    )
    decisions = max([table.monitor.decisions for table in tables], key=len)
    round_views = [view for view, move in decisions if isinstance(move, Place) and not view.stack]
    started_at = time.thread_time()
    computer.review_game(decisions, round_views, "normal")
    return len(decisions), time.thread_time() - started_at
