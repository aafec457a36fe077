"""The default preset: all variants evolve on one model of the replies bought so far.

The texts are divided into blocks. A "cell" is one block, sent with one set of request values.
"""

import math
from collections import Counter
from functools import cached_property

import numpy as np

from tuning.search.aiming import WELL_TRIED
from tuning.search.allocation import Allocation
from tuning.search.estimates import Estimates
from tuning.search.evidence import Cell, Evidence, by_block
from tuning.search.fitness import F1, Fitness
from tuning.search.goal import MACRO, MICRO, target_of
from tuning.search.model import Model
from tuning.search.options import Options
from tuning.search.paired import significant
from tuning.search.peak import Peak, find_peak
from tuning.search.pool import Pool
from tuning.search.search import Picks, Scope, Search, SearchState
from tuning.search.similarity import Similarity
from tuning.search.space import Config, Genes

# If there are more sets of request values than this, a random sample of them is used.
MOST_REQUESTS = 256
# Texts in a block.
BLOCK = 4
# The first blocks are sent with this many requests.
OPENING = 4
# Later blocks are sent with one request. Divide the expected loss from the request values by that
# from the filters: each of these ratios that the result exceeds adds one more request.
RATIOS = (0.3, 1.5, 4)
# A block is sent again only with requests that have at least this chance of being the best.
CONTENDER = 0.02
# A generation makes at least this many calls: four rounds of eight connections.
BATCH = 32
# Calls stop once the expected loss is below this, and this many labelled texts have been seen.
# With a large budget, `scale` makes both conditions stricter.
SETTLED = 0.0005
SETTLED_TEXTS = 100
# The level at which a paired test prefers the unsmoothed peak.
SHARP = 0.02


