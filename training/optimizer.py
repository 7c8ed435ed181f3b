"""Gradient descent: Muon for the matrices of hidden layers, and Adam for all other parameters."""

from collections.abc import Sequence

import numpy as np

from training.network import Array, Mlp

MOMENTUM = 0.9
SQUARE_DECAY = 0.995
WEIGHT_DECAY = 0.02  # of hidden matrices, per unit of learning rate
# The root mean square of a Muon update per unit of learning rate.
MUON_SCALE = 0.4


class Optimizer:
    def __init__(self, parts: Sequence[Mlp]) -> None:
        self.parameters = [*part.parameters for part in parts]
        hidden = [*(part.matrices[:-1] if part.is_head else part.matrices) for part in parts]
        self._uses_muon = [any(item is matrix for matrix in hidden) for item in self.parameters]
        self.means = [np.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [np.zeros_like(parameter) for parameter in self.parameters]
        self._step_count = 0

    def apply_gradients(self, gradients: Sequence[Array | None], learning_rate: float) -> None:
        """Update each of `parameters` whose gradient is not None."""
        self._step_count += 1
        steps = self._step_count
        bias_correction = (1 - SQUARE_DECAY**steps) ** 0.5 / (1 - MOMENTUM**steps)
        for parameter, gradient, mean, square, uses_muon in zip(
            self.parameters, gradients, self.means, self.squares, self._uses_muon, strict=True
        ):
            if gradient is None:
                continue
            gradient += 1e-12  # keeps the moments of unused weights out of the slow subnormal range
            mean += (1 - MOMENTUM) * (gradient - mean)
            if uses_muon:
                parameter *= 1 - WEIGHT_DECAY * learning_rate
                scale = MUON_SCALE * max(parameter.shape) ** 0.5
                parameter -= learning_rate * scale * _orthogonalize_matrix(mean)
            else:
                square += (1 - SQUARE_DECAY) * (gradient * gradient - square)
                parameter -= learning_rate * bias_correction * mean / (np.sqrt(square) + 1e-7)


def interpolate_arrays(arrays: list[Array], targets: list[Array], fraction: float) -> None:
    """Move each of arrays, in place, by fraction of the distance to its target."""
    for array, target in zip(arrays, targets, strict=True):
        array += fraction * (target - array)


def _orthogonalize_matrix(matrix: Array) -> Array:
    """Move the singular values of matrix close to 1, with Muon's Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize_matrix(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
