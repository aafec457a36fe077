"""What the default preset has measured: cells, each one block of texts under one request."""

from collections.abc import Sequence

import numpy as np

from tuning.search.fitness import TALLIES, tally
from tuning.search.pool import Pair, Pool
from tuning.search.space import Floats, Genes

# A block and a request, by their places in `Evidence.blocks` and `Evidence.requests`.
Cell = tuple[int, int]

# Replies times filter settings that are counted in one go, to bound the memory.
AT_ONCE = 250_000


def by_block(cells: Sequence[Cell]) -> dict[int, list[int]]:
    requests: dict[int, list[int]] = {}
    for block, request in cells:
        requests.setdefault(block, []).append(request)
    return requests


class Evidence:
    def __init__(
        self, pool: Pool, blocks: list[list[int]], requests: list[Genes], beta: float
    ) -> None:
        self.pool = pool
        self.blocks = blocks
        self.requests = requests
        self.numbers = {request: number for number, request in enumerate(requests)}
        self.beta = beta
        self.cells: list[Cell] = []
        self._refused = 0
        self._columns: dict[Genes, int] = {}
        self._used: set[Genes] = set()
        self._means = np.empty((0, 0, TALLIES))

    def texts(self, block: int) -> list[int]:
        return self.pool.usable(self.blocks[block])

    def pairs(self, cells: Sequence[Cell]) -> list[Pair]:
        return [(self.requests[r], place) for block, r in cells for place in self.texts(block)]

    def update(self, cells: Sequence[Cell]) -> None:
        """Takes in every cell bought so far, and forgets filter settings no longer asked for."""
        cells = [cell for cell in cells if self.texts(cell[0])]
        if self._refused != len(self.pool.refused):
            self._refused, self.cells, self._used = len(self.pool.refused), [], set()
        kept = [filters for filters in self._columns if filters in self._used]
        if self._means.shape[:2] != (len(cells), len(kept)):
            known = self._means[: len(self.cells)].take([self._columns[f] for f in kept], axis=1)
            self._means = np.concatenate([known, self._measure(cells[len(self.cells) :], kept)])
            self._columns = {filters: i for i, filters in enumerate(kept)}
        self.cells, self._used = cells, set()

    def means(self, filters: Sequence[Genes]) -> Floats:
        """(cells, filter settings, tallies)"""
        self._used.update(filters)
        if new := [f for f in dict.fromkeys(filters) if f not in self._columns]:
            self._means = np.concatenate([self._means, self._measure(self.cells, new)], axis=1)
            self._columns |= {f: i for i, f in enumerate(new, len(self._columns))}
        return self._means.take([self._columns[f] for f in filters], axis=1)

    def _measure(self, cells: Sequence[Cell], filters: Sequence[Genes]) -> Floats:
        means = np.empty((len(cells), len(filters), TALLIES))
        if not filters:
            return means
        step = max(1, AT_ONCE // (len(filters) * len(self.blocks[0])))
        for start in range(0, len(cells), step):
            part = cells[start : start + step]
            sizes = np.array([len(self.texts(block)) for block, _ in part])
            tallies = tally(self.pool.count(self.pairs(part), filters), self.beta)
            sums = np.add.reduceat(tallies, sizes.cumsum() - sizes, axis=1)
            means[start : start + step] = (sums / sizes[:, None]).swapaxes(0, 1)
        return means
