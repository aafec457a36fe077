"""The p-values that WilcoxonPruner asks of SciPy, which takes half a second for 13 tied values."""

import math
from statistics import NormalDist
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
from scipy import stats


def quick_pruning():
    """Checks the shortcut against SciPy, and returns a context in which the pruner uses it."""
    random = np.random.default_rng(0)
    for size in (2, 3, 5, 8, 14, 30, 51, 80):
        for differences in (random.integers(-2, 3, size) / 7, random.normal(size=size)):
            asked = differences, "less", "zsplit"
            slow = stats.wilcoxon(differences, alternative="less", zero_method="zsplit")
            assert math.isclose(_wilcoxon(*asked).pvalue, slow.pvalue)
    return patch("optuna.pruners._wilcoxon.ss", SimpleNamespace(wilcoxon=_wilcoxon))


def _wilcoxon(differences, alternative, zero_method):
    assert (alternative, zero_method) == ("less", "zsplit")
    size = len(differences)
    _, which, ties = np.unique(np.abs(differences), return_inverse=True, return_counts=True)
    # Doubled, so that the mean rank of a tie is whole.
    ranks = (2 * ties.cumsum() - ties + 1)[which]
    positive = ranks[differences > 0].sum()
    if size <= 13 or (size <= 50 and len(ties) == size and differences.all()):
        ways = np.zeros(ranks.sum() + 1)
        ways[0] = 1
        for rank in ranks[differences != 0]:
            ways[rank:] = ways[rank:] + ways[:-rank]
        return SimpleNamespace(pvalue=ways[: positive + 1].sum() / ways.sum())
    statistic = (positive + ranks[differences == 0].sum() / 2) / 2
    variance = (size * (size + 1) * (2 * size + 1) - (ties**3 - ties).sum() / 2) / 24
    return SimpleNamespace(pvalue=NormalDist(size * (size + 1) / 4, variance**0.5).cdf(statistic))
