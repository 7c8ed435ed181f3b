"""Network inference in plain Python, so that the bot needs no numerical library.

`training.network` has the same forward pass in numpy, and a test compares the two.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import batched
from math import sumprod, tanh
from struct import calcsize, pack, unpack
from typing import NamedTuple

from msgspec import Struct, msgpack

from skullbot.computer.features import Observation
from skullbot.computer.moves import FIRST_FLIP_ACTION

# A flip's score starts from the skull logit of its stack, multiplied by this.
FLIP_SKULL_WEIGHT = -2.0
_SCALE = 1 << 16  # of fixed-point inputs and weights


class LayerWeights(Struct):
    """Little-endian float16 values."""

    matrix: bytes  # a row for each input
    biases: bytes


class Weights(Struct):
    seat_encoder: list[LayerWeights]
    skull_head: list[LayerWeights]
    trunk: list[LayerWeights]
    output_head: list[LayerWeights]


class Outputs(NamedTuple):
    action_scores: list[float]  # indexed by action
    extra_scores: list[float]  # the evaluator's additional outputs
    skull_logits: list[float]  # for each position, that its top face-down tile is the skull


class Layer:
    """A linear layer in fixed point.

    Each row of weights is one Python integer with a 64-bit lane for each output. Multiplying
    it by an input updates all outputs in one C loop, several times faster than a `sumprod` of
    floats for each output.
    """

    def __init__(self, weights: LayerWeights) -> None:
        biases = _decode_fixed_point(weights.biases)
        matrix = batched(_decode_fixed_point(weights.matrix), len(biases), strict=True)
        self._format = f"<{len(biases)}q"
        self._byte_count = calcsize(self._format)
        self._sign_bits = int.from_bytes(pack(self._format, *[-(2**63)] * len(biases)), "little")
        self._biases = self._pack_lanes(biases) * _SCALE
        self.rows = [self._pack_lanes(row) for row in matrix]

    def __call__(self, inputs: Sequence[int]) -> tuple[int, ...]:
        """Return the outputs scaled by _SCALE**2, for inputs scaled by _SCALE."""
        products = [value * row for value, row in zip(inputs, self.rows, strict=True) if value]
        # The offset keeps each lane positive, so that none borrows from the next. The XOR then
        # converts the lanes to two's complement.
        lanes = sum(products, self._biases + self._sign_bits) ^ self._sign_bits
        return unpack(self._format, lanes.to_bytes(self._byte_count, "little"))

    def _pack_lanes(self, values: Sequence[int]) -> int:
        """Return the sum of each value times 2**(64 * index)."""
        lanes = int.from_bytes(pack(self._format, *values), "little")
        return (lanes ^ self._sign_bits) - self._sign_bits


class Network:
    def __init__(self, weights: Weights) -> None:
        self._seat_encoder = [Layer(layer) for layer in weights.seat_encoder]
        self._trunk = [Layer(layer) for layer in weights.trunk]
        [self._skull_head] = map(Layer, weights.skull_head)
        [self._output_head] = map(Layer, weights.output_head)

    def __call__(self, observation: Observation) -> Outputs:
        row_size = len(self._seat_encoder[0].rows)
        rows = batched(_quantize_row(observation.seat_rows), row_size, strict=True)
        embeddings = [_run_hidden_layers(self._seat_encoder, row) for row in rows]
        viewer, *opponents = embeddings
        trunk_input = [
            *_quantize_row(observation.table_row),
            *viewer,
            *opponents[0],
            *opponents[-1],
            *embeddings[observation.bidder_position],
            *[sum(column) // len(opponents) for column in zip(*opponents, strict=True)],
        ]
        hidden = _run_hidden_layers(self._trunk, trunk_input)
        outputs = [value / _SCALE**2 for value in self._output_head(hidden)]
        query_end = FIRST_FLIP_ACTION + len(viewer)
        query = outputs[FIRST_FLIP_ACTION:query_end]
        skull_logits = [self._skull_head(embedding)[0] / _SCALE**2 for embedding in embeddings]
        flip_scores = [
            sumprod(query, embedding) / _SCALE + FLIP_SKULL_WEIGHT * skull_logit
            for embedding, skull_logit in zip(embeddings, skull_logits, strict=True)
        ]
        return Outputs(outputs[:FIRST_FLIP_ACTION] + flip_scores, outputs[query_end:], skull_logits)


@cache
def load_network(name: str) -> Network:
    """Load the packaged network called name: "policy" or "evaluator"."""
    data = (files("skullbot.computer") / f"{name}.msgpack").read_bytes()
    return Network(msgpack.decode(data, type=Weights))


def apply_sigmoid(logit: float) -> float:
    return (1 + tanh(logit / 2)) / 2


def _run_hidden_layers(layers: list[Layer], values: Sequence[int]) -> Sequence[int]:
    for layer in layers:
        values = [value // _SCALE if value > 0 else 0 for value in layer(values)]
    return values


def _quantize_row(row: bytes) -> list[int]:
    return [int(value * _SCALE) for value in memoryview(row).cast("f")]


def _decode_fixed_point(data: bytes) -> list[int]:
    return [round(value * _SCALE) for value in unpack(f"<{len(data) // 2}e", data)]
