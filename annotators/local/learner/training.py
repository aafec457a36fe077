"""Finds a network's weights.

Both functions take scaled rows, whether each is right, and an offset to add to each one's logit.
"""

import numpy as np
from msgspec.structs import replace

from annotators.local.learner.arrays import Array, sigmoid
from annotators.local.learner.network import Network

# How strongly weights are drawn to 0. With few candidates, this keeps the network simple.
_DIRECT_PENALTY, _INNER_PENALTY = 30.0, 8.0
_UNITS = 64
_BATCH, _ROUNDS, _FEWEST_STEPS, _MOST_STEPS, _RATE = 512, 8, 100, 1200, 0.01


def regression(
    blank: Network, rows: Array, right: Array, offset: Array, caution: float = _DIRECT_PENALTY
) -> Network:
    """Fits a logistic regression by Newton's method."""
    rows = _with_ones(rows)
    penalty = np.append(np.full(len(blank.names), caution), 0.01)
    weights = np.zeros(len(penalty), np.float32)
    weights[-1] = -offset.sum() / max(len(rows), 1)
    for _ in range(12):
        chance = sigmoid(rows @ weights + offset)
        slope = rows.T @ (chance - right) + penalty * weights
        weighted = rows * np.sqrt(chance * (1 - chance) + 1e-4)[:, None]
        step = np.linalg.solve(weighted.T @ weighted + np.diag(penalty), slope)
        weights -= step
        if step @ slope < 1e-3 * len(rows):
            break
    return replace(blank, direct=weights[:-1], bias=float(weights[-1]))


def with_units(
    blank: Network, rows: Array, right: Array, offset: Array, random: np.random.Generator
) -> Network:
    """Fits a network with one hidden layer, using the Adam optimiser."""
    order = random.permutation(len(rows))
    rows, right, offset = _with_ones(rows[order]), right[order], offset[order]
    width = rows.shape[1]
    # One array holds all the weights. The last column of `inner` is the direct weights.
    weights, slopes, mean, square, penalty = np.zeros(
        (5, width * (_UNITS + 1) + _UNITS), np.float32
    )
    inner, outer = weights[:-_UNITS].reshape(width, -1), weights[-_UNITS:]
    inner[:, :-1] = random.normal(0, width**-0.5, (width, _UNITS))
    outer[:] = random.normal(0, 0.05, _UNITS)
    penalty[:] = _INNER_PENALTY / len(rows)
    penalty[:-_UNITS].reshape(width, -1)[:, -1] = _DIRECT_PENALTY / len(rows)
    batches = -(-len(rows) // _BATCH)
    size = len(rows) // batches
    steps = min(max(_ROUNDS * batches, _FEWEST_STEPS), _MOST_STEPS)
    for step in range(steps):
        own = slice(step % batches * size, (step % batches + 1) * size)
        sums = rows[own] @ inner
        active = np.maximum(sums[:, :-1], 0)
        errors = (sigmoid(offset[own] + sums[:, -1] + active @ outer) - right[own]) / size
        sums[:, :-1] = (active > 0) * outer
        sums[:, -1] = 1
        sums *= errors[:, None]
        slopes[:-_UNITS] = (rows[own].T @ sums).ravel()
        slopes[-_UNITS:] = errors @ active
        slopes += penalty * weights
        mean += 0.1 * (slopes - mean)
        square += max(0.01, 1 / (step + 1)) * (slopes**2 - square)
        weights -= _RATE * (1 - step / steps) * mean / (np.sqrt(square) + 1e-6)
        if step % 16 == 15:
            # Products of numbers near the smallest float are very slow.
            weights[np.abs(weights) < 1e-7] = 0
            mean[np.abs(mean) < 1e-15] = 0
    return replace(
        blank,
        direct=inner[:-1, -1].copy(),
        bias=float(inner[-1, -1]),
        inner=inner[:-1, :-1].copy(),
        thresholds=inner[-1, :-1].copy(),
        outer=outer.copy(),
    )


def _with_ones(rows: Array) -> Array:
    return np.hstack([rows, np.ones((len(rows), 1), np.float32)])
