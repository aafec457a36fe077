"""Scores the chosen settings on texts that were not used to choose them."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from tuning.scoring.counts import ANNOTATIONS, GOLD, KNOWN_MISTAKES, MATCHED, Counts
from tuning.scoring.measures import f_score, micro, precision, recall
from tuning.search.decision import Current, Lead
from tuning.search.fitness import per_text_share, tally
from tuning.search.goal import MACRO, Target, target_of
from tuning.search.options import measure_name
from tuning.search.paired import interval
from tuning.search.plan import SearchPlan
from tuning.search.pool import Pair, Pool
from tuning.search.result import Fold, Gain, Measures, Outcome, Standing, Verdict
from tuning.search.search import Picks
from tuning.search.space import Config, Floats, Genes
from tuning.search.split import Ints
from tuning.search.summary import following_verdict, summarise


def held_out_pairs(plan: SearchPlan, choices: Sequence[Picks]) -> list[Pair]:
    folds = tested_folds(plan, choices)
    pairs = [
        (request, place)
        for choice, texts in folds
        for place in texts
        for request in requests_tested(plan, choice)
    ]
    if rival := plan.rival:
        places = [place for _, texts in folds for place in texts]
        pairs += [(rival.config.request, places[i]) for i in rival.tested_among(places)]
    return pairs


class HeldOut:
    """With folds, each text is scored in the configurations that were chosen without it."""

    def __init__(self, plan: SearchPlan, pool: Pool, choices: Sequence[Picks]) -> None:
        self._plan, self._pool, self._winner = plan, pool, choices[0].winner
        self._final = _entrants(plan, choices[0])
        folds = tested_folds(plan, choices)
        self._planned = [place for _, texts in folds for place in texts]
        numbers = [number for number, (_, texts) in enumerate(folds) if pool.usable(texts)]
        folds = [(folds[number][0], pool.usable(folds[number][1])) for number in numbers]
        if not folds:
            raise pool.too_many_refused()
        self._places = [place for _, texts in folds for place in texts]
        self._groups, self._crossed = plan.split.groups[self._places], plan.searches > 1
        self.group_count = len(set(self._groups.tolist()))
        counts = [
            pool.score_with(c.type_mapping, list(_entrants(plan, c).values()), texts)
            for c, texts in folds
        ]
        self.folds = [
            Fold(texts, plan.space.settings(c.recommended), number, c.tuning, c.type_mapping)
            for number, (c, texts) in zip(numbers, folds, strict=True)
        ]
        pooled = np.concatenate(counts, axis=1)
        if self._final["recommended"] == self._final["default"]:
            # Whatever the folds chose, the default is no better and no worse than itself.
            pooled[1] = pooled[0]
        default, recommended = pooled[:2, :, :KNOWN_MISTAKES].tolist()
        self.counts = {"default": default, "recommended": recommended}
        self.silent = not pooled[..., ANNOTATIONS].any()
        tallies = tally(pooled, plan.options.beta)
        self._micro = dict(zip(self._final, map(micro, pooled), strict=True))
        self._tallies = dict(zip(self._final, tallies, strict=True))
        self._judge = judge = replace(choices[0].judge)
        judge.meet(tallies.mean(axis=1))
        self._columns = {
            name: _per_text(pooled[i], plan.options.beta) | {"overall": judge.per_text(tallies[i])}
            for i, name in enumerate(self._final)
        }

    def outcome(self, name: str) -> Outcome:
        values = self._columns[name]
        means = {key: float(values[key].mean()) for key in values if key != "overall"}
        curves = {
            key: np.sort(values[key]).round(4).tolist() for key in ("recall", "precision", "f1")
        }
        measures = Measures(**means, micro=self._micro[name])
        return Outcome(self._plan.space.settings(self._final[name]), measures, curves)

    def summary(self) -> dict[str, Standing]:
        columns = {name: column for name, column in self._columns.items() if name != "recommended"}
        if target := target_of(self._plan.options.goal or MACRO):
            columns = {name: one | self._towards(target, name) for name, one in columns.items()}
        rows = summarise(columns, self._groups, self._crossed)
        overall = following_verdict(rows["overall"], self._winner, self.gain().verdict)
        return rows | {"overall": overall}

    def gain(self) -> Gain:
        options = self._plan.options
        both = ("default", "recommended")
        default, recommended = (self._columns[name]["overall"] for name in both)
        measure = measure_name(options) if self._plan.judge == "direct" else "fitness"
        if target := target_of(options.goal or MACRO):
            measure = self._raised(target)
            default, recommended = (per_text_share(self._tallies[name], measure) for name in both)
        differences = (recommended - default).round(12)
        widest = 1.0 if self._plan.judge == "direct" else 4.0
        unknown = (-widest, widest) if differences.any() else (0.0, 0.0)
        low, high = self._interval(differences, self._groups) or unknown
        verdict: Verdict = "better" if low > 0 else "worse" if high < 0 else "no clear difference"
        return Gain(
            measure=measure,
            default=float(default.mean()),
            recommended=float(recommended.mean()),
            low=max(low, -widest),
            high=min(high, widest),
            verdict=verdict,
        )

    def current(self) -> Current | None:
        saved, rival = self._plan.problem.current, self._plan.rival
        if not saved:
            return None
        bought = {self._planned[i] for i in rival.tested_among(self._planned)} if rival else set()
        rows = [row for row, place in enumerate(self._places) if place in bought]
        if not rival or not rows:
            return Current(saved.parameters, saved.proven)
        places = [self._places[row] for row in rows]
        counts = self._pool.score_with(saved.type_mapping, [rival.config], places)[0]
        own = self._judge.per_text(tally(counts, self._plan.options.beta))
        leads = {}
        for name in ("recommended", "default"):
            other = self._judge.per_text(self._tallies[name][rows])
            if bounds := self._interval((other - own).round(12), self._groups[rows]):
                leads[name] = Lead(float(own.mean()), float(other.mean()), *bounds)
        return Current(saved.parameters, saved.proven, len(rows), **leads)

    def _towards(self, target: Target, name: str) -> dict[str, Floats]:
        """A target is about micro scores, and settings that miss it rank below any that meet it."""
        shares = {one: per_text_share(self._tallies[name], one) for one in ("precision", "recall")}
        missed = not target.met_by(self._micro[name])
        return shares | {"overall": self._columns[name]["overall"] - missed}

    def _raised(self, target: Target) -> str:
        """A target trades one measure for the other."""
        before, after = (
            getattr(self._micro[n], target.measure) for n in ("default", "recommended")
        )
        return target.measure if after >= before else target.other

    def _interval(self, differences: Floats, groups: Ints) -> tuple[float, float] | None:
        random = np.random.default_rng(self._plan.options.seed)
        return interval(differences, groups, random, self._crossed)


def _entrants(plan: SearchPlan, choice: Picks) -> dict[str, Config]:
    return {"default": plan.space.default, "recommended": choice.recommended, **choice.bests}


def requests_tested(plan: SearchPlan, choice: Picks) -> list[Genes]:
    return list(dict.fromkeys(config.request for config in _entrants(plan, choice).values()))


def tested_folds(plan: SearchPlan, choices: Sequence[Picks]) -> list[tuple[Picks, list[int]]]:
    if plan.split.crossed or plan.full_test:
        return list(zip(choices[plan.split.crossed :], plan.held_out, strict=True))
    requests = set(requests_tested(plan, choices[0]))
    if plan.rival:
        requests.add(plan.rival.config.request)
    return [
        (choices[0], plan.held_out[0][: plan.held_out_calls // plan.space.calls_for(len(requests))])
    ]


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
