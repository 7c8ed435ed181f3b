"""Proximal policy optimization (PPO), with a win as the only reward."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skullbot.computer.features import Observation
from training.labels import (
    compute_cross_entropy,
    compute_skull_loss,
    decode_skull_labels,
    encode_skull_labels,
)
from training.network import (
    HIDDEN_SIZE,
    POOLED_COUNT,
    SKULL_LABEL_COUNT,
    Array,
    Batch,
    ForwardPass,
    Indexes,
    Mlp,
    Network,
    apply_sigmoid,
    apply_softmax,
)
from training.optimizer import Optimizer, interpolate_arrays
from training.rollout import Decision, Table, build_action_mask

MINIBATCH_SIZE = 768
MIN_MINIBATCH_COUNT = 4
CLIP_RANGE = 0.2
TRACE_DECAY = 0.75  # λ of generalized advantage estimation
VALUE_LOSS_WEIGHT = 0.5
SKULL_LOSS_WEIGHT = 0.03


class Samples(NamedTuple):
    """Each array has a row for each decision, except skull_labels: one for each seat row."""

    batch: Batch
    skull_labels: Array
    mask: NDArray[np.bool_]
    actions: Indexes
    probabilities: Array  # of the actions, when they were sampled
    advantages: Array
    returns: Array


class Learner:
    """A policy network, and a critic that also sees the hidden tiles."""

    def __init__(self, seed: int, network: Network | None = None) -> None:
        rng = np.random.default_rng(seed)
        self.network = deepcopy(network) or Network.create(rng)
        critic_input_size = HIDDEN_SIZE + POOLED_COUNT * SKULL_LABEL_COUNT
        self.critic = Mlp.create([critic_input_size, 64, 1], rng, is_head=True)
        self.optimizer = Optimizer([*self.network.parts, self.critic])

    def run_critic(self, forward: ForwardPass, skull_labels: Array) -> list[Array]:
        inputs = np.concatenate([forward.hidden, *forward.batch.pool_rows(skull_labels)], axis=1)
        return self.critic.run_forward(inputs)

    def compute_loss(self, samples: Samples, entropy_weight: float) -> tuple[float, list[Array]]:
        """Return the mean loss, and its gradient for each of the optimizer's parameters."""
        forward = self.network.run_forward(samples.batch)
        scale = 1 / len(samples.actions)
        policy_loss, action_gradient = _compute_policy_loss(forward, samples, entropy_weight)
        critic_activations = self.run_critic(forward, samples.skull_labels)
        value_loss, value_gradient = compute_cross_entropy(
            critic_activations[-1], samples.returns[:, None], VALUE_LOSS_WEIGHT * scale
        )
        skull_loss, skull_gradient = compute_skull_loss(
            forward, samples.skull_labels, np.full_like(samples.returns, SKULL_LOSS_WEIGHT * scale)
        )
        critic_gradients, input_gradient = self.critic.run_backward(
            critic_activations, value_gradient
        )
        gradients = self.network.run_backward(
            forward,
            action_gradient * scale,
            np.zeros_like(forward.extra_scores),
            skull_gradient,
            input_gradient[:, :HIDDEN_SIZE],
        )
        return policy_loss * scale + value_loss + skull_loss, gradients + critic_gradients

    def update_parameters(
        self,
        recorder: TrajectoryRecorder,
        rng: np.random.Generator,
        learning_rate: float,
        entropy_weight: float,
        *,
        is_critic_only: bool = False,
    ) -> None:
        """Run one epoch over the decisions in recorder."""
        for samples in recorder.create_minibatches(rng):
            _, gradients = self.compute_loss(samples, entropy_weight)
            if is_critic_only:
                frozen_count = len(self.network.parameters)
                gradients = [None] * frozen_count + gradients[frozen_count:]
            self.optimizer.apply_gradients(gradients, learning_rate)

    def merge_replica(self, other: Learner, fraction: float) -> None:
        """Move the parameters and the optimizer's moments by fraction towards those of other."""
        ours, theirs = self.optimizer, other.optimizer
        interpolate_arrays(
            ours.parameters + ours.means + ours.squares,
            theirs.parameters + theirs.means + theirs.squares,
            fraction,
        )


