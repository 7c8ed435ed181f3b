"""Compares the percentages that players see, and the reported mistakes, with actual results."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import batched
from math import nan
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from msgspec import msgpack

from fsm import Bid, Flip, Game, Move, Pass, Phase, Place, Tile, View
from skullbot import computer
from skullbot.computer.advice import analyze_decision
from skullbot.computer.evaluation import Estimate, evaluate_view
from skullbot.table.options import Level
from training.evaluator import get_bid_result
from training.league import create_game
from training.match import Z_95, play_tables
from training.monitors import DecisionMonitor, Monitor
from training.rollout import Player, Table

BIN_COUNT = 10
WIN, BID, FLIP = Estimate

type Prediction = tuple[float, bool]  # a probability, and whether the event happened


class Bin(NamedTuple):
    predicted: float
    observed: float
    size: int


def bin_predictions(predictions: Sequence[Prediction]) -> list[Bin]:
    """Group predictions into BIN_COUNT bins of equal width, and return the non-empty ones."""
    groups = defaultdict(list)
    for prediction in predictions:
        groups[min(int(prediction[0] * BIN_COUNT), BIN_COUNT - 1)].append(prediction)
    return [
        Bin(*map(fmean, zip(*group, strict=True)), len(group))
        for _, group in sorted(groups.items())
    ]


def compute_calibration_error(predictions: Sequence[Prediction]) -> float:
    """Return the expected calibration error: the mean absolute error of the bins, by size."""
    bins = bin_predictions(predictions)
    return fmean([abs(b.predicted - b.observed) for b in bins], [b.size for b in bins])


def _copy_game(game: Game) -> Game:
    return msgpack.decode(msgpack.encode(game), type=Game)  # faster than deepcopy


class _PredictionMonitor(Monitor):
    """Collects the percentages for seat 0. For a hint, it copies the game and plays the move."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self.win_chances: list[float] = []
        self.flips: list[Prediction] = []
        self.bids: list[tuple[float, Game, View, Bid]] = []

    def observe_move(self, game: Game, view: View, move: Move) -> None:
        if isinstance(move, Place) and not view.stack:
            self.win_chances.append(evaluate_view(view, self._level).win_chance)
            return
        if view.phase is not Phase.REVEALING and Tile.SKULL in view.stack:
            return  # no hint has an uncertain chance here
        if len(view.legal_moves) == 1 or view.phase in (Phase.PENALTY, Phase.ROUND_END):
            return
        hint, _, chance = analyze_decision(view, self._level).advice
        if chance is None or chance in (0, 1):
            return
        if isinstance(hint, Flip):
            self.flips.append((chance, game.players[hint.owner].top is not Tile.SKULL))
        else:
            bid = Bid(view.bid + 1) if isinstance(hint, Pass) else hint
            branch = _copy_game(game)
            branch.play(0, bid)
            self.bids.append((chance, branch, view, bid))


def collect_predictions(
    player: Player, opponent: Player, level: Level, seat_count: int, game_count: int, seed: str
) -> dict[str, list[Prediction]]:
    """Return the WIN, BID and FLIP predictions for player. Certain events are excluded."""
    rng, players = Random(seed), [player, *[opponent] * (seat_count - 1)]
    predictions: dict[str, list[Prediction]] = {WIN: [], BID: [], FLIP: []}
    for table in play_tables(
        lambda: Table(create_game(seat_count, rng), players, _PredictionMonitor(level)),
        game_count,
        rng,
    ):
        monitor = table.monitor
        predictions[WIN] += [(chance, table.game.winner == 0) for chance in monitor.win_chances]
        predictions[FLIP] += monitor.flips
        for chance, branch, view, bid in monitor.bids:
            if _play_challenge(branch, level, rng):
                predictions[BID].append((chance, get_bid_result(branch, view, bid)))
    return predictions


def _play_challenge(game: Game, level: Level, rng: Random) -> bool:
    """Finish the bidding and flip as the hints advise. Return False if seat 0 is outbid."""
    while game.phase is Phase.BIDDING and game.bidder == 0:
        seat = game.to_move[0]
        game.play(seat, computer.choose(game.view(seat), level, rng))
    while game.phase is Phase.REVEALING and game.bidder == 0:
        game.play(0, computer.advise_against(game.view(0), level).move)
    return game.bidder == 0


class _SnapshotMonitor(DecisionMonitor):
    def __init__(self) -> None:
        super().__init__()
        self.games: list[Game] = []

    def observe_move(self, game: Game, view: View, move: Move) -> None:
        super().observe_move(game, view, move)
        self.games.append(_copy_game(game))


class MistakeCost(NamedTuple):
    mistake_count: int
    mean_loss: float  # of win rate
    margin: float  # of the 95% interval


def measure_mistake_cost(
    player: Player, levels: dict[Level, Player], level: Level, game_count: int, seed: str
) -> MistakeCost:
    """Review player's four-seat games, and replay each mistake with both moves.

    The replays start from the true tiles, and seat 0 continues as the normal level.
    """
    rng, opponents, replay_count = Random(seed), [levels[level]] * 3, 4
    branches = []
    for table in play_tables(
        lambda: Table(create_game(4, rng), [player, *opponents], _SnapshotMonitor()),
        game_count,
        rng,
    ):
        for mistake in computer.review_game(table.monitor.decisions, [], level).mistakes:
            for move in [mistake.recommended, mistake.played] * replay_count:
                branches.append(game := _copy_game(table.monitor.games[mistake.decision_index]))
                game.play(0, move.to_move())
    games = iter(branches)
    replays = play_tables(
        lambda: Table(next(games), [levels["normal"], *opponents]), len(branches), rng
    )
    wins = [table.game.winner == 0 for table in replays]
    losses = [
        fmean(results[::2]) - fmean(results[1::2])
        for results in batched(wins, 2 * replay_count, strict=True)
    ]
    if len(losses) < 2:
        return MistakeCost(len(losses), nan, nan)
    return MistakeCost(len(losses), fmean(losses), Z_95 * stdev(losses) / len(losses) ** 0.5)
