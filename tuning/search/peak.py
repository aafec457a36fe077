"""The configuration at which a variant's estimated, smoothed fitness peaks."""

import numpy as np
from msgspec import Struct

from tuning.search.estimates import Estimates
from tuning.search.fitness import Fitness
from tuning.search.lattice import Lattice, free_axes
from tuning.search.space import Config, Floats, Genes

DRAWS = 40
# What a request value has to gain to be worth changing from its default.
CHANGE = 0.0005


class Peak(Struct, frozen=True):
    config: Config
    # The same request with the filters that are best before smoothing.
    unsmoothed: Config
    # For every request, measured or not, the fitness at its best filters.
    scores: Floats
    # What choosing these filters now is expected to lose.
    regret: float


def find_peak(
    estimates: Estimates, fitness: Fitness, centre: Genes, random: np.random.Generator | None
) -> Peak:
    """The regret takes the most time. Without `random`, it is left at 0."""
    evidence, space = estimates.evidence, estimates.evidence.pool.space
    blocks, members = np.unique([block for block, _ in evidence.cells], return_inverse=True)
    measured = np.unique([request for _, request in evidence.cells])
    scores, regret = np.full(len(evidence.requests), -np.inf), 0.0
    changes = (np.array(evidence.requests) != space.default.request).sum(axis=1)
    for free in free_axes(space):
        lattice = Lattice(space, centre, free)
        means = evidence.means(lattice.filters)
        surface, kernels = estimates.survey(lattice)
        fitness.meet(surface[measured])
        raw = fitness(surface).round(9)
        smoothed = lattice.smooth(raw, kernels).round(9) - lattice.strangeness
        smoothed -= CHANGE * changes[:, None]
        scores = np.maximum(scores, smoothed.max(axis=1))
        request = int(measured[smoothed[measured].max(axis=1).argmax()])
        best = int(smoothed[request].argmax())
        centre = lattice.filters[best]
        rough = lattice.filters[int((raw[request] - lattice.strangeness).argmax())]
        if random is None:
            continue

        # How the peak would move if the blocks had been drawn again.
        weights = estimates.model.weights[request]
        redrawn = weights * (1 + random.standard_normal((DRAWS, len(blocks))))[:, members]
        shifts = np.tensordot(redrawn - weights, means - surface[request], axes=1)
        drawn = lattice.smooth(fitness(surface[request] + shifts), [k[request] for k in kernels])
        regret += float((drawn.max(axis=1) - drawn[:, best]).mean())
    values = evidence.requests[request]
    return Peak(Config(values, centre), Config(values, rough), scores, regret)
