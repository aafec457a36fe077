"""Paired statistics on per-text differences. Texts of one group count as one observation."""

import math

import numpy as np

from tuning.search.space import Floats
from tuning.search.split import Ints

RESAMPLES = 2_000
# The factor for a variance measured over folds. When settings are chosen by chance alone, two texts
# that favour the same settings each raise the other's score, so every such pair counts twice.
FOLD_INFLATION = 2
# With fewer groups, even a win in every group is too likely to be chance.
FEWEST_GROUPS = 5


def significant(differences: Floats, groups: Ints, level: float, crossed: bool = False) -> bool:
    """A one-sided t test that the mean difference is above zero. `crossed` is as in `interval`."""
    sums, sizes = _by_group(differences, groups)
    count = len(sums)
    if count < 2:
        return False
    mean = sums.sum() / sizes.sum()
    error = math.sqrt(count / (count - 1) * ((sums - mean * sizes) ** 2).sum()) / sizes.sum()
    if crossed:
        error *= math.sqrt(FOLD_INFLATION)
    return bool(mean > 1e-9 and mean > t_quantile(1 - level, count - 1) * error)


def interval(
    differences: Floats, groups: Ints, random: np.random.Generator, crossed: bool = False
) -> tuple[float, float] | None:
    """The mean difference's 95% bootstrap interval, or None where the groups are too few.

    `crossed`: the differences come from folds that were tuned on each other's texts.
    """
    sums, sizes = _by_group(differences, groups)
    count = len(sums)
    if count < FEWEST_GROUPS:
        return None
    drawn = random.integers(count, size=(RESAMPLES, count))
    low, high = np.quantile(sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [0.025, 0.975])
    # Plain percentiles are too narrow on few groups, by about this much.
    widen = math.sqrt(count / (count - 1)) * t_quantile(0.975, count - 1) / 1.96
    if crossed:
        widen *= math.sqrt(FOLD_INFLATION)
    mean = differences.mean()
    return float(mean - widen * (mean - low)), float(mean + widen * (high - mean))


def t_quantile(share: float, freedom: int) -> float:
    # Only a search needs it, and it takes a fifth of a second to import.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, share))


def _by_group(differences: Floats, groups: Ints) -> tuple[Floats, Ints]:
    _, members = np.unique(groups, return_inverse=True)
    return np.bincount(members, differences).astype(float), np.bincount(members)
