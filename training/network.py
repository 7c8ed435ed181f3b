"""The network in numpy: batched inference, backpropagation and the weights file."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from fsm import Game
from skullbot.computer.features import Observation, encode_view
from skullbot.computer.moves import ACTION_COUNT, FIRST_FLIP_ACTION
from skullbot.computer.network import FLIP_SKULL_WEIGHT, LayerWeights, Weights

type Array = NDArray[np.float32]
type Indexes = NDArray[np.intp]

WEIGHTS_DIRECTORY = Path(__file__).resolve().parent.parent / "skullbot" / "computer"
POLICY_PATH = WEIGHTS_DIRECTORY / "policy.msgpack"
EVALUATOR_PATH = WEIGHTS_DIRECTORY / "evaluator.msgpack"

EMBEDDING_SIZE = 32
HIDDEN_SIZE = 64
POOLED_COUNT = 5  # the viewer, the next seat, the previous seat, the bidder, the opponents' mean
SKULL_LABEL_COUNT = 3  # the skull is the top face-down tile, is in the stack, is owned
QUERY_END = FIRST_FLIP_ACTION + EMBEDDING_SIZE


class Batch:
    """Observations with different seat counts. The seat rows of all of them form one matrix."""

    def __init__(
        self, seat_rows: Array, table_rows: Array, seat_counts: Indexes, bidder_positions: Indexes
    ) -> None:
        self.seat_rows = seat_rows
        self.table_rows = table_rows
        self.seat_counts = seat_counts
        self.bidder_positions = bidder_positions
        self.starts = starts = np.cumsum(seat_counts) - seat_counts
        # For each seat row: the index of its observation, and its position there.
        self.owners = np.repeat(np.arange(len(starts)), seat_counts)
        self.positions = np.arange(len(seat_rows)) - starts[self.owners]
        self._pooled_rows = starts, starts + 1, starts + seat_counts - 1, starts + bidder_positions
        self._opponent_counts = (seat_counts - 1).astype(np.float32)[:, None]

    @classmethod
    def from_observations(cls, observations: Sequence[Observation]) -> Self:
        seat_counts = np.array([len(item.seats) for item in observations])
        seat_rows = np.frombuffer(b"".join([item.seat_rows for item in observations]), np.float32)
        table_rows = np.frombuffer(b"".join([item.table_row for item in observations]), np.float32)
        return cls(
            seat_rows.reshape(seat_counts.sum(), -1),
            table_rows.reshape(len(observations), -1),
            seat_counts,
            np.array([item.bidder_position for item in observations]),
        )

    def sum_rows(self, values: Array) -> Array:
        """Sum values, which has a row for each seat row, within each observation."""
        return np.add.reduceat(values, self.starts)

    def pool_rows(self, values: Array) -> list[Array]:
        """Reduce values, which has a row for each seat row, to POOLED_COUNT matrices."""
        selected = [values[rows] for rows in self._pooled_rows]
        return [*selected, (self.sum_rows(values) - selected[0]) / self._opponent_counts]

    def unpool_gradient(self, gradient: Array) -> Array:
        """Backpropagate through the horizontal concatenation of `pool_rows`."""
        *selected, mean = np.split(gradient, POOLED_COUNT, axis=1)
        result = (mean / self._opponent_counts)[self.owners]
        result[self.starts] = 0
        for rows, part in zip(self._pooled_rows, selected, strict=True):
            result[rows] += part
        return result


@dataclass
class Mlp:
    """Linear layers, with a ReLU after each except, if is_head, the last."""

    matrices: list[Array]
    biases: list[Array]
    is_head: bool

    @classmethod
    def create(cls, sizes: list[int], rng: np.random.Generator, *, is_head: bool = False) -> Self:
        matrices = [
            rng.normal(0, (2 / inputs) ** 0.5, (inputs, outputs)).astype(np.float32)
            for inputs, outputs in pairwise(sizes)
        ]
        if is_head:
            matrices[-1] *= 0.02  # initial outputs are close to 0
        return cls(matrices, [np.zeros(size, np.float32) for size in sizes[1:]], is_head)

    @classmethod
    def decode_layers(cls, layers: list[LayerWeights], *, is_head: bool = False) -> Self:
        biases = [np.frombuffer(layer.biases, "<f2").astype(np.float32) for layer in layers]
        matrices = [
            np.frombuffer(layer.matrix, "<f2").astype(np.float32).reshape(-1, len(bias))
            for layer, bias in zip(layers, biases, strict=True)
        ]
        return cls(matrices, biases, is_head)

    def encode_layers(self) -> list[LayerWeights]:
        return [
            LayerWeights(matrix.astype("<f2").tobytes(), bias.astype("<f2").tobytes())
            for matrix, bias in zip(self.matrices, self.biases, strict=True)
        ]

    @property
    def parameters(self) -> list[Array]:
        return self.matrices + self.biases

    def run_forward(self, inputs: Array) -> list[Array]:
        """Return inputs, followed by the output of each layer."""
        activations = [inputs]
        for matrix, bias in zip(self.matrices, self.biases, strict=True):
            output = activations[-1] @ matrix
            output += bias
            if not (self.is_head and matrix is self.matrices[-1]):
                np.maximum(output, 0, out=output)
            activations.append(output)
        return activations

    def run_backward(
        self, activations: list[Array], gradient: Array, *, skips_inputs: bool = False
    ) -> tuple[list[Array], Array]:
        """From the gradient of the output, return those of `parameters` and of the inputs."""
        matrix_gradients: list[Array] = []
        bias_gradients: list[Array] = []
        ones = np.ones(len(gradient), gradient.dtype)
        for depth, matrix in reversed(list(enumerate(self.matrices))):
            if not (self.is_head and matrix is self.matrices[-1]):
                gradient = gradient * (activations[depth + 1] > 0)
            matrix_gradients.insert(0, activations[depth].T @ gradient)
            bias_gradients.insert(0, ones @ gradient)
            if depth or not skips_inputs:
                gradient = gradient @ matrix.T
        return matrix_gradients + bias_gradients, gradient


class ForwardPass(NamedTuple):
    batch: Batch
    seat_activations: list[Array]
    trunk_activations: list[Array]
    queries: Array  # a row for each seat row
    action_scores: Array
    extra_scores: Array
    skull_logits: Array

    @property
    def hidden(self) -> Array:
        return self.trunk_activations[-1]


@dataclass(eq=False)
class Network:
    seat_encoder: Mlp
    skull_head: Mlp
    trunk: Mlp
    output_head: Mlp

    @classmethod
    def create(cls, rng: np.random.Generator) -> Self:
        batch = Batch.from_observations([encode_view(Game.new(3, seed=0).view(0))])
        trunk_input_size = batch.table_rows.shape[1] + POOLED_COUNT * EMBEDDING_SIZE
        return cls(
            Mlp.create([batch.seat_rows.shape[1], 64, EMBEDDING_SIZE], rng),
            Mlp.create([EMBEDDING_SIZE, SKULL_LABEL_COUNT], rng, is_head=True),
            Mlp.create([trunk_input_size, 128, HIDDEN_SIZE], rng),
            Mlp.create([HIDDEN_SIZE, QUERY_END], rng, is_head=True),
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        weights = msgpack.decode(path.read_bytes(), type=Weights)
        return cls(
            Mlp.decode_layers(weights.seat_encoder),
            Mlp.decode_layers(weights.skull_head, is_head=True),
            Mlp.decode_layers(weights.trunk),
            Mlp.decode_layers(weights.output_head, is_head=True),
        )

    def save(self, path: Path) -> None:
        path.write_bytes(msgpack.encode(Weights(*[part.encode_layers() for part in self.parts])))

    @property
    def parts(self) -> tuple[Mlp, ...]:
        return self.seat_encoder, self.skull_head, self.trunk, self.output_head

    @property
    def parameters(self) -> list[Array]:
        return [*part.parameters for part in self.parts]

    def run_forward(self, batch: Batch) -> ForwardPass:
        seat_activations = self.seat_encoder.run_forward(batch.seat_rows)
        embeddings = seat_activations[-1]
        skull_logits = self.skull_head.run_forward(embeddings)[-1]
        trunk_input = np.concatenate([batch.table_rows, *batch.pool_rows(embeddings)], axis=1)
        trunk_activations = self.trunk.run_forward(trunk_input)
        outputs = self.output_head.run_forward(trunk_activations[-1])[-1]
        queries = outputs[batch.owners, FIRST_FLIP_ACTION:QUERY_END]
        scores = np.zeros((len(outputs), ACTION_COUNT), outputs.dtype)
        scores[:, :FIRST_FLIP_ACTION] = outputs[:, :FIRST_FLIP_ACTION]
        scores[batch.owners, FIRST_FLIP_ACTION + batch.positions] = (
            np.einsum("ij,ij->i", queries, embeddings) + FLIP_SKULL_WEIGHT * skull_logits[:, 0]
        )
        extra_scores = outputs[:, QUERY_END:]
        return ForwardPass(
            batch, seat_activations, trunk_activations, queries, scores, extra_scores, skull_logits
        )

    def run_backward(
        self,
        forward: ForwardPass,
        action_gradient: Array,
        extra_gradient: Array,
        skull_gradient: Array,
        hidden_gradient: Array | float = 0,
    ) -> list[Array]:
        """From the gradients of the outputs of forward, return those of `parameters`."""
        batch, embeddings = forward.batch, forward.seat_activations[-1]
        flip_gradient = action_gradient[batch.owners, FIRST_FLIP_ACTION + batch.positions][:, None]
        query_gradient = batch.sum_rows(flip_gradient * embeddings)
        output_gradients, gradient = self.output_head.run_backward(
            [forward.hidden],
            np.hstack([action_gradient[:, :FIRST_FLIP_ACTION], query_gradient, extra_gradient]),
        )
        trunk_gradients, gradient = self.trunk.run_backward(
            forward.trunk_activations, gradient + hidden_gradient
        )
        skull_gradient = skull_gradient.copy()
        skull_gradient[:, :1] += FLIP_SKULL_WEIGHT * flip_gradient
        skull_gradients, embedding_gradient = self.skull_head.run_backward(
            [embeddings], skull_gradient
        )
        embedding_gradient += batch.unpool_gradient(gradient[:, batch.table_rows.shape[1] :])
        embedding_gradient += flip_gradient * forward.queries
        seat_gradients, _ = self.seat_encoder.run_backward(
            forward.seat_activations, embedding_gradient, skips_inputs=True
        )
        return seat_gradients + skull_gradients + trunk_gradients + output_gradients


def apply_sigmoid(logits: Array) -> Array:
    return (1 + np.tanh(logits / 2)) / 2


def apply_softmax(scores: Array, mask: NDArray[np.bool_]) -> Array:
    scores = np.where(mask, scores, -np.inf)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
