"""Decides whether a combination is worth having, and says what each annotator adds to it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotators.local.learner.answers import chosen
from annotators.local.learner.folds import Fold, Verdict, combined, single
from annotators.local.learner.lesson import Progress


class Contribution(Struct, frozen=True):
    """Micro F1 of out-of-fold replies, each at its best threshold."""

    alone: float
    # The learner's score without this annotator, and its score with all annotators.
    without: float
    together: float

    @property
    def adds(self) -> float:
        return self.together - self.without


def best_verdict(
    folds: Sequence[Fold],
    sources: Sequence[str],
    nested: bool,
    seed: int,
    on_progress: Progress = lambda _: None,
) -> Verdict:
    """The best single annotator, unless the combination does better."""
    together = combined(folds, seed, on_progress)
    singles = [single(folds, source, seed) for source in sources]
    scores = [f1(folds, one, nested) for one in singles]
    if any(scores) and max(scores) >= f1(folds, together, nested):
        return singles[int(np.argmax(scores))]
    return together


def f1(folds: Sequence[Fold], verdict: Verdict, nested: bool) -> float:
    """Micro F1 at the best threshold."""
    chances, rights = [], []
    for (proposal, labels), (found, chance) in zip(folds, verdict.judged, strict=True):
        rows = chosen(proposal.batch, found, chance, nested)
        rows = rows[labels.counted(found)[rows]]
        chances.append(chance[rows])
        rights.append(labels.right(found)[rows])
    _, level = np.unique(-np.concatenate(chances), return_inverse=True)
    matched = np.cumsum(np.bincount(level, np.concatenate(rights)))
    given = np.cumsum(np.bincount(level))
    wanted = sum(fold.labels.count() for fold in folds)
    return float(np.max(2 * matched / (given + wanted), initial=0))
