"""The paper's search. It scores settings on a sample of texts that changes gradually."""

from collections.abc import Sequence

import numpy as np

from tuning.search.fitness import F1, tally
from tuning.search.search import Picks, Search
from tuning.search.space import Config, Floats

# The variants' best settings and the default are compared on at most this many tuning texts.
FINAL_TEXTS = 1_000
# Under a budget, the share of a search's calls that is kept for that.
FINAL_SHARE = 0.25


class PaperSearch(Search):
    def evolve(self) -> None:
        state, sample = self.state, self._sample()
        candidates = {
            variant: self._candidates(variant)
            for variant, population in state.populations.items()
            if population.unchanged < self.genetics.patience
        }
        everyone = [config for configs in candidates.values() for config in configs]
        if not state.generation:
            sample = self.affordable(everyone, sample, self.calls_left)
        elif len(self.affordable(everyone, sample, self._spare())) < len(sample):
            state.ending, state.finished = "budget", True
            return
        if not sample:
            raise self.pool.too_many_refused()
        if self.buy(everyone, sample) != sample:
            return  # The next step draws other texts in place of the refused ones.
        for variant, configs in candidates.items():
            tallies = self._tallies(configs, sample).mean(axis=1)
            state.populations[variant].select(configs, tallies, self.genetics.survivors)
        leader = max((state.populations[v] for v in candidates), key=lambda p: p.scores[-1][0])
        state.trail.append((self.pool.calls, leader.best))
        state.generation += 1
        if self.stable:
            state.ending, state.finished = "stable", True
        elif self.at_last_generation:
            state.ending, state.finished = "generations", True

    def choose(self) -> Picks:
        populations = self.state.populations
        configs = [*(population.best for population in populations.values()), self.space.default]
        texts = self.pool.usable(self.scope.texts)[:FINAL_TEXTS]
        texts = self.buy(configs, self.affordable(configs, texts, self.calls_left))
        # The sample's F1 is all that is known of earlier leaders.
        f1_by_calls = [
            (calls, max(p.scores[i][0] for p in populations.values() if i < len(p.scores)))
            for i, (calls, _) in enumerate(self.state.trail)
        ]
        winner, gains = 0, np.empty(0)
        if texts:
            tallies = self._tallies(configs, texts)
            means = tallies.mean(axis=1)
            winner = int(np.argmax(self.judge(means[:-1]).round(9)))
            gains = self.judge.per_text(tallies[winner]) - self.judge.per_text(tallies[-1])
            f1_by_calls.append((self.pool.calls, float(means[[winner, -1], F1].max())))
        answered = {config.request: texts for config in configs if texts}
        return self.choice(list(populations)[winner], gains, texts, f1_by_calls, answered)

    def _tallies(self, configs: Sequence[Config], texts: Sequence[int]) -> Floats:
        return tally(self.pool.score(configs, texts), self.options.beta)

    def _sample(self) -> list[int]:
        texts = self.pool.usable(self.scope.texts)
        size = min(self.genetics.sample, len(texts))
        start = self.state.generation * self.genetics.replaced
        return [texts[i % len(texts)] for i in range(start, start + size)]

    def _candidates(self, variant: str) -> list[Config]:
        population = self.state.populations[variant]
        configs = population.candidates(self.space, self.genetics, self.random(variant))
        if self.scope.requests:
            configs = self.space.confined(configs, self.scope.requests)
        return list(dict.fromkeys(configs))

    def _spare(self) -> float:
        return max(0, self.scope.limit * (1 - FINAL_SHARE) - self.pool.spent)
