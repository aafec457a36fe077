"""Spans that look like labels, by their words and the words around them."""

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from annotators.local.learner.arrays import (
    Array,
    Numbers,
    changes,
    distinct,
    highest,
    ranges,
    ranks,
    running,
)
from annotators.local.learner.batch import Batch
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.hashes import Index
from annotators.local.learner.labels import Labels
from annotators.local.learner.matching import LONGEST, joined
from annotators.local.learner.sources.clues import clues
from annotators.local.learner.values import BLANK

# The tagger gives each word these three independent probabilities.
_INSIDE, _BEGINS, _ENDS = range(3)
_STEPS, _PIECES, _RATE, _SHRINK = 64, 16, 0.3, 1.5
_LEAST = 0.01
_MOST_TYPES = 64


class Tagger(Struct):
    clues: Index
    # (clues, 3 + types)
    weights: Array
    types: Array

    @classmethod
    def of(cls, batch: Batch, labels: Labels) -> "Tagger":
        rows = labels.rows[(labels.rows.first >= 0) & labels.required]
        row, place = ranges(rows.first, rows.last + 1)
        targets = np.zeros((len(batch.tokens), 3), np.float32)
        targets[place, _INSIDE] = targets[rows.first, _BEGINS] = targets[rows.last, _ENDS] = 1
        keys = clues(batch)
        inside = targets[:, _INSIDE] > 0
        index = Index.of(np.concatenate([_telling(one, labels.labelled, inside) for one in keys]))
        columns = _columns(index, keys)
        weights = _fitted(columns[labels.labelled], targets[labels.labelled], len(index))
        types = np.zeros(0, np.uint64)
        if batch.task.value == "type":
            values, times = np.unique(rows.value[rows.value != BLANK], return_counts=True)
            types = values[np.argsort(-times, kind="stable")[:_MOST_TYPES]]
            of_type = (rows.value[row, None] == types).astype(np.float32)
            weights = np.hstack([weights, _fitted(columns[place], of_type, len(index))])
        return cls(index, weights, types)

    def tag(self, batch: Batch) -> "Tags":
        columns = _columns(self.clues, clues(batch))
        return Tags(batch, _matrix(columns, len(self.clues)) @ self.weights, self.types)


class Tags:
    def __init__(self, batch: Batch, logits: Array, types: Array) -> None:
        self._tokens, self._types = batch.tokens, types
        self._logs = -np.logaddexp(0, -logits[:, :3])
        self._type_sums = np.vstack(
            [np.zeros((1, len(types))), np.cumsum(logits[:, 3:], 0, np.float64)]
        )

    def spans(self) -> tuple[Array, Array]:
        tokens = self._tokens
        inside, begins, _ = np.exp(self._logs).T
        first = np.flatnonzero((begins > _LEAST) & (inside > _LEAST))
        goes_on = tokens.beside(inside > _LEAST, 1)
        pieces: list[tuple[Array, ...]] = []
        for extra in range(LONGEST):
            pieces.append((first, first + extra))
            first = first[goes_on[first + extra]]
        first, last = joined(pieces)
        likely = self._score(first, last)
        keep = (likely > 3 * _LEAST) & (ranks(first, likely) < 4)
        return first[keep], last[keep]

    def typed(self, first: Array, last: Array) -> Candidates:
        """Each span with its two likeliest types."""
        best = np.argsort(-self._type_shares(first, last), axis=1, kind="stable")[:, :2]
        span = np.repeat(np.arange(len(first)), best.shape[1])
        return Candidates.at(self._tokens, first[span], last[span], self._types[best.ravel()], {})

    def describe(self, found: Candidates) -> Numbers:
        tokens, first, last = self._tokens, found.first, found.last
        inside, begins, ends = np.exp(self._logs / 2).T
        row, place = ranges(first, last + 1)
        size, score = len(found), self._score(first, last)
        stems = Index.of(tokens.stem_in_text)
        stem = stems.find(tokens.stem_in_text)
        elsewhere = np.bincount(stem, inside)[stem] / tokens.repeats
        numbers = {
            "tagger.score": score,
            "tagger.log score": np.maximum(np.log(score + 1e-9) + 9, 0),
            "tagger.begins": begins[first],
            "tagger.ends": ends[last],
            "tagger.least inside": 1 - highest(row, 1 - inside[place], size),
            "tagger.most inside": highest(row, inside[place], size),
            "tagger.inside elsewhere": np.bincount(row, elsewhere[place], size)
            / (last - first + 1),
            "tagger.inside before": tokens.beside(inside, -1)[first],
            "tagger.inside after": tokens.beside(inside, 1)[last],
            "tagger.begins within": highest(row, begins[place] * (place > first[row]), size),
            "tagger.ends within": highest(row, ends[place] * (place < last[row]), size),
        }
        if len(self._types):
            own = found.value[:, None] == self._types
            numbers["tagger.type"] = (self._type_shares(first, last) * own).sum(axis=1)
        return numbers

    def _score(self, first: Array, last: Array) -> Array:
        sums = running(self._logs[:, _INSIDE])
        inside = (sums[last + 1] - sums[first]) / (last - first + 1)
        return np.asarray(
            np.exp((self._logs[first, _BEGINS] + self._logs[last, _ENDS] + inside) / 3)
        )

    def _type_shares(self, first: Array, last: Array) -> Array:
        means = (self._type_sums[last + 1] - self._type_sums[first]) / (last - first + 1)[:, None]
        odds = np.exp(np.clip(means, -30, 30))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _telling(clue: Array, labelled: Array, inside: Array) -> Array:
    """The hashes that are worth a weight: those that occur at least twice, or in a label."""
    ordered = np.sort(clue[labelled])
    return distinct(np.concatenate([ordered[~changes(ordered)], clue[inside]]))


def _columns(index: Index, keys: list[Array]) -> Array:
    """For each place and clue, the position of its hash in the index, or -1."""
    return np.stack([index.find(one) for one in keys], axis=1)


def _matrix(columns: Array, width: int) -> csr_array:
    known = columns >= 0
    starts = running(known.sum(axis=1)).astype(np.int32)
    parts = np.ones(starts[-1], np.float32), columns[known].astype(np.int32), starts
    return csr_array(parts, (len(columns), width))


def _fitted(columns: Array, targets: Array, width: int) -> Array:
    """Logistic regression for each target, by AdaGrad."""
    pieces = [(_matrix(columns[n::_PIECES], width), targets[n::_PIECES]) for n in range(_PIECES)]
    weights = np.zeros((width, targets.shape[1]), np.float32)
    squares = np.full_like(weights, 0.3)
    for step in range(_STEPS):
        matrix, wanted = pieces[step % _PIECES]
        errors = 0.5 + 0.5 * np.tanh(0.5 * (matrix @ weights)) - wanted
        slopes = matrix.T @ errors + (_SHRINK / _PIECES) * weights
        squares += slopes**2
        weights -= _RATE * slopes / np.sqrt(squares)
    return weights
