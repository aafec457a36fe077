"""Filter settings that are scored together, and the smoothing of a score along each filter."""

import itertools
from collections.abc import Sequence

import numpy as np

from tuning.scoring.counts import ANNOTATIONS, GOLD, MATCHED
from tuning.search.fitness import F1
from tuning.search.space import Floats, Genes, Space

# A larger grid of filters is searched one filter at a time.
WHOLE_GRID = 1_500
# The smoothing's width at 100 matches, in the logarithm of the number of annotations kept.
WIDTH = 0.2
# Fewer matches a text than this widen it no further.
FEWEST_MATCHES = 0.3


def free_axes(space: Space) -> list[Sequence[int]]:
    """The filters that vary together, in the order in which to search them."""
    axes = range(len(space.filter_parameters))
    return [axes] if space.filter_count <= WHOLE_GRID else [[axis] for axis in axes]


class Lattice:
    """Every value of the free filters, with the others as in `centre`."""

    def __init__(self, space: Space, centre: Genes, free: Sequence[int]) -> None:
        axes = [
            range(len(parameter.values)) if axis in free else [centre[axis]]
            for axis, parameter in enumerate(space.filter_parameters)
        ]
        self.shape = tuple(map(len, axes))
        self.filters: list[Genes] = list(itertools.product(*axes))
        places = np.array(self.filters, dtype=int).reshape(len(self.filters), -1)
        # Breaks ties, so that a filter without effect stays at its default.
        self.strangeness = 1e-10 * np.abs(places - space.default.filters).sum(axis=1)

    def kernels(self, tallies: Floats, texts: int) -> list[Floats]:
        """For each filter, (requests, values, values) weights, from (requests, filters, tallies).

        Two values are near when they keep about as many annotations, whatever their scale.
        """
        floor = 0.1 * tallies[..., GOLD].mean() + 0.01
        kept = np.log(tallies[..., ANNOTATIONS] + floor).reshape(-1, *self.shape)
        # The more matches a score rests on, the less noise there is to smooth away.
        matched = tallies[..., MATCHED].flat[tallies[..., F1].argmax()]
        width = WIDTH * (100 / (texts * max(matched, FEWEST_MATCHES))) ** 0.25
        kernels = []
        for axis in range(1, kept.ndim):
            others = tuple(other for other in range(1, kept.ndim) if other != axis)
            place = (kept.max(axis=others) / width).astype(np.float32)
            gaps = (place[:, None, :] - place[:, :, None]) ** 2
            weights = np.exp(-np.minimum(gaps, 60) / 2)
            # A run of values that keep the same annotations counts as one.
            weights /= (gaps < 0.06).sum(axis=1, keepdims=True, dtype=np.float32)
            kernels.append(weights / weights.sum(axis=2, keepdims=True, dtype=np.float64))
        return kernels

    def smooth(self, scores: Floats, kernels: Sequence[Floats]) -> Floats:
        """Smooths each row of (rows, filters) with its own kernel, or all with a single one."""
        grid = scores.reshape(-1, *self.shape)
        for axis, kernel in enumerate(kernels, 1):
            moved = np.moveaxis(grid, axis, 1)
            smoothed = kernel @ moved.reshape(len(grid), grid.shape[axis], -1)
            grid = np.moveaxis(smoothed.reshape(moved.shape), 1, axis)
        return grid.reshape(scores.shape)
