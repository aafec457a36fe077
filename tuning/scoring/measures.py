"""Precision, recall and F-scores, from counts of any shape.

With no labels and no annotations all three are 1. Otherwise, without a match, all three are 0.
"""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tuning.scoring.counts import ANNOTATIONS, GOLD, MATCHED, Counts

Shares = NDArray[np.float64]


class Scores(Struct, frozen=True):
    precision: float
    recall: float
    # Fβ, where a β was given.
    f1: float


def precision(counts: Counts) -> Shares:
    return _matched_share(counts, counts[..., ANNOTATIONS])


def recall(counts: Counts) -> Shares:
    return _matched_share(counts, counts[..., GOLD])


def f_score(counts: Counts, beta: float = 1.0) -> Shares:
    weight = float(beta) ** 2
    whole = (weight * counts[..., GOLD] + counts[..., ANNOTATIONS]) / (1 + weight)
    return _matched_share(counts, whole)


def macro(counts: Counts, beta: float = 1.0) -> Scores:
    """Means over texts, so F is not the harmonic mean of the other two."""
    per_text = precision(counts), recall(counts), f_score(counts, beta)
    return Scores(*(float(values.mean()) for values in per_text))


def micro(counts: Counts, beta: float = 1.0) -> Scores:
    return macro(counts.sum(axis=0, keepdims=True), beta)


def _matched_share(counts: Counts, whole: Counts | Shares) -> Shares:
    shares = np.array(counts[..., ANNOTATIONS] + counts[..., GOLD] == 0, dtype=np.float64)
    np.divide(counts[..., MATCHED], whole, out=shares, where=whole > 0)
    return shares
