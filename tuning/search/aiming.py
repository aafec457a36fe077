"""Meeting a least precision or recall with room to spare, and what one costs of the other."""

from collections.abc import Mapping, Sequence

import numpy as np

from tuning.scoring.counts import MATCHED, Counts
from tuning.scoring.measures import micro
from tuning.search.fitness import WHOLES
from tuning.search.goal import Target
from tuning.search.lattice import Lattice, free_axes
from tuning.search.pool import Pool
from tuning.search.space import Config, Floats, Genes
from tuning.search.split import Ints

# How many standard errors the tuning texts have to lie above a target, and how many more for
# each changed filter after the first, since more choices allow more luck.
SAFE = (2.0, 0.7)
# Likewise for picking the nearest settings, where none is safe.
NEAREST = (0.5, 2.0)
# The nearest settings need this many matches, or a quarter of the most that any settings have.
FEWEST_MATCHES = 20
# Request values compete if they were sent with this share of the most texts that any were.
WELL_TRIED = 0.5
# Settings are judged on at most this many texts, which bounds the memory.
MOST_TEXTS = 2_000
# The trade-off has at most this many points, and is drawn from at most this many texts.
POINTS, CHARTED_TEXTS = 60, 600


def aim(
    pool: Pool, target: Target, answered: Mapping[Genes, list[int]], groups: Ints
) -> tuple[Config, bool]:
    """The best settings that safely meet the target, or else those that come nearest, and which.

    `answered` has the tuning texts that were sent with each set of request values.
    """
    space, ranked = pool.space, []
    # The best of many that were each tried on a few texts would be the luckiest.
    enough = WELL_TRIED * max(map(len, answered.values()))
    for request, places in answered.items():
        if len(places) < enough:
            continue
        # Filters that are searched one at a time start from the default. From a search's best,
        # each fold would end somewhere else, and often at a filter that was only lucky.
        texts, filters = places[:MOST_TEXTS], space.default.filters
        for free in free_axes(space):
            lattice = Lattice(space, filters, free)
            counts = pool.count([(request, place) for place in texts], lattice.filters)
            changed = np.array([_changes(one, space.default.filters) for one in lattice.filters])
            further = np.maximum(changed - 1, 0)
            ranks = _ranks(counts, groups[texts], target, further).round(9) - lattice.strangeness
            filters = lattice.filters[int(ranks.argmax())]
        ranked.append((ranks.max(), request == space.default.request, Config(request, filters)))
    rank, _, config = max(ranked)
    return config, bool(rank > 1.5)


def trade_off(pool: Pool, config: Config, places: Sequence[int]) -> list[tuple[float, float]]:
    """Micro recall and precision of the filter settings that no others beat in both."""
    pairs = [(config.request, place) for place in places[:CHARTED_TEXTS]]
    lattices = (Lattice(pool.space, config.filters, free) for free in free_axes(pool.space))
    sums = np.concatenate([pool.count(pairs, one.filters).sum(axis=1) for one in lattices])
    scores = (micro(row[None]) for row in np.unique(sums[sums[:, MATCHED] > 0], axis=0))
    front: list[tuple[float, float]] = []
    for point in sorted({(round(s.recall, 4), round(s.precision, 4)) for s in scores})[::-1]:
        if not front or point[1] > front[-1][1]:
            front.append(point)
    shown = np.unique(np.linspace(0, len(front) - 1, min(len(front), POINTS)).round())
    return [front[int(i)] for i in shown[::-1]]


def _changes(filters: Genes, default: Genes) -> int:
    return sum(gene != usual for gene, usual in zip(filters, default, strict=True))


def _ranks(counts: Counts, groups: Ints, target: Target, further: Ints) -> Floats:
    """For each filter setting of (filters, texts, 4): the higher, the better."""
    order = np.argsort(groups, kind="stable")
    sums = np.add.reduceat(counts[:, order], np.unique(groups[order], return_index=True)[1], axis=1)
    wholes = {measure: sums[..., whole] for measure, whole in WHOLES.items()}
    matched = sums[..., MATCHED]
    found = matched.sum(axis=1)
    safe = (
        _lower_bound(matched, wholes[target.measure], SAFE[0] + SAFE[1] * further) >= target.level
    )
    near = _lower_bound(matched, wholes[target.measure], NEAREST[0] + NEAREST[1] * further)
    near[found < min(FEWEST_MATCHES, found.max() / 4)] = 0
    other = found / np.maximum(wholes[target.other].sum(axis=1), 1)
    # Among the nearest, the other measure only breaks ties.
    return np.asarray(np.where(safe, 2 + other, near + 1e-6 * other))


def _lower_bound(matched: Counts, whole: Counts, margin: Floats) -> Floats:
    """Wilson's bound on a share, from (filters, groups). A group's mistakes may go together."""
    total = np.maximum(whole.sum(axis=1), 1e-9)
    share = matched.sum(axis=1) / total
    spread = ((matched - share[:, None] * whole) ** 2).sum(axis=1)
    independent = total * share * (1 - share)
    blur = margin**2 * np.maximum(1, spread / np.maximum(independent, 1e-9)) / total
    width = np.sqrt(blur * share * (1 - share) + blur**2 / 4)
    return np.asarray((share + blur / 2 - width) / (1 + blur))
