"""One variant's population, and the operators that both presets evolve it with."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tuning.search.fitness import F1, Fitness
from tuning.search.options import Genetics
from tuning.search.result import Generation
from tuning.search.space import Config, Floats, Space


class Population(Struct):
    fitness: Fitness
    # Best first.
    members: list[Config] = []
    # For how many generations the best has stayed the same.
    unchanged: int = 0
    # Per generation: its survivors' rewards and penalties, which a chart weighs on one scale.
    terms: list[tuple[list[float], list[float]]] = []
    # Per generation: the F1 of its fittest member, and its mean F1.
    scores: list[tuple[float, float]] = []

    @property
    def best(self) -> Config:
        return self.members[0]

    def candidates(
        self, space: Space, genetics: Genetics, random: np.random.Generator
    ) -> list[Config]:
        """The survivors and as many children; at first, random configurations."""
        if not self.members:
            rows = random.integers(space.sizes, size=(genetics.population, len(space.sizes)))
            saved = [space.start] if space.start != space.default else []
            return saved + space.configs(rows)
        return self.members + _children(self.members, space, genetics.mutation_rate, random)

    def select(
        self, candidates: Sequence[Config], tallies: Floats, most: int, lead: bool = False
    ) -> None:
        """Keeps the fittest. With `lead`, the first candidate stays first whatever its fitness."""
        self.fitness.meet(tallies)
        # Rounded, so that equals keep their order and a tie does not unseat the best.
        values = self.fitness(tallies).round(9)
        fittest = values.argmax()
        if lead:
            values[0] = np.inf
        order = np.argsort(-values, kind="stable")[:most]
        survivors = [candidates[i] for i in order]
        self.unchanged = self.unchanged + 1 if self.members[:1] == survivors[:1] else 0
        self.members = survivors
        reward, penalty = self.fitness.terms(tallies[order])
        self.terms.append((reward.round(5).tolist(), penalty.round(5).tolist()))
        self.scores.append((float(tallies[fittest, F1]), float(tallies[order, F1].mean())))

    def generations(self) -> list[Generation]:
        """Every generation so far, on the scale of today's maxima."""
        if not self.terms:
            return []
        rewards = np.array([value for row, _ in self.terms for value in row])
        penalties = np.array([value for _, row in self.terms for value in row])
        # Rounding may have lifted a term above its maximum.
        most_reward, most_penalty = self.fitness.maxima
        values = self.fitness.weigh(rewards.clip(0, most_reward), penalties.clip(0, most_penalty))
        sizes = np.array([len(row) for row, _ in self.terms])
        starts = sizes.cumsum() - sizes
        best = np.maximum.reduceat(values, starts)
        mean = np.add.reduceat(values, starts) / sizes
        rows = np.column_stack([best, mean, self.scores]).round(5).tolist()
        return [Generation(*row) for row in rows]


def _children(
    parents: Sequence[Config], space: Space, mutation_rate: float, random: np.random.Generator
) -> list[Config]:
    genes = np.array([parent.request + parent.filters for parent in parents], dtype=int)
    # Each parent is the fitter of two, and the parents are in order of fitness.
    mothers, fathers = genes[random.integers(len(genes), size=(2, 2, len(genes))).min(axis=0)]
    children = np.where(random.random(genes.shape) < 0.5, mothers, fathers)
    # Swapping genes alone could never refine a number, so half of them fall between the parents'.
    between = random.integers(np.minimum(mothers, fathers), np.maximum(mothers, fathers) + 1)
    children = np.where(space.numeric & (random.random(genes.shape) < 0.5), between, children)
    mutated = random.random(genes.shape) < mutation_rate
    return space.configs(
        np.where(mutated, random.integers(space.sizes, size=genes.shape), children)
    )
