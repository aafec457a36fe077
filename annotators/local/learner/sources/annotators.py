"""Other annotators' replies."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotators.core.annotation import Reply
from annotators.local.learner.arrays import Array, Numbers
from annotators.local.learner.batch import Batch
from annotators.local.learner.candidates import NOWHERE, Candidates
from annotators.local.learner.labels import located
from annotators.local.learner.values import Items

_QUANTILES = 33


def prefix(name: str) -> str:
    """The prefix of the names of an annotator's numbers."""
    return f"annotator {name!r}"


def gave_it(name: str) -> str:
    return f"{prefix(name)}.gave it"


def score_prefix(name: str) -> str:
    return f"{prefix(name)}.score "


def read(replies: Sequence[Reply], batch: Batch) -> Candidates:
    """An annotator's candidates, with their scores as it gave them."""
    tokens, task = batch.tokens, batch.task
    items = Items(replies, tokens, task)
    batch.spellings |= items.spelled()
    rows, origin = located(items, tokens, task)
    scores = [annotation.scores for reply in replies for annotation in reply]
    fields = sorted({field for one in scores for field in one})
    rows.numbers = {
        field: np.array([one.get(field, np.nan) for one in scores], np.float64)[origin]
        for field in fields
    }
    return rows[(rows.first != NOWHERE) | (not task.by_place)]


class Scales(Struct):
    """Turns each of an annotator's scores into its quantile among the tuning texts' scores."""

    quantiles: dict[str, Array]

    @classmethod
    def of(cls, found: Candidates) -> "Scales":
        finite = {field: one[np.isfinite(one)] for field, one in found.numbers.items()}
        steps = np.linspace(0, 1, _QUANTILES)
        return cls(
            {field: np.unique(np.quantile(one, steps)) for field, one in finite.items() if len(one)}
        )

    def scaled(self, found: Candidates, source: str) -> Candidates:
        numbers: Numbers = {f"{source}.gave it": np.ones(len(found))}
        for field, quantiles in self.quantiles.items():
            if field in found.numbers and len(quantiles) > 1:
                shares = np.interp(
                    found.numbers[field], quantiles, np.linspace(0, 1, len(quantiles))
                )
                numbers[f"{source}.score {field}"] = np.nan_to_num(shares, nan=0.5)
        return found.with_numbers(numbers)
