"""Whether a text is on the same topics as the tuning texts that have a value.

Topics are the main directions among the tuning texts' terms (latent semantic analysis). Two texts
can share them without sharing a word, which helps most with values that few texts have.
"""

from functools import cached_property

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from annotators.local.learner.arrays import Array, Numbers, slices
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.hashes import Index
from annotators.local.learner.labels import Labels
from annotators.local.learner.sources.ridge import Ridge
from annotators.local.learner.tally import Tally
from annotators.local.learner.vectors import incidence

_MOST_TOPICS, _TEXTS_A_TOPIC = 160, 8
_AT_ONCE = 20_000


class Topics(Struct, dict=True):
    # (tuning texts, topics), and each topic's strength.
    axes: Array
    strengths: Array
    values: Index
    # (values, tuning texts), for each way in which a text can have a value.
    holders: dict[str, csr_array]
    # How often a text with this label also names it. Broad topics are seldom named.
    naming: Tally

    @classmethod
    def of(cls, ridge: Ridge, labels: Labels, named: Candidates) -> "Topics":
        """`named` has the places at which the tuning texts have a label's or a concept's name."""
        texts, wanted = len(ridge), labels.wanted
        is_named = Index.of(labels.keys(named)).has(labels.keys(wanted))
        had = {"labelled": wanted[wanted.text < texts], "named": named[named.text < texts]}
        values = Index.of(np.concatenate([one.value for one in had.values()]))
        holders = {
            name: incidence(values.find(one.value), one.text, (len(values), texts))
            for name, one in had.items()
        }
        strengths, axes = ridge.main_directions(min(_MOST_TOPICS, texts // _TEXTS_A_TOPIC + 1))
        naming = Tally.of(wanted.value, is_named, wanted.text)
        # The strongest direction is only what all texts have in common.
        return cls(axes[:, :-1], strengths[:-1], values, holders, naming)

    def describe(self, similarity: Array, found: Candidates) -> Numbers:
        """`similarity` compares the candidates' texts with the tuning texts."""
        own = _directions(similarity @ (self.axes / np.sqrt(self.strengths)))
        value = self.values.find(found.value)
        known = np.flatnonzero(value >= 0)
        numbers = {name: np.zeros(len(found), np.float32) for name in self._centres}
        for piece in slices(np.ones(len(known), np.int64), _AT_ONCE):
            rows = known[piece]
            texts = own[found.text[rows]]
            for name, centres in self._centres.items():
                numbers[name][rows] = np.einsum("ij,ij->i", texts, centres[value[rows]])
        return numbers | self.naming.numbers(found.value, "topics.naming")

    @cached_property
    def _centres(self) -> dict[str, Array]:
        texts = _directions(self.axes * np.sqrt(self.strengths))
        return {f"topics.{name}": _directions(one @ texts) for name, one in self.holders.items()}


def _directions(rows: Array) -> Array:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))
