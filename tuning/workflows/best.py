"""One answer over several annotators: chosen on the tuning texts, and tested on the others."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tuning.scoring.measures import Scores, macro, micro
from tuning.search.goal import MACRO
from tuning.search.result import OnTuningTexts, Result
from tuning.search.screened import FINAL


@dataclass(frozen=True)
class Answer:
    # The best on the tuning texts comes first, and is the answer.
    ranking: list[str]
    # What the test gave: each fold's texts are answered by the annotator chosen without them.
    held_out_texts: int
    macro: Scores
    micro: Scores
    # The goal's F-score there; for a target, the micro one.
    score: float
    # Whether a fold chose another annotator than the answer.
    folds_differ: bool
    # For each annotator that fails on some texts, their share.
    failure_rates: dict[str, float]

    @property
    def winner(self) -> str:
        return self.ranking[0]


def choose(results: Mapping[str, Result], beta: float) -> Answer | None:
    """From results with one gold standard, match mode, goal and seed. Of equals, the first wins.

    None where they cannot be ranked: without correct labels, or in an earlier version's results.
    """
    if not results or not all(map(can_be_ranked, results.values())):
        return None
    ranking = _ranked(results, {key: one.tuning for key, one in results.items()}, FINAL, beta)
    folds = {key: {fold.number: fold for fold in one.folds} for key, one in results.items()}
    # An annotator that was stopped early is tested on few texts, and so may lack a fold.
    in_full = [set(folds[key]) for key, one in results.items() if not one.stopped_early]
    counts, chosen = [], set()
    for number in sorted(set.intersection(*in_full or [set(folds[ranking[0]])])):
        tuning = {key: own[number].tuning for key, own in folds.items() if number in own}
        winner = _ranked(results, tuning, number, beta)[0]
        counts += _counts(results[winner], number)
        chosen.add(winner)
    if not counts:
        return None
    tested = np.array(counts, dtype=np.int32)
    average = macro if results[ranking[0]].goal == MACRO else micro
    score = average(tested, beta).f1
    failing = {key: results[key].failure_rate for key in ranking if results[key].failure_rate}
    differ = chosen != {ranking[0]}
    return Answer(ranking, len(tested), macro(tested), micro(tested), score, differ, failing)


def can_be_ranked(result: Result) -> bool:
    return result.tuning is not None and result.gain.measure != "fitness"


def _merit(result: Result, tuning: OnTuningTexts | None, beta: float) -> tuple[float, ...]:
    """The higher, the better. Safely meeting a target counts before all else.

    Scores leave out the texts that failed. Here their labels count as missed, or an annotator
    could win by failing on the hard texts.
    """
    if not tuning:
        return (-1,)
    answered, micro = 1 - result.failure_rate, tuning.micro
    found = Scores(micro.precision, micro.recall * answered, micro.f1)
    if target := result.target:
        safe = tuning.safe and target.met_by(found)
        return safe, getattr(found, target.other if safe else target.measure)
    score = tuning.score * answered
    if result.goal != MACRO and score:
        weighted = beta**2 * micro.precision
        score *= (weighted + micro.recall) / (weighted + found.recall)
    return (round(score, 9),)


def _ranked(
    results: Mapping[str, Result],
    tuning: Mapping[str, OnTuningTexts | None],
    fold: int,
    beta: float,
) -> list[str]:
    def standing(key: str) -> tuple[float, ...]:
        result = results[key]
        behind = bool(result.screened and fold in result.screened.behind_in)
        return not behind, *_merit(result, tuning[key], beta)

    return sorted(tuning, key=standing, reverse=True)


def _counts(result: Result, number: int) -> list[list[int]]:
    """Those of one fold, with the settings that the result advises."""
    default = result.decision.parameters == result.default.parameters
    kept_default = default and result.recommended.parameters != result.default.parameters
    numbers = [fold.number for fold in result.folds for _ in fold.texts]
    counts = result.counts["default" if kept_default else "recommended"]
    return [row for row, own in zip(counts, numbers, strict=True) if own == number]
