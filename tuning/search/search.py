"""What the two presets share: a search's state, its reach, and the default's paired test."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from annotators.knowledge.type_mapping import TypeMapping
from tuning.scoring.counts import ANNOTATIONS, KNOWN_MISTAKES, MATCHED
from tuning.scoring.measures import macro, micro
from tuning.search.aiming import aim, trade_off
from tuning.search.fitness import TWO_CLASS, Fitness
from tuning.search.genetics import Population
from tuning.search.goal import MACRO, target_of
from tuning.search.options import VARIANTS, Options
from tuning.search.paired import significant
from tuning.search.pool import Pool
from tuning.search.result import OnTuningTexts
from tuning.search.space import Config, Floats, Genes
from tuning.search.split import Ints

# The one-sided significance level for preferring other settings to the default.
DEFAULT_LEVEL = 0.1
# How many texts tell whether most of the default's unmatched annotations have been judged.
JUDGED_SAMPLE = 50


class Scope(Struct, frozen=True):
    """What one search may use."""

    number: int
    # In the order in which to take them up.
    texts: list[int]
    groups: Ints
    # What the pool has spent stays at or below this.
    limit: float
    # The only request values allowed, if they are restricted.
    requests: list[Genes] | None
    # Request values that have been bought for the given texts before the search starts.
    table: tuple[list[Genes], list[int]]
    # How many different request values the variants' bests may have between them.
    finalists: int
    variants: tuple[str, ...]
    # The variant whose fitness picks the recommendation.
    judge: str
    # The significance level for preferring other settings to the default.
    level: float = DEFAULT_LEVEL


class SearchState(Struct):
    """All that a search needs to resume. Its random numbers depend on the seed and the
    generation."""

    populations: dict[str, Population] = {}
    generation: int = 0
    # Why it makes no more calls: a key of `notes.ENDINGS`.
    ending: str = ""
    finished: bool = False
    # Per generation: the calls so far, and the best configuration known.
    trail: list[tuple[int, Config]] = []
    # The default preset's blocks of texts and request values: measured, and to be measured next.
    cells: list[tuple[int, int]] = []
    planned: list[tuple[int, int]] = []
    probe: Genes = ()


class Picks(Struct, frozen=True):
    bests: dict[str, Config]
    recommended: Config
    winner: str
    judge: Fitness
    # Whether a configuration scored above the default, but not clearly.
    too_close: bool
    ending: str
    f1_by_calls: list[tuple[int, float]]
    # How `recommended` does on the tuning texts that were sent with its request values.
    tuning: OnTuningTexts | None = None
    trade_off: list[tuple[float, float]] = []
    # What the annotator's types became during this search.
    type_mapping: TypeMapping = {}


class Search(ABC):
    def __init__(self, pool: Pool, options: Options, scope: Scope, state: SearchState) -> None:
        self.pool = pool
        self.space = pool.space
        self.options = options
        self.genetics = options.genetics
        self.goal = options.goal or MACRO
        self.scope = scope
        self.state = state

    def step(self) -> None:
        """At most one generation."""
        if not self.state.populations:
            two_class = self._two_class()
            beta, weight = self.options.beta, self.options.reward_weight
            self.state.populations = {
                variant: Population(Fitness(variant, beta, weight, two_class, goal=self.goal))
                for variant in self.scope.variants
            }
        self.evolve()

    @abstractmethod
    def evolve(self) -> None: ...

    @abstractmethod
    def choose(self) -> Picks:
        """The recommendation of a finished search."""

    @property
    def calls_left(self) -> float:
        return self.scope.limit - self.pool.spent

    @property
    def stable(self) -> bool:
        return all(p.unchanged >= self.genetics.patience for p in self.state.populations.values())

    @property
    def at_last_generation(self) -> bool:
        return self.state.generation == self.genetics.generations

    @property
    def judge(self) -> Fitness:
        populations = self.state.populations
        if self.scope.judge in populations:
            return populations[self.scope.judge].fitness
        two_class = next(iter(populations.values())).fitness.two_class
        return Fitness(self.scope.judge, self.options.beta, two_class=two_class, goal=self.goal)

    def random(self, variant: str | None = None) -> np.random.Generator:
        stream = list(VARIANTS).index(variant) + 1 if variant else 0
        seed = [self.options.seed, self.scope.number + 1, self.state.generation, stream]
        return np.random.default_rng(seed)

    def affordable(
        self, configs: Sequence[Config], texts: Sequence[int], calls: float
    ) -> list[int]:
        """As many of these texts, in order, as can be scored in all configurations."""
        requests = {config.request for config in configs}
        kept = []
        for place in texts:
            cost = len(self.pool.missing((request, place) for request in requests))
            if cost <= calls:
                calls -= cost
                kept.append(place)
        return kept

    def buy(self, configs: Sequence[Config], texts: Sequence[int]) -> list[int]:
        """Returns the texts that were not refused."""
        requests = dict.fromkeys(config.request for config in configs)
        self.pool.buy((request, place) for place in texts for request in requests)
        return self.pool.usable(texts)

    def choice(
        self,
        winner: str,
        gains: Floats,
        texts: list[int],
        f1_by_calls: list[tuple[int, float]],
        answered: Mapping[Genes, list[int]],
    ) -> Picks:
        """The winner's best if its gains over the default on these texts are clear enough.

        `answered` has the tuning texts that were sent with each set of request values.
        """
        bests = {name: population.best for name, population in self.state.populations.items()}
        groups, default, safe = self.scope.groups, self.space.default, False
        if answered and (target := target_of(self.goal)):
            bests[winner], safe = aim(self.pool, target, answered, groups)
            # A target has its own margin, and the default is among the settings aimed with.
            clear, too_close = bests[winner] != default, False
        else:
            clear = significant(gains, groups[texts], self.scope.level)
            too_close = not clear and bool(gains.sum() > 1e-9)
        chosen = bests[winner] if clear else default
        seen = answered.get(chosen.request, [])
        return Picks(
            bests=bests,
            recommended=chosen,
            winner=winner if clear else "default",
            judge=self.judge,
            too_close=too_close,
            ending=self.state.ending,
            f1_by_calls=f1_by_calls,
            tuning=self._on_tuning_texts(chosen, seen, safe) if seen else None,
            trade_off=trade_off(self.pool, chosen, seen) if seen and not self.scope.number else [],
            type_mapping=self.pool.type_mapping,
        )

    def tuning_score(self, config: Config, texts: list[int]) -> float:
        """The goal's F-score, by which annotators are ranked."""
        average = macro if self.goal == MACRO else micro
        return average(self.pool.score([config], texts)[0], self.options.beta).f1

    def _on_tuning_texts(self, config: Config, texts: list[int], safe: bool) -> OnTuningTexts:
        scores = micro(self.pool.score([config], texts)[0])
        return OnTuningTexts(len(texts), self.tuning_score(config, texts), scores, safe)

    def _two_class(self) -> bool:
        if TWO_CLASS.isdisjoint(self.scope.variants):
            return False
        if self.options.two_class is not None or self.scope.judge != "direct":
            return self.options.two_class is not False
        documents, default = self.pool.problem.documents, [self.space.default]
        if not any(label.incorrect for i in self.scope.texts for label in documents[i].labels):
            return False
        calls = min(JUDGED_SAMPLE, self.calls_left / 5)
        texts = self.buy(default, self.affordable(default, self.scope.texts[:JUDGED_SAMPLE], calls))
        if not texts:
            return False
        sums = self.pool.score(default, texts).sum(axis=(0, 1))
        return bool(2 * sums[KNOWN_MISTAKES] > sums[ANNOTATIONS] - sums[MATCHED])
