"""What the macro and the micro analysis share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ALPHA = 0.05


class Estimates(NamedTuple):
    """Each annotator's score with its 95% interval, NaN where there is none, and each pair's p."""

    values: Floats
    low: Floats
    high: Floats
    p: Floats


def by_group(values: NDArray[np.generic], groups: Integers) -> Floats:
    """Sums each row's texts over the groups that are independent of one another."""
    _, places = np.unique(groups, return_inverse=True)
    return np.array([np.bincount(places, row.astype(float)) for row in values], dtype=float)


def effective_groups(sizes: Floats) -> Floats:
    """Per row, how many groups of equal size would tell as much as these."""
    effective: Floats = sizes.sum(axis=-1) ** 2 / np.maximum((sizes**2).sum(axis=-1), 1)
    return effective


def pair_variances(covariance: Floats) -> Floats:
    """The variance of each difference between two estimates."""
    own = np.diag(covariance)
    variances: Floats = np.maximum(own[:, None] + own - 2 * covariance, 0)
    return variances


def smallest_p(differing_groups: NDArray[np.generic]) -> Floats:
    """The chance that all the groups on which two equal annotators differ favour the same one.

    No p may be smaller, whatever a model says. For identical outputs this is 1.
    """
    p: Floats = np.minimum(2.0 ** (1 - differing_groups.astype(float)), 1)
    return p


def holm(p: Floats) -> Floats:
    """A symmetric matrix of p-values, corrected for testing every pair that has one."""
    rows, columns = np.nonzero(np.triu(~np.isnan(p), 1))
    order = np.argsort(p[rows, columns])
    rows, columns = rows[order], columns[order]
    stepped = np.maximum.accumulate(p[rows, columns] * np.arange(len(order), 0, -1))
    corrected = np.ones_like(p)
    corrected[rows, columns] = corrected[columns, rows] = np.minimum(stepped, 1)
    return corrected


def widened(values: Floats, low: Floats, high: Floats, groups: Floats) -> tuple[Floats, Floats]:
    """Intervals within 0 to 1, also where no spread was seen: at 0, at 1 or on a single group.

    There the bound is the exact one for that many successes in a row.
    """
    bound = (ALPHA / 2) ** (1 / np.maximum(groups, 1))
    low = np.select([np.isnan(values), values == 1, values == 0], [np.nan, bound, 0], low)
    high = np.select([np.isnan(values), values == 1, values == 0], [np.nan, 1, 1 - bound], high)
    unknown = ~np.isnan(values) & np.isnan(low)
    return np.where(unknown, 0, low).clip(0, 1), np.where(unknown, 1, high).clip(0, 1)
