"""The labels of similar tuning texts, which need not occur in the text."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from annotators.local.learner.arrays import Array, Numbers, highest, total
from annotators.local.learner.batch import Batch
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.hashes import Index, picked
from annotators.local.learner.labels import Labels
from annotators.local.learner.sources.ridge import Ridge
from annotators.local.learner.vectors import (
    Space,
    best_products,
    entries,
    incidence,
    rows_of,
    strongest,
    with_data,
)

_NEAREST = 30
_PROPOSED = {"similar texts": 15, "words point to it": 15, "ridge": 40}
# These limits keep the work for a text from growing with the number of tuning texts.
_TEXTS_A_TERM = 100
_VALUES_A_TERM = 20
_COMPANIONS = 50


class Votes(NamedTuple):
    # For each of several methods, a matrix of texts by values.
    scores: dict[str, csr_array]
    # What `Ridge.compared` gave, if there is a ridge.
    similarity: Array = np.zeros((0, 0), np.float32)


NO_VOTES = Votes({})


class Neighbours(Struct):
    values: Index
    # (texts, values)
    labels: csr_array
    # (values, values): of the texts with the row's value, the share that has the column's too.
    companions: csr_array
    stems: Space
    # (stems, texts)
    postings: csr_array
    # (stems, values): how much more common the value is in texts with the stem than in all texts.
    pointers: csr_array
    # It covers only the first texts.
    ridge: Ridge | None

    @classmethod
    def of(cls, batch: Batch, labels: Labels, ridge: Ridge | None) -> "Neighbours":
        values = Index.of(labels.wanted.value)
        had = incidence(
            labels.wanted.text, values.find(labels.wanted.value), (len(batch), len(values))
        )
        texts = np.bincount(had.indices, minlength=len(values))
        stems = Space.of(batch.terms("stems"))
        postings = stems.vectors(batch.terms("stems")).T.tocsr()
        both = best_products(with_data(postings, np.ones(postings.nnz)), had, _VALUES_A_TERM)
        shares = both.data / (np.diff(postings.indptr)[rows_of(both)] + 3)
        pointers = with_data(both, np.maximum(shares - texts[both.indices] / max(len(batch), 1), 0))
        together = best_products(had.T.tocsr(), had, _COMPANIONS)
        row = rows_of(together)
        companions = with_data(
            together, together.data / (texts[row] + 2) * (row != together.indices)
        )
        ridge = ridge if len(values) and ridge else None
        return cls(
            values, had, companions, stems, strongest(postings, _TEXTS_A_TERM), pointers, ridge
        )

    def votes(self, batch: Batch) -> Votes:
        vectors = self.stems.vectors(batch.terms("stems"))
        near = best_products(vectors, self.postings, _NEAREST)
        row, weights = rows_of(near), near.data**2
        strong = with_data(self.pointers, self.pointers.data**3)
        found = {
            "similar texts": with_data(near, weights / total(row, weights, len(batch))[row])
            @ self.labels,
            "close texts": with_data(near, near.data**3) @ self.labels,
            "words point to it": best_products(
                with_data(vectors, vectors.data**2), self.pointers, 200
            ),
            "a word points to it": best_products(
                with_data(vectors, np.ones(vectors.nnz)), strong, 200
            ),
        }
        if not self.ridge:
            return Votes(found)
        similarity = self.ridge.compared(batch)
        found["ridge"] = self._shared_out(self.ridge.shares(similarity))
        if ridge := self.ridge.of_openings:
            shares = ridge.shares(ridge.compared(batch.openings))
            found["ridge of the opening"] = self._shared_out(shares)
        return Votes(found, similarity)

    def _shared_out(self, shares: Array) -> csr_array:
        labels = self.labels[: shares.shape[1]]
        used = np.flatnonzero(np.bincount(labels.indices)).astype(np.int32)
        scores = shares @ labels[:, used]
        high = csr_array(np.where(scores > 0.002, scores, 0))
        shape = len(shares), len(self.values)
        return csr_array((high.data, used[high.indices], high.indptr), shape)

    def propose(self, votes: Votes) -> list[Candidates]:
        scores = votes.scores
        best = [strongest(scores[name], most) for name, most in _PROPOSED.items() if name in scores]
        return [
            Candidates.anywhere(rows_of(one), self.values.keys[one.indices], {}) for one in best
        ]

    def describe(self, votes: Votes, found: Candidates) -> Numbers:
        column = self.values.find(found.value)
        texts = picked(np.bincount(self.labels.indices, minlength=len(self.values)), column)
        numbers = {"neighbours.texts with it": np.log1p(texts), "neighbours.known": texts > 0}
        for name, matrix in votes.scores.items():
            own = entries(matrix, found.text, column)
            best = highest(rows_of(matrix), matrix.data, matrix.shape[0], 1e-9)[found.text]
            numbers[f"neighbours.{name}"] = np.sqrt(own)
            numbers[f"neighbours.{name}, beside the best"] = own / best
        return numbers
