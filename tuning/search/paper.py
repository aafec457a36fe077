"""The paper's search: every configuration is scored on a sample of texts that drifts."""

import numpy as np

from tuning.search.fitness import F1
from tuning.search.search import Choice, Search
from tuning.search.space import Config

# The variants' bests and the default meet on at most this many tuning texts.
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
            sample = self.affordable(everyone, sample, self.calls_left) or self._give_up()
        elif len(self.affordable(everyone, sample, self._spare())) < len(sample):
            state.ending, state.finished = "budget", True
            return
        if self.buy(everyone, sample) != sample:
            return  # The next step draws other texts in place of the refused ones.
        for variant, configs in candidates.items():
            tallies = self.tallies(configs, sample).mean(axis=1)
            state.populations[variant].select(configs, tallies, self.genetics.survivors)
        leader = max((state.populations[v] for v in candidates), key=lambda p: p.scores[-1][0])
        state.trail.append((self.pool.calls, leader.best))
        state.generation += 1
        if all(p.unchanged >= self.genetics.patience for p in state.populations.values()):
            state.ending, state.finished = "settled", True
        elif state.generation == self.genetics.generations:
            state.ending, state.finished = "generations", True

    def choose(self) -> Choice:
        populations = self.state.populations
        configs = [*(population.best for population in populations.values()), self.space.default]
        texts = self.pool.usable(self.scope.texts)[:FINAL_TEXTS]
        texts = self.buy(configs, self.affordable(configs, texts, self.calls_left))
        # The sample's F1 is all that is known of earlier leaders.
        f1_by_calls = [
            (calls, max(p.scores[i][0] for p in populations.values() if i < len(p.scores)))
            for i, (calls, _) in enumerate(self.state.trail)
        ]
        winner = 0
        if texts:
            means = self.tallies(configs, texts).mean(axis=1)
            winner = int(np.argmax(self.judge(means[:-1]).round(9)))
            f1_by_calls.append((self.pool.calls, float(means[[winner, -1], F1].max())))
        return self.choice(list(populations)[winner], texts, f1_by_calls)

    def _sample(self) -> list[int]:
        reach = self.genetics.sample + self.state.generation * self.genetics.replaced
        texts = self.pool.require(self.scope.texts[: reach + len(self.pool.left_out())])
        size = min(self.genetics.sample, len(texts))
        return [texts[i % len(texts)] for i in range(reach - size, reach)]

    def _candidates(self, variant: str) -> list[Config]:
        population = self.state.populations[variant]
        configs = population.candidates(self.space, self.genetics, self.random(variant))
        if self.scope.requests:
            configs = self.space.confined(configs, self.scope.requests)
        return list(dict.fromkeys(configs))

    def _spare(self) -> float:
        return max(0, self.scope.limit * (1 - FINAL_SHARE) - self.pool.calls)

    def _give_up(self) -> list[int]:
        """Refused texts have used up the budget before any generation could be scored."""
        return self.pool.require(())