class FrugalSearch(Search):
    def __init__(self, pool: Pool, options: Options, scope: Scope, state: SearchState) -> None:
        super().__init__(pool, options, scope, state)
        table_requests, table_texts = scope.table
        drawn = self.space.requests(MOST_REQUESTS, np.random.default_rng(options.seed))
        requests = scope.requests or list(dict.fromkeys(table_requests + drawn))
        self.similarity = Similarity(self.space.request_parameters, requests)
        # Roughly the largest number of calls that is useful for these texts.
        self.reach = min(scope.limit, len(scope.texts) * min(len(requests), 8))
        # A larger budget gets larger blocks, to keep the number of cells small.
        self.scale = math.ceil(self.reach / 2_000)
        size = BLOCK * self.scale
        in_table, table = set(table_texts), _cut(table_texts, size)
        others = _cut([place for place in scope.texts if place not in in_table], size)
        self.evidence = Evidence(pool, table + others, requests, options.beta)
        if not state.populations:
            numbers = [self.evidence.numbers[request] for request in table_requests]
            state.cells = [(block, number) for block in range(len(table)) for number in numbers]
            state.probe = self.space.start.filters

    @cached_property
    def estimates(self) -> Estimates:
        return Estimates(self.evidence, self.similarity, self.judge, self.state.probe)

    def evolve(self) -> None:
        state = self.state
        if not self._texts():
            state.planned = self._opening()
            if not state.planned:
                raise self.pool.too_many_refused()
        if state.planned:
            self.pool.buy(self.evidence.pairs(state.planned))
            state.cells, state.planned = state.cells + state.planned, []
            vars(self).pop("estimates", None)
        self.evidence.update(state.cells)
        if not self.evidence.cells:
            return  # Every text so far was refused: the next step opens with others.
        guide = self._guide()
        peak = self._evolve_guide(guide)
        bred = {
            v: self._candidates(v, peak.config.request) for v in state.populations if v != guide
        }
        # Going through the replies once for all variants is quicker than once for each.
        self.evidence.means([config.filters for configs in bred.values() for config in configs])
        for variant, configs in bred.items():
            tallies = self.estimates.of(configs)
            state.populations[variant].select(configs, tallies, self.genetics.survivors)
        state.trail.append((self.pool.calls, state.populations[self._winner()].best))
        state.generation += 1
        if not state.ending:
            self._plan(peak)
        state.finished = bool(state.ending) and (self.stable or self.at_last_generation)

    def choose(self) -> Picks:
        self.evidence.update(self.state.cells)
        winner, default = self._winner(), self.space.default
        calls, leaders = zip((0, default), *self.state.trail, strict=True)
        scores = self.estimates.of(leaders)[:, F1].round(5).tolist()
        differences, texts = self.estimates.differences(
            self.state.populations[winner].best, default, self.judge
        )
        f1_by_calls = list(dict(zip(calls, scores, strict=True)).items())
        answered: dict[Genes, list[int]] = {}
        for request, place in self.evidence.pairs(self.evidence.cells):
            answered.setdefault(request, []).append(place)
        return self.choice(winner, differences, texts, f1_by_calls, answered)

    def tuning_score(self, config: Config, texts: list[int]) -> float:
        """Uses the model's estimate, since the request may have been tried on few or easy texts."""
        judge = Fitness("direct", self.options.beta, goal=MACRO if self.goal == MACRO else MICRO)
        return round(float(judge(self.estimates.of([config]))[0]), 9)

    def _guide(self) -> str:
        """The variant that decides which calls are made: the judge, or else each in turn."""
        variants = self.scope.variants
        if self.scope.judge in variants:
            return self.scope.judge
        return variants[self.state.generation % len(variants)]

    def _winner(self) -> str:
        populations = self.state.populations
        if self.scope.judge in populations:
            return self.scope.judge
        tallies = self.estimates.of([population.best for population in populations.values()])
        return list(populations)[int(self.judge(tallies).round(9).argmax())]

    def _evolve_guide(self, variant: str) -> Peak:
        """Finds the smoothed peak near the population's best filters, and makes it the leader."""
        population = self.state.populations[variant]
        fitness, leader = population.fitness, (population.members or [self.space.start])[0]
        configs = self._candidates(variant, leader.request)
        tallies = self.estimates.of(configs)
        fitness.meet(tallies)
        centre = configs[int(fitness(tallies).round(9).argmax())].filters
        # The regret only serves to plan further calls.
        random = None if self.state.ending else self.random()
        peak = find_peak(self.estimates, fitness, centre, random)
        best = peak.config
        if peak.unsmoothed != best:
            differences, texts = self.estimates.differences(peak.unsmoothed, best, fitness)
            if significant(differences, self.scope.groups[texts], SHARP):
                best = peak.unsmoothed
        configs = list(dict.fromkeys([best, *configs]))
        population.select(configs, self.estimates.of(configs), self.genetics.survivors, lead=True)
        return peak

    def _candidates(self, variant: str, leader: Genes) -> list[Config]:
        """A population may try any filters, but only the requests with the most replies."""
        population = self.state.populations[variant]
        configs = population.candidates(self.space, self.genetics, self.random(variant))
        measured = Counter(self.evidence.requests[request] for _, request in self.evidence.cells)
        ranked = [self.space.default.request, leader, *(r for r, _ in measured.most_common())]
        allowed = [request for request in dict.fromkeys(ranked) if request in measured]
        return list(dict.fromkeys(self.space.confined(configs, allowed[: self.scope.finalists])))

    def _texts(self) -> list[int]:
        """The texts that have been answered."""
        return [i for block in by_block(self.state.cells) for i in self.evidence.texts(block)]

    def _opening(self) -> list[Cell]:
        model = Model(self.similarity.assumed(), [], [])
        allocation = Allocation(model, np.zeros(len(self.evidence.requests)), self.random())
        first = dict.fromkeys([self.space.default.request, self.space.start.request])
        return self._visits(allocation, [self.evidence.numbers[r] for r in first], OPENING)

    def _plan(self, peak: Peak) -> None:
        state = self.state
        allocation = Allocation(self.estimates.model, peak.scores, self.random())
        if self.space.size == 1 or self._settled(allocation.regret + peak.regret):
            state.ending = "settled"
        elif self.at_last_generation:
            state.ending = "generations"
        else:
            rivals = 1 + sum(allocation.regret > ratio * peak.regret for ratio in RATIOS)
            leader = allocation.leader
            if target_of(self.goal) and self.pool.spent > self.reach / 2:
                # Only many texts with one request can show that a target is safely met.
                leader, rivals = self._well_tried_leader(peak), 1
            state.planned = self._visits(allocation, [leader], rivals)
            if state.planned:
                state.probe = peak.config.filters
            else:
                state.ending = "budget" if self.calls_left < BATCH else "texts"

    def _well_tried_leader(self, peak: Peak) -> int:
        cells = Counter(request for _, request in self.evidence.cells)
        enough = WELL_TRIED * max(cells.values())
        return max((r for r in cells if cells[r] >= enough), key=lambda r: peak.scores[r])

    def _settled(self, regret: float) -> bool:
        documents, seen = self.pool.problem.documents, self._texts()
        labelled = sum(bool(documents[place].labels) for place in seen)
        every_text = len(seen) == len(self.pool.usable(self.scope.texts))
        return regret < SETTLED / self.scale and (
            every_text or labelled >= SETTLED_TEXTS * self.scale
        )

    def _visits(self, allocation: Allocation, first: list[int], rivals: int) -> list[Cell]:
        """The next generation's cells: new blocks first, then those with the fewest requests."""
        # The last quarter of the generations is left for the populations to settle in.
        generations = max(1, 0.75 * self.genetics.generations - self.state.generation)
        wanted = max(BATCH, min(self.calls_left, self.reach) / generations)
        evidence, known = self.evidence, by_block(self.state.cells)
        planned: list[Cell] = []
        cost = 0
        for block in sorted(range(len(evidence.blocks)), key=lambda b: len(known.get(b, ()))):
            present, texts = known.get(block, []), len(evidence.texts(block))
            if not texts:
                continue
            added = [request for request in first if request not in present]
            count, chance = (max(rivals, 2), CONTENDER) if present else (rivals, 0)
            added += allocation.partners(present + added, count - len(added), texts, chance)
            for request in added:
                cost += len(self.pool.missing(evidence.pairs([(block, request)])))
                if cost > self.calls_left:
                    return planned
                planned.append((block, request))
            if len(planned) * len(evidence.blocks[0]) >= wanted:
                break
        return planned


def _cut(texts: list[int], size: int) -> list[list[int]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]
