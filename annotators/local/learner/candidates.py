"""Possible annotations, one in each row, with the numbers that describe them."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotators.local.learner.arrays import Array, Numbers, changes, highest
from annotators.local.learner.tokens import Tokens

# The place of a candidate that stands for a whole text.
NOWHERE = -1


class Candidates(Struct):
    text: Array
    first: Array
    last: Array
    # The hash of its entity, type or phrase: whichever has to be right.
    value: Array
    numbers: Numbers = {}

    @classmethod
    def at(
        cls, tokens: Tokens, first: Array, last: Array, value: Array, numbers: Numbers
    ) -> "Candidates":
        return cls(tokens.text[first], first, last, value, numbers)

    @classmethod
    def anywhere(cls, text: Array, value: Array, numbers: Numbers) -> "Candidates":
        nowhere = np.full(len(text), NOWHERE)
        return cls(text, nowhere, nowhere, value, numbers)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, rows: Array) -> "Candidates":
        numbers = {name: column[rows] for name, column in self.numbers.items()}
        return Candidates(
            self.text[rows], self.first[rows], self.last[rows], self.value[rows], numbers
        )

    def with_numbers(self, numbers: Numbers) -> "Candidates":
        return Candidates(self.text, self.first, self.last, self.value, numbers)

    def moved(self, texts: int, places: int) -> "Candidates":
        """Renumbered for a larger batch, in which `texts` texts and `places` places come first."""
        shift = np.where(self.first == NOWHERE, 0, places)
        return Candidates(
            self.text + texts, self.first + shift, self.last + shift, self.value, self.numbers
        )

    def of_texts(self, texts: Array, before: Tokens, after: Tokens) -> tuple["Candidates", Array]:
        """The candidates in these texts, and their old rows. `after` is `before.take(texts)`."""
        renumbered = np.full(len(before.texts), -1, np.int32)
        renumbered[texts] = np.arange(len(texts))
        rows = np.flatnonzero(renumbered[self.text] >= 0)
        own = self[rows]
        text = renumbered[own.text]
        shift = np.where(own.first == NOWHERE, 0, after.bounds[text] - before.bounds[own.text])
        return Candidates(text, own.first + shift, own.last + shift, own.value, own.numbers), rows


def stacked(parts: Sequence[Candidates]) -> Candidates:
    """Joins the rows of all parts, and drops their numbers."""
    return Candidates(
        np.concatenate([np.zeros(0, np.int32), *(part.text for part in parts)]),
        np.concatenate([np.zeros(0, np.int64), *(part.first for part in parts)]),
        np.concatenate([np.zeros(0, np.int64), *(part.last for part in parts)]),
        np.concatenate([np.zeros(0, np.uint64), *(part.value for part in parts)]),
    )


def chained(parts: Sequence[Candidates]) -> Candidates:
    """Joins the rows and keeps their numbers, which must have the same names in all parts."""
    numbers = {
        name: np.concatenate([one.numbers[name] for one in parts]) for name in parts[0].numbers
    }
    return stacked(parts).with_numbers(numbers)


def merged(parts: Sequence[Candidates], by_place: bool) -> Candidates:
    """Merges rows with the same value and span, or without `by_place` the same value and text.

    A merged row has the maximum of each number, and the first span. Rows are sorted by text.
    """
    rows = stacked(parts)
    span = (rows.first << 24 | (rows.last - rows.first)).view(np.uint64)
    if by_place:
        order = np.lexsort((rows.value, span))
        new = changes(span[order], rows.value[order])
    else:
        key = rows.text.astype(np.uint64) << 40 | rows.value >> 24
        order = np.lexsort((span, key))
        new = changes(key[order])
    target = np.empty(len(rows), np.int64)
    target[order] = np.cumsum(new) - 1
    found = rows[order[new]]
    start = 0
    for part in parts:
        own = target[start : start + len(part)]
        for name, column in part.numbers.items():
            best = highest(own, column, len(found))
            found.numbers[name] = np.maximum(best, found.numbers.get(name, 0))
        start += len(part)
    return found
