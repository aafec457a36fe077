"""From annotations to four counts a text: for one answer, or for many filter settings at once.

`prepare` writes a reply's counts as a sum of terms, each a weight that is added where some of the
reply's scores pass the filters. `count_all` is then a comparison and a matrix product.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotators.core.annotation import Annotation, Reply
from annotators.core.parameters import Parameter
from annotators.knowledge.entities import NIL
from tuning.gold.document import Document
from tuning.scoring.assignment import assign_among
from tuning.scoring.clusters import Cluster, clusters
from tuning.scoring.gold import Gold
from tuning.scoring.keys import Key, Keys
from tuning.scoring.modes import Matching
from tuning.scoring.terms import (
    Clause,
    Condition,
    Conditions,
    Row,
    conditions,
    passing,
    sign,
    turned,
)

ANNOTATIONS, MATCHED, GOLD, KNOWN_MISTAKES = range(4)
Counts = NDArray[np.int32]
Weight = Sequence[int]
Term = tuple[Condition, Weight]

# So many comparisons at a time stay in the processor's cache.
_BATCH = 1 << 17
# A cluster becomes terms by counting every subset of its annotations, so only a small one can.
_SMALL_CLUSTER = 5


class Tangle:
    """A large cluster. Each subset of its annotations that the filters leave is paired once."""

    def __init__(self, gold: Gold, cluster: Cluster, rows: Mapping[Key, Clause]) -> None:
        self._gold, self._cluster = gold, cluster
        self._kept = conditions([[rows[key]] for key in cluster.found])
        self._known: dict[bytes, Weight] = {}

    def count(self, limits: NDArray[np.float64]) -> Counts:
        kept = self._kept.holding(passing(self._kept.scores, limits), len(limits))
        packed = np.ascontiguousarray(np.packbits(kept, axis=0).T)
        return np.array([self._count(subset.tobytes()) for subset in packed], dtype=np.int32)

    def _count(self, subset: bytes) -> Weight:
        if subset not in self._known:
            kept = np.unpackbits(np.frombuffer(subset, np.uint8)).tolist()
            found = list(compress(self._cluster.found, kept))
            self._known[subset] = _count(self._gold, self._cluster._replace(found=found))
        return self._known[subset]


class Prepared(NamedTuple):
    signs: tuple[int, ...]
    conditions: Conditions
    # (conditions, 4)
    weights: NDArray[np.float32]
    tangles: Sequence[Tangle]


def count(document: Document, annotations: Iterable[Annotation], matching: Matching) -> Counts:
    keys = Keys(document, matching)
    gold = Gold(keys)
    whole = Cluster(list(keys.counted(annotations)), gold.families, list(gold.required))
    return np.array(_count(gold, whole), dtype=np.int32)


def prepare(
    document: Document, reply: Reply, matching: Matching, filters: Sequence[Parameter]
) -> Prepared:
    rules = [parameter.rule for parameter in filters if parameter.rule]
    keys = Keys(document, matching)
    gold = Gold(keys)
    rows = {
        key: [tuple([turned(one.scores.get(rule.field), rule) for rule in rules]) for one in copies]
        for key, copies in keys.counted(reply).items()
    }
    loose = {key: gold.correct.agreeing(key) for key in rows}
    always, terms, tangles = [0, 0, len(gold.required), 0], [], []
    for cluster in list(clusters(gold, loose)):
        always[GOLD] -= len(cluster.singles)
        for key in cluster.found:
            del loose[key]
        if len(cluster.found) > _SMALL_CLUSTER:
            tangles.append(Tangle(gold, cluster, rows))
        else:
            (_, of_none), *of_some = _cluster_terms(gold, cluster, rows)
            always[GOLD] += of_none[GOLD]
            terms += [term for term in of_some if any(term[1])]
    terms += [([[(inf,) * len(rules)]], always), *_loose_terms(gold, loose, rows)]
    return Prepared(
        signs=tuple(map(sign, rules)),
        conditions=conditions([condition for condition, _ in terms]),
        weights=np.array([weight for _, weight in terms], dtype=np.float32),
        tangles=tuple(tangles),
    )


def count_all(prepared: Sequence[Prepared], values: ArrayLike) -> Counts:
    """(configurations, texts, 4), for `values` of the shape (configurations, filters)."""
    limits = np.asarray(values, dtype=np.float64)
    counts = np.empty((len(limits), len(prepared), 4), dtype=np.int32)
    if not counts.size:
        return counts
    limits = limits * prepared[0].signs
    scores = [text.conditions.scores for text in prepared]
    step = max(1, _BATCH * len(prepared) // (len(limits) * sum(one.shape[1] for one in scores)))
    for first in range(0, len(prepared), step):
        passes = passing(np.concatenate(scores[first : first + step], axis=1), limits)
        end = 0
        for place, (_, held, weights, tangles) in enumerate(prepared[first : first + step], first):
            start, end = end, end + held.scores.shape[1]
            counts[:, place] = held.holding(passes[start:end], len(limits)).T.dot(weights)
            for tangle in tangles:
                counts[:, place] += tangle.count(limits)
    return counts


def _count(gold: Gold, cluster: Cluster) -> Weight:
    assignment = assign_among(gold, cluster.found, cluster.singles, cluster.families)
    matched = len(assignment.found_units())
    annotations = matched + len(assignment.unmatched)
    return annotations, matched, len(assignment.units), len(assignment.known_mistakes)


def _loose_terms(
    gold: Gold, agreeing: Mapping[Key, list[Key]], rows: Mapping[Key, Clause]
) -> Iterator[Term]:
    """For annotations that agree with one label at most."""
    suitors: defaultdict[Key, list[Row]] = defaultdict(list)
    for key, labels in agreeing.items():
        if key[0] == NIL:
            continue
        if not labels:
            yield [rows[key]], (1, 0, 0, 1 if gold.incorrect.agreeing(key) else 0)
        elif labels[0] in gold.required:
            yield [rows[key]], (1, 0, 0, 0)
            suitors[labels[0]] += rows[key]
    for clause in suitors.values():
        yield [clause], (0, 1, 0, 0)


def _cluster_terms(gold: Gold, cluster: Cluster, rows: Mapping[Key, Clause]) -> Iterator[Term]:
    """For each subset, the empty one first: what it adds beyond what its own subsets add."""
    subsets: list[list[Key]] = [[]]
    for key in cluster.found:
        subsets += [[*subset, key] for subset in subsets]
    weights = [_count(gold, cluster._replace(found=subset)) for subset in subsets]
    for bit in (1 << place for place in range(len(cluster.found))):
        for number in range(len(subsets)):
            if number & bit:
                pairs = zip(weights[number], weights[number ^ bit], strict=True)
                weights[number] = [whole - part for whole, part in pairs]
    for subset, weight in zip(subsets, weights, strict=True):
        yield [rows[key] for key in subset], weight
