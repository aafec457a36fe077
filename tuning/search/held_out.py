"""Scores what the searches chose on texts that had no say in it."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from tuning.scoring.counts import ANNOTATIONS, GOLD, KNOWN_MISTAKES, MATCHED, Counts
from tuning.scoring.measures import f_score, precision, recall
from tuning.search.fitness import tally
from tuning.search.paired import interval
from tuning.search.plan import Plan
from tuning.search.pool import Pair, Pool
from tuning.search.result import Fold, Gain, Measures, Outcome, Standing, Verdict
from tuning.search.search import Choice
from tuning.search.space import Config, Floats
from tuning.search.summary import summarise


def held_out_pairs(plan: Plan, choices: Sequence[Choice]) -> list[Pair]:
    return [
        (request, place)
        for choice, texts in _folds(plan, choices)
        for place in texts
        for request in dict.fromkeys(c.request for c in _entrants(plan, choice).values())
    ]


class HeldOut:
    """With folds, each text is scored in the configurations that were chosen without it."""

    def __init__(self, plan: Plan, pool: Pool, choices: Sequence[Choice]) -> None:
        self._plan = plan
        self._final = _entrants(plan, choices[0])
        folds = [(choice, pool.usable(texts)) for choice, texts in _folds(plan, choices)]
        folds = [(choice, texts) for choice, texts in folds if texts]
        if not folds:
            raise pool.too_many_refused()
        places = [place for _, texts in folds for place in texts]
        self._groups = plan.split.groups[places]
        self.group_count = len(set(self._groups.tolist()))
        self.folds = [Fold(texts, plan.space.settings(c.recommended)) for c, texts in folds]
        counts = [pool.score(list(_entrants(plan, c).values()), texts) for c, texts in folds]
        pooled = np.concatenate(counts, axis=1)
        self.silent = not pooled[..., ANNOTATIONS].any()
        tallies = tally(pooled, plan.options.beta)
        judge = replace(choices[0].judge)
        judge.meet(tallies.mean(axis=1))
        self._columns = {
            name: _per_text(pooled[i], plan.options.beta) | {"overall": judge.per_text(tallies[i])}
            for i, name in enumerate(self._final)
        }

    def outcome(self, name: str) -> Outcome:
        values = self._columns[name]
        means = {key: float(values[key].mean()) for key in Measures.__struct_fields__}
        curves = {
            key: np.sort(values[key]).round(4).tolist() for key in ("recall", "precision", "f1")
        }
        return Outcome(self._plan.space.settings(self._final[name]), Measures(**means), curves)

    def summary(self) -> dict[str, Standing]:
        columns = {name: column for name, column in self._columns.items() if name != "recommended"}
        return summarise(columns, self._groups)

    def gain(self) -> Gain:
        options = self._plan.options
        default, recommended = (self._columns[n]["overall"] for n in ("default", "recommended"))
        differences = (recommended - default).round(12)
        random = np.random.default_rng(options.seed)
        widest = 1.0 if self._plan.judge == "direct" else 4.0
        unknown = (-widest, widest) if differences.any() else (0.0, 0.0)
        low, high = interval(differences, self._groups, random, self._plan.split.crossed) or unknown
        verdict: Verdict = "better" if low > 0 else "worse" if high < 0 else "no clear difference"
        if self._final["recommended"] == self._final["default"]:
            # Whatever the folds chose, the default is no better and no worse than itself.
            verdict = "no clear difference"
        return Gain(
            measure=f"F{options.beta:g}" if self._plan.judge == "direct" else "fitness",
            default=float(default.mean()),
            recommended=float(recommended.mean()),
            low=max(low, -widest),
            high=min(high, widest),
            verdict=verdict,
        )


def _entrants(plan: Plan, choice: Choice) -> dict[str, Config]:
    return {"default": plan.space.default, "recommended": choice.recommended, **choice.bests}


def _folds(plan: Plan, choices: Sequence[Choice]) -> list[tuple[Choice, list[int]]]:
    if plan.split.crossed:
        return list(zip(choices[1:], plan.held_out, strict=True))
    requests = {config.request for config in _entrants(plan, choices[0]).values()}
    return [(choices[0], plan.held_out[0][: plan.held_out_calls // len(requests)])]


def _per_text(counts: Counts, beta: float) -> dict[str, Floats]:
    annotations, matched, gold, known_mistakes = (
        counts[:, i].astype(float) for i in (ANNOTATIONS, MATCHED, GOLD, KNOWN_MISTAKES)
    )
    return {
        "gold": gold,
        "annotations": annotations,
        "matched": matched,
        "missed": gold - matched,
        "unknown": annotations - matched,
        "known_mistakes": known_mistakes,
        "precision": precision(counts),
        "recall": recall(counts),
        "f1": f_score(counts),
        "f_beta": f_score(counts, beta),
        "empty": (matched == 0).astype(float),
    }
