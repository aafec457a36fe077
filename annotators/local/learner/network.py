"""The small model that turns a candidate's numbers into its probability."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from annotators.local.learner.arrays import Array, Numbers, sigmoid

_FARTHEST = 6


class Network(Struct):
    """Logistic regression, plus a layer of rectified units if it has any."""

    # The numbers that it reads, in the order of the arrays' rows.
    names: list[str]
    centre: Array
    spread: Array
    direct: Array
    bias: float
    # (numbers, units), (units,) and (units,)
    inner: Array
    thresholds: Array
    outer: Array

    @classmethod
    def by_hand(cls, weights: dict[str, float], bias: float) -> "Network":
        direct = np.array(list(weights.values()), np.float32)
        none = np.zeros(0, np.float32)
        inner = np.zeros((len(direct), 0), np.float32)
        return cls(list(weights), 0 * direct, 0 * direct + 1, direct, bias, inner, none, none)

    @classmethod
    def blank(cls, names: list[str], rows: Array) -> "Network":
        """A network with zero weights, which standardises its input using these rows."""
        count = max(len(rows), 1)
        centre = rows.sum(axis=0) / count
        # The constant keeps a number that hardly varies from being scaled up too much.
        spread = np.sqrt(np.square(rows - centre).sum(axis=0) / count) + 0.05
        return replace(cls.by_hand(dict.fromkeys(names, 0.0), 0.0), centre=centre, spread=spread)

    @classmethod
    def mean(cls, networks: Sequence["Network"]) -> "Network":
        """Averages networks that were trained from the same `blank`."""
        return replace(
            networks[0],
            direct=np.mean([one.direct for one in networks], axis=0),
            bias=float(np.mean([one.bias for one in networks])),
            inner=np.hstack([one.inner for one in networks]),
            thresholds=np.concatenate([one.thresholds for one in networks]),
            outer=np.concatenate([one.outer for one in networks]) / len(networks),
        )

    def scaled(self, rows: Array) -> Array:
        rows = rows - self.centre
        rows /= self.spread
        return np.asarray(np.clip(rows, -_FARTHEST, _FARTHEST, out=rows))

    def chances(self, numbers: Numbers, size: int) -> Array:
        rows = self.scaled(matrix(numbers, self.names, size))
        units = rows @ self.inner
        units += self.thresholds
        np.maximum(units, 0, out=units)
        return sigmoid(rows @ self.direct + units @ self.outer + self.bias)


def matrix(numbers: Numbers, names: Sequence[str], size: int) -> Array:
    columns = np.zeros((len(names), size), np.float32)
    for column, name in zip(columns, names, strict=True):
        if name in numbers:
            column[:] = numbers[name]
    return columns.T
