"""From annotations to four counts a text: for one answer, or for many filter settings at once.

`prepare` writes a reply's counts as a sum of terms, each a row of scores with a weight that is
added where the row passes the filters. `count_all` is then a comparison and a matrix product.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import inf, nextafter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotators.annotation import Annotation, Reply
from annotators.entities import NIL
from annotators.parameters import Parameter, Rule
from tuning.gold.document import Document
from tuning.scoring.assignment import assign
from tuning.scoring.gold import Gold
from tuning.scoring.keys import Key, Keys
from tuning.scoring.modes import Matching

ANNOTATIONS, MATCHED, GOLD, KNOWN_MISTAKES = range(4)
Counts = NDArray[np.int32]
# One score for each filter, turned so that every filter keeps what is at least its value.
Row = tuple[float, ...]

# So many comparisons at a time stay in the processor's cache.
_BATCH = 1 << 17


class Tangle:
    """Annotations whose worth depends on which others are kept, as around a family of labels.

    Filters leave few different subsets of them, and each is paired once.
    """

    def __init__(self, gold: Gold, singles: set[Key], rows: dict[Key, list[Row]]) -> None:
        self._gold, self._singles = gold, singles
        self._keys = [key for key, copies in rows.items() for _ in copies]
        self._scores = np.array([row for copies in rows.values() for row in copies])
        self._known: dict[bytes, Counts] = {}

    def count(self, limits: NDArray[np.float64]) -> Counts:
        kept = np.ascontiguousarray(_passing(self._scores.T, limits))
        subsets, which = np.unique(kept.view(f"V{len(self._keys)}")[:, 0], return_inverse=True)
        return np.array([self._count(subset) for subset in subsets.tolist()])[which]

    def _count(self, kept: bytes) -> Counts:
        if kept not in self._known:
            found = {key for key, stays in zip(self._keys, kept, strict=True) if stays}
            self._known[kept] = _count(self._gold, found, self._singles)
        return self._known[kept]


class Prepared(NamedTuple):
    signs: tuple[int, ...]
    # (filters, terms) and (terms, 4).
    scores: NDArray[np.float64]
    weights: NDArray[np.float32]
    tangle: Tangle | None


def count(document: Document, annotations: Iterable[Annotation], matching: Matching) -> Counts:
    keys = Keys(document, matching)
    gold = Gold(keys)
    return _count(gold, keys.counted(annotations), gold.required)


def prepare(
    document: Document, reply: Reply, matching: Matching, filters: Sequence[Parameter]
) -> Prepared:
    rules = [parameter.rule for parameter in filters if parameter.rule]
    keys = Keys(document, matching)
    gold = Gold(keys)
    rows = {
        key: [
            tuple([_turned(one.scores.get(rule.field), rule) for rule in rules]) for one in copies
        ]
        for key, copies in keys.counted(reply).items()
    }
    agreeing = {key: gold.correct.agreeing(key) for key in rows}
    tangled_labels, tangled = _tangled(gold, agreeing)
    singles = gold.required & tangled_labels
    always = [0, 0, len(gold.required - singles), 0]
    if gold.families and not tangled:
        always[GOLD] += _count(gold, (), singles)[GOLD]

    # Each group of rows earns its weight once if any of them is kept.
    groups: list[tuple[list[Row], tuple[int, ...]]] = [([(inf,) * len(rules)], tuple(always))]
    suitors: defaultdict[Key, list[Row]] = defaultdict(list)
    for key, labels in agreeing.items():
        if key in tangled or key[0] == NIL:
            continue
        if not labels:
            groups.append((rows[key], (1, 0, 0, 1 if gold.incorrect.agreeing(key) else 0)))
        elif labels[0] in gold.required:
            groups.append((rows[key], (1, 0, 0, 0)))
            suitors[labels[0]] += rows[key]
    groups += [(group, (0, 1, 0, 0)) for group in suitors.values()]

    terms, weights = _terms(groups)
    return Prepared(
        signs=tuple([-1 if rule.comparison == "<=" else 1 for rule in rules]),
        scores=np.array(terms).T.copy(),
        weights=np.array(weights, dtype=np.float32),
        tangle=Tangle(gold, singles, {key: rows[key] for key in tangled}) if tangled else None,
    )


def count_all(prepared: Sequence[Prepared], values: ArrayLike) -> Counts:
    """(configurations, texts, 4), for `values` of the shape (configurations, filters)."""
    limits = np.asarray(values, dtype=np.float64)
    counts = np.empty((len(limits), len(prepared), 4), dtype=np.int32)
    if not counts.size:
        return counts
    limits = limits * prepared[0].signs
    step = max(1, _BATCH * len(prepared) // (len(limits) * sum(len(p.weights) for p in prepared)))
    for first in range(0, len(prepared), step):
        batch = prepared[first : first + step]
        scores = np.concatenate([text.scores for text in batch], axis=1)
        kept = _passing(scores, limits).astype(np.float32)
        end = 0
        for place, (_, _, weights, tangle) in enumerate(batch, first):
            start, end = end, end + len(weights)
            counts[:, place] = kept[:, start:end].dot(weights)
            if tangle:
                counts[:, place] += tangle.count(limits)
    return counts


def _count(gold: Gold, found: Collection[Key], singles: set[Key]) -> Counts:
    assignment = assign(gold, found, singles)
    matched = len(assignment.found_units())
    annotations = matched + len(assignment.unmatched)
    counts = [annotations, matched, len(assignment.units), len(assignment.known_mistakes)]
    return np.array(counts, dtype=np.int32)


def _turned(score: float | None, rule: Rule) -> float:
    if score is None:
        return inf
    if rule.comparison == ">":
        return nextafter(score, -inf)
    return -score if rule.comparison == "<=" else score


def _passing(scores: NDArray[np.float64], limits: NDArray[np.float64]) -> NDArray[np.bool_]:
    """(configurations, rows), laid out so that each row's answers lie together."""
    kept = np.ones((scores.shape[1], len(limits)), dtype=bool)
    for row_scores, values in zip(scores, limits.T, strict=True):
        kept &= row_scores[:, None] >= values
    return kept.T


def _tangled(gold: Gold, agreeing: dict[Key, list[Key]]) -> tuple[set[Key], set[Key]]:
    """The labels and the annotations that cannot be counted one at a time."""
    places = {span for _, span in gold.members} if gold.positional else set()
    found = {key for key, labels in agreeing.items() if len(labels) > 1 or key[1] in places}
    labels = gold.members.union(*(agreeing[key] for key in found))
    if labels:
        found.update(key for key in agreeing if not labels.isdisjoint(agreeing[key]))
    return labels, found


def _terms(
    groups: Iterable[tuple[list[Row], tuple[int, ...]]],
) -> tuple[list[Row], list[tuple[int, ...]]]:
    terms, weights = [], []
    for rows, weight in groups:
        if len(rows) == 1:
            terms.append(rows[0])
            weights.append(weight)
            continue
        for row, times in _any_of(rows).items():
            terms.append(row)
            weights.append(tuple([times * part for part in weight]))
    return terms, weights


def _any_of(rows: list[Row]) -> dict[Row, int]:
    """Inclusion and exclusion: two rows both pass just where their lesser scores pass."""
    terms: dict[Row, int] = {}
    for row in sorted(set(rows), reverse=True):
        both = [(tuple(map(min, row, other)), -times) for other, times in terms.items()]
        for term, times in [(row, 1), *both]:
            terms[term] = terms.get(term, 0) + times
        terms = {term: times for term, times in terms.items() if times}
    return terms
