"""Supervised training of the evaluator network, on games in which seat 0 plays as normal."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from fsm import Bid, Flip, Game, Move, Tile, View
from skullbot.computer import evaluation
from skullbot.computer.features import Observation, encode_view
from skullbot.computer.history import parse_round
from skullbot.computer.moves import FIRST_BID_ACTION, map_actions
from skullbot.table.options import LEVELS, Level
from training.labels import (
    compute_cross_entropy,
    compute_skull_loss,
    decode_skull_labels,
    encode_skull_labels,
)
from training.league import VARIANT_RATE, create_game, sample_opponent
from training.levels import create_level_players
from training.monitors import Monitor
from training.network import (
    HIDDEN_SIZE,
    QUERY_END,
    Array,
    Batch,
    Indexes,
    Mlp,
    Network,
    apply_sigmoid,
)
from training.optimizer import Optimizer, interpolate_arrays
from training.rollout import Table, play_games

GAMES_PER_ITERATION = 1000
SEAT_COUNT_WEIGHTS = frozendict({3: 56, 4: 76, 5: 24, 6: 38, 8: 3, 10: 2, 12: 1})
EXPLORATION_RATE = 0.3
TRACE_DECAY = 0.7  # λ of the TD(λ) targets
MINIBATCH_SIZE = 512
BID_LOSS_WEIGHT = 0.5
SKULL_LOSS_WEIGHT = 0.15
_NONE = -1


class Step(Struct):
    """One move of seat 0."""

    view: View
    move: Move
    observation: Observation
    skull_labels: bytes
    is_exploratory: bool
    action: int  # _NONE for a flip
    flip_output: int  # the extra output for the flip's result; _NONE for other moves


class Targets(NamedTuple):
    """Each array has a value for each step."""

    actions: Indexes
    flip_outputs: Indexes
    is_on_policy: Array
    returns: Array  # the win chance after the move
    bid_results: Array  # 1 if the move was a bid that was met, 0 if it failed, else _NONE


class ExplorationMonitor(Monitor):
    """Records the moves of seat 0, and replaces some with random ones so that all are evaluated."""

    def __init__(self, opponent_level: Level | None, rng: Random) -> None:
        self.steps: list[Step] = []
        self._opponent_level = opponent_level
        self._rng = rng
        self._is_exploring = False

    def override_move(self, game: Game, view: View) -> Move | None:
        self._is_exploring = False
        if isinstance(view.legal_moves[0], Flip) or self._rng.random() > EXPLORATION_RATE:
            return None
        if not (moves := list(map_actions(view, view.legal_moves, ()).values())):
            return None
        self._is_exploring = True
        # Small raises are the ones that are most often compared.
        weights = [1 / (move.count - view.bid) if isinstance(move, Bid) else 1 for move in moves]
        return self._rng.choices(moves, weights)[0]

    def observe_move(self, game: Game, view: View, move: Move) -> None:
        action = flip_output = _NONE
        if isinstance(move, Flip):
            is_skull = game.players[move.owner].top is Tile.SKULL
            flip_output = (
                evaluation.SKULL_FLIP_OUTPUT if is_skull else evaluation.FLOWER_FLIP_OUTPUT
            )
        elif moves := map_actions(view, (move,), ()):
            [action] = moves
        else:
            return  # Take and Lead have no action
        observation = encode_view(view, self._opponent_level)
        labels = encode_skull_labels(game, observation.seats)
        step = Step(view, move, observation, labels, self._is_exploring, action, flip_output)
        self.steps.append(step)


class EvaluatorRun:
    """The complete state of a run. The evaluator starts from the policy's hidden layers."""

    def __init__(self, policy: Network, seed: int) -> None:
        self.rng = Random(seed)
        self.policy = policy
        self.network = deepcopy(policy)
        sizes = [HIDDEN_SIZE, QUERY_END + evaluation.EXTRA_OUTPUT_COUNT]
        self.network.output_head = Mlp.create(sizes, np.random.default_rng(seed), is_head=True)
        # The last inputs of both rows are the opponents' level, which the policy never receives.
        table_row_size = len(encode_view(Game.new(3, seed=0).view(0)).table_row) // 4
        self.network.seat_encoder.matrices[0][-len(LEVELS) :] = 0
        self.network.trunk.matrices[0][table_row_size - len(LEVELS) : table_row_size] = 0
        self.average = deepcopy(self.network)
        self.optimizer = Optimizer(self.network.parts)
        self.iteration = 0
        self.game_count = 0

    def run_iteration(self, game_count: int = GAMES_PER_ITERATION) -> None:
        self.iteration += 1
        self.game_count += game_count
        tables = [self.create_table() for _ in range(game_count)]
        play_games(tables, self.rng)
        learning_rate = 2e-3 / (1 + self.iteration / 8)
        for minibatch in self.create_minibatches(tables):
            _, gradients = compute_loss(self.network, *minibatch)
            self.optimizer.apply_gradients(gradients, learning_rate)
        fraction = 1 / (1 + self.iteration / 5)
        interpolate_arrays(self.average.parameters, self.network.parameters, fraction)

    def create_table(self) -> Table:
        rng, levels = self.rng, create_level_players(self.policy)
        [seat_count] = rng.choices(list(SEAT_COUNT_WEIGHTS), list(SEAT_COUNT_WEIGHTS.values()))
        level = rng.choice([*LEVELS, None])
        opponents = [
            levels[level]
            if level
            else rng.choice([levels["normal"], levels["hard"], sample_opponent(self.policy, rng)])
            for _ in range(seat_count - 1)
        ]
        game = create_game(seat_count, rng, VARIANT_RATE)
        return Table(game, [levels["normal"], *opponents], ExplorationMonitor(level, rng))

    def create_minibatches(self, tables: Sequence[Table]) -> Iterator[tuple[Batch, Array, Targets]]:
        """Yield the arguments of `compute_loss` for the finished games of tables."""
        steps = [*table.monitor.steps for table in tables]
        forward = self.network.run_forward(Batch.from_observations([s.observation for s in steps]))
        values = iter(apply_sigmoid(forward.extra_scores[:, evaluation.WIN_OUTPUT]).tolist())
        targets = Targets(
            np.array([step.action for step in steps]),
            np.array([step.flip_output for step in steps]),
            np.array([not step.is_exploratory for step in steps], np.float32),
            np.array([*_compute_returns(table, values) for table in tables], np.float32),
            np.array([*_list_bid_results(table) for table in tables], np.float32),
        )
        order = np.random.default_rng(self.rng.getrandbits(64)).permutation(len(steps))
        for indexes in np.array_split(order, max(1, len(steps) // MINIBATCH_SIZE)):
            selected = [steps[index] for index in indexes.tolist()]
            yield (
                Batch.from_observations([step.observation for step in selected]),
                decode_skull_labels([step.skull_labels for step in selected]),
                Targets(*[column[indexes] for column in targets]),
            )


def _compute_returns(table: Table, values: Iterator[float]) -> list[float]:
    """Return TD(λ) targets, consuming one of values for each step.

    The trace is cut at an exploratory move, so that a target assumes normal play afterwards.
    """
    steps = [(step, next(values)) for step in table.monitor.steps]
    returns, target = [], float(table.game.winner == 0)
    for step, value in reversed(steps):
        returns.append(target)
        target = value if step.is_exploratory else value + TRACE_DECAY * (target - value)
    return returns[::-1]


def _list_bid_results(table: Table) -> Iterator[float]:
    for step in table.monitor.steps:
        result = get_bid_result(table.game, step.view, step.move)
        yield _NONE if result is None else result


def get_bid_result(game: Game, view: View, move: Move) -> bool | None:
    """Return whether move, played at view, was met. Return None unless it became a challenge."""
    if not isinstance(move, Bid):
        return None
    record = parse_round(game.log[view.round - 1], len(view.seats))[view.seat]
    return record.met_bid if record.challenged and record.bid == move.count else None


def compute_loss(
    network: Network, batch: Batch, skull_labels: Array, targets: Targets
) -> tuple[float, list[Array]]:
    """Return the mean loss, and its gradient for each of the parameters of network."""
    forward = network.run_forward(batch)
    action_scores, extra_scores = forward.action_scores, forward.extra_scores
    action_gradient, extra_gradient = np.zeros_like(action_scores), np.zeros_like(extra_scores)
    scale = 1 / len(targets.actions)
    win_logits = extra_scores[:, evaluation.WIN_OUTPUT]
    total_loss, extra_gradient[:, evaluation.WIN_OUTPUT] = compute_cross_entropy(
        win_logits, targets.returns, targets.is_on_policy * scale
    )
    for scores, gradient, columns in (
        (action_scores, action_gradient, targets.actions),
        (extra_scores, extra_gradient, targets.flip_outputs),
    ):
        (rows,) = np.nonzero(columns != _NONE)
        logits = win_logits[rows] + scores[rows, columns[rows]]
        loss, logit_gradient = compute_cross_entropy(logits, targets.returns[rows], scale)
        total_loss += loss
        gradient[rows, columns[rows]] += logit_gradient
        extra_gradient[rows, evaluation.WIN_OUTPUT] += logit_gradient

    (rows,) = np.nonzero(targets.bid_results != _NONE)
    columns = targets.actions[rows] - FIRST_BID_ACTION + evaluation.FIRST_BID_OUTPUT
    bid_loss, extra_gradient[rows, columns] = compute_cross_entropy(
        extra_scores[rows, columns], targets.bid_results[rows], BID_LOSS_WEIGHT * scale
    )
    # Flips are few, and they are the only decisions for which these outputs are reported.
    weights = np.where(targets.flip_outputs == _NONE, 1, 4).astype(np.float32)
    skull_loss, skull_gradient = compute_skull_loss(
        forward, skull_labels, weights * SKULL_LOSS_WEIGHT * scale
    )
    gradients = network.run_backward(forward, action_gradient, extra_gradient, skull_gradient)
    return total_loss + bid_loss + skull_loss, gradients
