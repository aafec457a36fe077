"""What the evidence says about any configuration whose request values have been sent."""

from collections.abc import Sequence

import numpy as np

from tuning.search.evidence import Cell, Evidence, by_block
from tuning.search.fitness import Fitness, tally
from tuning.search.lattice import Lattice
from tuning.search.model import Model
from tuning.search.similarity import Similarity
from tuning.search.space import Config, Floats, Genes

# How alike requests are is learnt from the latest blocks.
LATEST_BLOCKS = 100


class Estimates:
    """Valid until more cells are added to the evidence."""

    def __init__(
        self, evidence: Evidence, similarity: Similarity, judge: Fitness, probe: Genes
    ) -> None:
        """Requests are alike as far as the judge's scores agree under the filters of `probe`."""
        self.evidence = evidence
        self._sizes = [len(evidence.texts(block)) for block, _ in evidence.cells]
        noise = similarity.covariance(self._latest_scores(judge, probe))
        self.model = Model(noise, evidence.cells, self._sizes)
        self._surveys: dict[tuple[int, ...], tuple[Genes, Floats, list[Floats]]] = {}

    def survey(self, lattice: Lattice) -> tuple[Floats, list[Floats]]:
        """(requests, the lattice's filter settings, tallies), and the kernels that smooth them.

        The latest of each shape is kept for the generations that buy no replies.
        """
        evidence, known = self.evidence, self._surveys.get(lattice.shape)
        if not known or known[0] != lattice.filters[0]:
            surface = self.model.surface(evidence.means(lattice.filters))
            texts = sum(len(evidence.texts(block)) for block in by_block(evidence.cells))
            known = lattice.filters[0], surface, lattice.kernels(surface, texts)
            self._surveys[lattice.shape] = known
        return known[1:]

    def of(self, configs: Sequence[Config]) -> Floats:
        """(configurations, tallies)"""
        means = self.evidence.means([config.filters for config in configs])
        return self.model.estimates([self.evidence.numbers[c.request] for c in configs], means)

    def differences(self, one: Config, other: Config, judge: Fitness) -> tuple[Floats, list[int]]:
        """Each text's part in the estimated difference, for a paired test, and those texts.

        Where every text was sent with both requests alone, these are plain differences.
        """
        evidence, cells = self.evidence, self.evidence.cells
        texts, text_of = np.unique([i for _, i in evidence.pairs(cells)], return_inverse=True)
        request_of = np.repeat([request for _, request in cells], self._sizes)
        weights = np.repeat(self.model.weights / self._sizes, self._sizes, axis=1)
        parts = []
        both = self._tallies(cells, [one.filters, other.filters])
        for config, scores in zip((one, other), map(judge.per_text, both), strict=True):
            means, request = weights @ scores, evidence.numbers[config.request]
            errors = np.bincount(text_of, weights[request] * (scores - means[request_of]))
            parts.append(means[request] + len(texts) * (errors - errors.mean()))
        return parts[0] - parts[1], texts.tolist()

    def _tallies(self, cells: Sequence[Cell], filters: Sequence[Genes]) -> Floats:
        counts = self.evidence.pool.count(self.evidence.pairs(cells), filters)
        return tally(counts, self.evidence.beta)

    def _latest_scores(self, judge: Fitness, filters: Genes) -> list[tuple[list[int], Floats]]:
        blocks = list(by_block(self.evidence.cells).items())[-LATEST_BLOCKS:]
        tallies = self._tallies([(b, r) for b, requests in blocks for r in requests], [filters])[0]
        # On the scale of these texts, since the judge's own maxima move on.
        fitness = Fitness(judge.variant, judge.beta, two_class=True, goal=judge.goal)
        fitness.meet(tallies.mean(axis=0))
        ends = np.cumsum([len(requests) * len(self.evidence.texts(b)) for b, requests in blocks])
        parts = np.split(fitness.per_text(tallies), ends[:-1])
        return [
            (requests, scores.reshape(len(requests), -1))
            for (_, requests), scores in zip(blocks, parts, strict=True)
        ]
