"""A Gaussian process over request values, in which each text brings its own difficulty."""

from collections.abc import Sequence

import numpy as np

from tuning.scoring.counts import ANNOTATIONS, GOLD, MATCHED
from tuning.search.evidence import Cell
from tuning.search.fitness import F1
from tuning.search.space import Floats

# The variance of requests' mean scores, as a share of that of single texts' scores.
SIGNAL = 0.05
# Mean scores are more alike than single texts' scores: their correlation is raised to this power.
# A value that did badly with some settings is then expected to do badly with the others too.
ALIKE = 0.3
# Nothing is assumed of the level that all requests share.
ANY_LEVEL = 100


class Model:
    """Every estimate is the same weighted sum of the cells, whatever the filters and the tally."""

    def __init__(self, noise: Floats, cells: Sequence[Cell], texts: Sequence[int]) -> None:
        """`noise` is the covariance of one text's scores, and `texts` each cell's size."""
        self.noise = noise
        by_block: dict[int, list[int]] = {}
        for i, (block, _) in enumerate(cells):
            by_block.setdefault(block, []).append(i)
        variance = noise[0, 0]
        prior = SIGNAL * variance * ((noise / variance) ** ALIKE + 1e-6 * np.eye(len(noise)))
        # The inverse of the prior plus a shared level, which inverting the sum would round away.
        precision = np.linalg.inv(prior)
        level = precision.sum(axis=0)
        precision -= np.outer(level, level) / (level.sum() + 1 / ANY_LEVEL)
        pull = np.zeros((len(noise), len(cells)))
        for members in by_block.values():
            rows = np.array([cells[i][1] for i in members])[:, None]
            inverse = texts[members[0]] * np.linalg.inv(noise[rows, rows.T])
            precision[rows, rows.T] += inverse
            pull[rows, members] = inverse
        # Of the requests' mean scores, given the cells.
        self.covariance = np.linalg.inv(precision)
        self.weights = self.covariance @ pull

    def surface(self, means: Floats) -> Floats:
        """(requests, filter settings, tallies) from (cells, filter settings, tallies)."""
        return _possible(np.tensordot(self.weights, means, axes=1))

    def estimates(self, requests: Sequence[int], means: Floats) -> Floats:
        """(configurations, tallies), for the i-th request with the i-th filter setting."""
        return _possible(np.einsum("ic,cit->it", self.weights[list(requests)], means))


def _possible(tallies: Floats) -> Floats:
    """A weighted sum with negative weights can leave the range of real counts and scores."""
    np.maximum(tallies, 0, out=tallies)
    np.minimum(tallies[..., F1:], 1, out=tallies[..., F1:])
    most = np.minimum(tallies[..., ANNOTATIONS], tallies[..., GOLD])
    np.minimum(tallies[..., MATCHED], most, out=tallies[..., MATCHED])
    return tallies
