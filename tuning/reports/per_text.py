"""A tuning's scores on each held-out text, for users' own statistics."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotators.core.parameters import Settings
from tuning.gold.document import Document
from tuning.scoring.counts import ANNOTATIONS, GOLD, MATCHED
from tuning.scoring.measures import f_score, precision, recall
from tuning.search.result import Result


class Scored(Struct, frozen=True):
    annotations: int
    matched: int
    precision: float
    recall: float
    f1: float


class TextScores(Struct, frozen=True):
    # The text's place in the gold standard, from 0, and its id there.
    place: int
    id: str | None
    labels: int
    default: Scored
    recommended: Scored
    # What `recommended` was scored with: the settings that were chosen without this text.
    parameters: Settings


def text_scores(result: Result, documents: Sequence[Document]) -> list[TextScores]:
    """In the order of the gold standard."""
    default = result.default.parameters
    kept = result.recommended.parameters == default
    texts = [
        (place, default if kept else fold.recommended)
        for fold in result.folds
        for place in fold.texts
    ]
    labels = [row[GOLD] for row in result.counts["default"]]
    scores = [_scored(result.counts[name]) for name in ("default", "recommended")]
    rows = [
        TextScores(place, documents[place].id, gold, before, after, settings)
        for (place, settings), gold, before, after in zip(texts, labels, *scores, strict=True)
    ]
    return sorted(rows, key=lambda row: row.place)


def _scored(rows: list[list[int]]) -> list[Scored]:
    counts = np.array(rows, dtype=np.int32)
    columns = [counts[:, ANNOTATIONS], counts[:, MATCHED]]
    shares = [precision(counts), recall(counts), f_score(counts)]
    values = [column.tolist() for column in columns] + [share.tolist() for share in shares]
    return [Scored(*row) for row in zip(*values, strict=True)]