def _compute_policy_loss(
    forward: ForwardPass, samples: Samples, entropy_weight: float
) -> tuple[float, Array]:
    """Return the sum of the clipped PPO losses less the entropy bonus, and its gradient."""
    policy = apply_softmax(forward.action_scores, samples.mask)
    rows, advantages = np.arange(len(policy)), samples.advantages
    ratios = policy[rows, samples.actions] / samples.probabilities
    unclipped = ratios * advantages
    objective = np.minimum(unclipped, ratios.clip(1 - CLIP_RANGE, 1 + CLIP_RANGE) * advantages)
    coefficients = unclipped * (objective == unclipped)
    gradient = coefficients[:, None] * policy
    gradient[rows, samples.actions] -= coefficients

    log_policy = np.log(policy + 1e-12)
    entropy = -(policy * log_policy).sum(axis=1, keepdims=True)
    gradient += entropy_weight * policy * (log_policy + entropy)
    return float(-objective.sum() - entropy_weight * entropy.sum()), gradient


class TrajectoryRecorder:
    """Collects the decisions of one learner during `play_games`."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._observations: list[Observation] = []
        self._labels: list[bytes] = []
        self._arrays: list[tuple[NDArray[np.bool_], Indexes, Array, Array]] = []
        self._trajectories: defaultdict[tuple[Table, int], list[int]] = defaultdict(list)

    def record_decisions(
        self, decisions: list[Decision], forward: ForwardPass, policy: Array, actions: Indexes
    ) -> None:
        labels = [encode_skull_labels(d.table.game, d.observation.seats) for d in decisions]
        value_logits = self._learner.run_critic(forward, decode_skull_labels(labels))[-1][:, 0]
        for index, decision in enumerate(decisions, len(self._labels)):
            self._trajectories[decision.table, decision.view.seat].append(index)
        self._observations += [decision.observation for decision in decisions]
        self._labels += labels
        probabilities = policy[np.arange(len(actions)), actions]
        self._arrays.append(
            (build_action_mask(decisions), actions, probabilities, apply_sigmoid(value_logits))
        )

    def create_minibatches(self, rng: np.random.Generator) -> Iterator[Samples]:
        """Yield every decision once, in random order."""
        if not self._arrays:
            return
        mask, actions, probabilities, values = map(np.concatenate, zip(*self._arrays, strict=True))
        advantages, weights = self._compute_advantages(values.tolist())
        columns = mask, actions, probabilities, advantages * weights, values + advantages
        count = min(len(actions), max(MIN_MINIBATCH_COUNT, len(actions) // MINIBATCH_SIZE))
        for indexes in np.array_split(rng.permutation(len(actions)), count):
            index_list = indexes.tolist()
            yield Samples(
                Batch.from_observations([self._observations[index] for index in index_list]),
                decode_skull_labels([self._labels[index] for index in index_list]),
                *[column[indexes] for column in columns],
            )

    def _compute_advantages(self, values: list[float]) -> tuple[Array, Array]:
        """Return the advantages, and weights that offset the lower win rates of larger tables."""
        advantages, weights = [0.0] * len(values), [0.0] * len(values)
        for (table, seat), indexes in self._trajectories.items():
            next_value, advantage = float(table.game.winner == seat), 0.0
            if table.game.winner is None:  # truncated: the critic estimates the result
                next_value = values[indexes[-1]]
            weight = len(table.players) / 4
            for index in reversed(indexes):
                advantage = next_value - values[index] + TRACE_DECAY * advantage
                advantages[index], weights[index], next_value = advantage, weight, values[index]
        return np.array(advantages, np.float32), np.array(weights, np.float32)
