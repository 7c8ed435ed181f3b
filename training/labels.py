"""Supervised targets from the hidden tiles. No player receives them as input."""

from collections.abc import Sequence

import numpy as np

from fsm import Game, Tile
from training.network import SKULL_LABEL_COUNT, Array, ForwardPass, apply_sigmoid

_SKULL = Tile.SKULL
# By the depth of the skull among the face-down tiles, or its absence from the stack.
_ON_TOP, _BELOW_TOP, _IN_HAND, _LOST = b"\1\1\1", b"\0\1\1", b"\0\0\1", b"\0\0\0"


def encode_skull_labels(game: Game, seats: Sequence[int]) -> bytes:
    """Return SKULL_LABEL_COUNT bytes for each of seats."""
    labels = b""
    for seat in seats:
        player = game.players[seat]
        if _SKULL in player.stack:
            is_on_top = player.face_down and player.top is _SKULL
            labels += _ON_TOP if is_on_top else _BELOW_TOP
        else:
            labels += _IN_HAND if _SKULL in player.hand else _LOST
    return labels


def decode_skull_labels(labels: Sequence[bytes]) -> Array:
    flat = np.frombuffer(b"".join(labels), np.uint8)
    return flat.reshape(-1, SKULL_LABEL_COUNT).astype(np.float32)


def compute_skull_loss(forward: ForwardPass, labels: Array, weights: Array) -> tuple[float, Array]:
    """Return the loss over opponents' rows and its gradient. weights is by observation."""
    batch = forward.batch
    row_weights = (weights[batch.owners] * (batch.positions > 0))[:, None]
    return compute_cross_entropy(forward.skull_logits, labels, row_weights)


def compute_cross_entropy(
    logits: Array, targets: Array, weights: Array | float
) -> tuple[float, Array]:
    """Return the weighted sum of binary cross-entropies, and its gradient for logits."""
    softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
    loss = (weights * (softplus - targets * logits)).sum()
    return float(loss), weights * (apply_sigmoid(logits) - targets)
