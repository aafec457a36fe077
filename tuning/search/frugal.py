"""The default preset: all variants evolve on one model of the replies bought so far."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tuning.search.allocation import Allocation
from tuning.search.evidence import Cell, Evidence
from tuning.search.fitness import F1, Fitness, tally
from tuning.search.model import Model
from tuning.search.options import Options
from tuning.search.peak import Peak, find_peak
from tuning.search.pool import Pool
from tuning.search.search import Choice, Scope, Search, State
from tuning.search.similarity import Similarity
from tuning.search.space import Config, Floats, Genes

# Of a larger grid of request values, this many are drawn.
MOST_REQUESTS = 256
# Texts in a block, and how many requests a visit sends it with.
BLOCK = 4
RIVALS = 4
# A generation makes at least this many calls: four rounds of eight connections.
BATCH = 32
# The share of the calls that is kept for the default's paired test.
DUEL_SHARE = 0.08
# Calls stop once the expected loss is below this, and this many labelled texts have been seen.
SETTLED = 0.0005
SETTLED_TEXTS = 60
# A difference at this level needs no more calls, and no smoothing.
BEYOND_DOUBT = 0.002
SHARP = 0.02
RATIOS = (0.3, 1, 2)
OPENING = 4
# How alike requests are is learnt from the latest blocks.
LATEST_BLOCKS = 100


class FrugalSearch(Search):
    def __init__(self, pool: Pool, options: Options, scope: Scope, state: State) -> None:
        super().__init__(pool, options, scope, state)
        table_requests, table_texts = scope.table
        drawn = self.space.requests(MOST_REQUESTS, np.random.default_rng(options.seed))
        self.requests = scope.requests or list(dict.fromkeys(table_requests + drawn))
        self.numbers = {request: i for i, request in enumerate(self.requests)}
        self.similarity = Similarity(self.space.request_parameters, self.requests)
        # Larger budgets get larger blocks, so that the cells stay few.
        size = BLOCK * math.ceil(scope.limit / 2_000)
        in_table = set(table_texts)
        others = [place for place in scope.texts if place not in in_table]
        blocks = _cut(table_texts, size) + _cut(others, size)
        self.evidence = Evidence(pool, blocks, self.requests, options.beta)
        self.model: Model | None = None
        if not state.populations:
            state.probe = self.space.start.filters
            table_blocks = range(len(_cut(table_texts, size)))
            state.cells = [(b, self.numbers[r]) for b in table_blocks for r in table_requests]

    def evolve(self) -> None:
        state = self.state
        if not state.generation and not self.pool.usable(self._texts()):
            state.planned = self._opening() or self._give_up()
        self.pool.buy(self.evidence.pairs(state.planned))
        if state.planned:
            state.cells, state.planned, self.model = state.cells + state.planned, [], None
        self.evidence.update(state.cells)
        if not self.evidence.cells:
            return  # Every text so far was refused: the next step opens with others.
        guide = self._guide()
        peak = self._evolve_guide(guide)
        for variant, population in state.populations.items():
            if variant != guide:
                configs = self._candidates(variant, peak.config.request)
                population.select(configs, self._estimates(configs), self.genetics.survivors)
        state.trail.append((self.pool.calls, state.populations[self._winner()].best))
        state.generation += 1
        if not state.ending:
            self._plan(peak)
        stable = all(p.unchanged >= self.genetics.patience for p in state.populations.values())
        state.finished = bool(state.ending) and (
            stable or state.generation == self.genetics.generations
        )

    def choose(self) -> Choice:
        self.evidence.update(self.state.cells)
        winner = self._winner()
        duel = [self.state.populations[winner].best, self.space.default]
        scores = self._estimates([duel[1], *(config for _, config in self.state.trail)])[:, F1]
        calls = [0, *(calls for calls, _ in self.state.trail)]
        f1_by_calls = list(dict(zip(calls, scores.round(5).tolist(), strict=True)).items())
        seen = self.pool.usable(self._texts())
        texts = self.affordable(duel, seen, 0)
        if not self.beats(duel[0], duel[1], texts, BEYOND_DOUBT) and duel[0] != duel[1]:
            cheapest = sorted(
                seen, key=lambda i: len(self.pool.missing((c.request, i) for c in duel))
            )
            calls_left = min(self.calls_left, 2 * DUEL_SHARE * self.scope.limit)
            texts = self.buy(duel, self.affordable(duel, cheapest, calls_left))
        return self.choice(winner, texts, f1_by_calls)

    def _guide(self) -> str:
        """The variant that the calls serve: the judge, or else each in turn."""
        variants = self.scope.variants
        if self.scope.judge in variants:
            return self.scope.judge
        return variants[self.state.generation % len(variants)]

    def _winner(self) -> str:
        populations = self.state.populations
        if self.scope.judge in populations:
            return self.scope.judge
        tallies = self._estimates([population.best for population in populations.values()])
        return list(populations)[int(self.judge(tallies).round(9).argmax())]

    def _evolve_guide(self, variant: str) -> Peak:
        """Its population finds the hill, and the smoothed peak of that hill then leads it."""
        population = self.state.populations[variant]
        leader = population.best if population.members else self.space.start
        configs = self._candidates(variant, leader.request)
        tallies = self._estimates(configs)
        population.fitness.meet(tallies)
        centre = configs[int(population.fitness(tallies).round(9).argmax())].filters
        peak = find_peak(self.evidence, self._model(), population.fitness, centre, self.random())
        texts = self.pool.usable(self._texts(self.numbers[peak.config.request]))
        sharp = self.beats(peak.unsmoothed, peak.config, texts, SHARP)
        best = peak.unsmoothed if sharp and variant == self.scope.judge else peak.config
        configs = list(dict.fromkeys([best, *configs]))
        population.select(configs, self._estimates(configs), self.genetics.survivors, lead=True)
        return peak

    def _candidates(self, variant: str, leader: Genes) -> list[Config]:
        """Populations breed any filters, but keep to the requests that have most replies."""
        population = self.state.populations[variant]
        configs = population.candidates(self.space, self.genetics, self.random(variant))
        measured = Counter(self.requests[request] for _, request in self.evidence.cells)
        ranked = [self.space.default.request, leader, *(r for r, _ in measured.most_common())]
        allowed = [request for request in dict.fromkeys(ranked) if request in measured]
        configs = self.space.confined(configs, allowed[: self.scope.finalists])
        return list(dict.fromkeys(configs))

    def _estimates(self, configs: Sequence[Config]) -> Floats:
        means = self.evidence.means([config.filters for config in configs])
        return self._model().estimates([self.numbers[c.request] for c in configs], means)

    def _model(self) -> Model:
        if self.model is None:
            cells = self.evidence.cells
            sizes = [len(self.evidence.texts(block)) for block, _ in cells]
            self.model = Model(self._noise(), cells, sizes)
        return self.model

    def _noise(self) -> Floats:
        blocks = list(_by_block(self.evidence.cells).items())[-LATEST_BLOCKS:]
        cells = [(block, request) for block, requests in blocks for request in requests]
        counts = self.pool.count(self.evidence.pairs(cells), [self.state.probe])[0]
        tallies = tally(counts, self.options.beta)
        # On the scale of these texts, since the judge's own maxima move on.
        scale = Fitness(self.scope.judge, self.options.beta, two_class=True)
        scale.meet(tallies.mean(axis=0))
        ends = np.cumsum([len(rs) * len(self.evidence.texts(block)) for block, rs in blocks])
        parts = np.split(scale.per_text(tallies), ends[:-1])
        return self.similarity.covariance(
            [
                (np.array(rs), s.reshape(len(rs), -1))
                for (_, rs), s in zip(blocks, parts, strict=True)
            ]
        )

    def _texts(self, request: int | None = None) -> list[int]:
        """The texts that were sent with this request, or with any."""
        blocks = dict.fromkeys(b for b, r in self.state.cells if request in (None, r))
        return [place for block in blocks for place in self.evidence.blocks[block]]

    def _opening(self) -> list[Cell]:
        model = Model(self.similarity.assumed(), [], [])
        allocation = Allocation(model, np.zeros(len(self.requests)), self.random())
        first = dict.fromkeys([self.space.default.request, self.space.start.request])
        return self._visits(allocation, [self.numbers[request] for request in first], OPENING)

    def _give_up(self) -> list[Cell]:
        self.pool.require(())
        return []

    def _plan(self, peak: Peak) -> None:
        state = self.state
        allocation = Allocation(self._model(), peak.scores, self.random())
        documents = self.pool.problem.documents
        labelled = sum(bool(documents[place].labels) for place in self.pool.usable(self._texts()))
        alone = self.space.request_count == self.space.filter_count == 1
        if alone or (allocation.regret + peak.regret < SETTLED and labelled >= SETTLED_TEXTS):
            state.ending = "settled"
        elif state.generation == self.genetics.generations:
            state.ending = "generations"
        else:
            # Where the doubt is about the filters, new texts help more than other requests.
            rivals = 1 + sum(allocation.regret > ratio * peak.regret for ratio in RATIOS)
            state.planned = self._visits(allocation, [allocation.leader], rivals)
            if state.planned:
                state.probe = peak.config.filters
            else:
                state.ending = "budget" if self._spare() < BATCH else "texts"

    def _spare(self) -> float:
        kept = DUEL_SHARE * self.scope.limit if len(self.requests) > 1 else 0
        return self.calls_left - int(kept)

    def _visits(self, allocation: Allocation, first: list[int], rivals: int) -> list[Cell]:
        """The next generation's cells: on new blocks while there are any, then on thin ones."""
        spare = self._spare()
        # The last quarter of the generations is left for the populations to settle in.
        wanted = max(
            BATCH, spare / max(1, 0.75 * self.genetics.generations - self.state.generation)
        )
        known = _by_block(self.state.cells)
        planned: list[Cell] = []
        spent = 0
        for block in sorted(range(len(self.evidence.blocks)), key=lambda b: len(known.get(b, ()))):
            present, texts = known.get(block, []), len(self.evidence.texts(block))
            if not texts:
                continue
            added = [request for request in first if request not in present]
            chance = 0.02 if present else 0
            rivals = max(rivals, 2) if present else rivals
            added += allocation.partners(present + added, rivals - len(added), texts, chance)
            for request in added:
                spent += len(self.pool.missing(self.evidence.pairs([(block, request)])))
                if spent > spare:
                    return planned
                planned.append((block, request))
            if len(planned) * len(self.evidence.blocks[0]) >= wanted:
                break
        return planned


def _cut(texts: list[int], size: int) -> list[list[int]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]


def _by_block(cells: Sequence[Cell]) -> dict[int, list[int]]:
    requests: dict[int, list[int]] = {}
    for block, request in cells:
        requests.setdefault(block, []).append(request)
    return requests
