"""Ridge regression from a text's terms to its labels, which need not occur in the text."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array, hstack

from annotators.local.learner.arrays import Array
from annotators.local.learner.batch import Batch
from annotators.local.learner.vectors import Space, Unit, kept, strongest

# The work grows with the cube of this. Further texts are used only by `Neighbours`.
_MOST_TEXTS, _MOST_WORDS = 3_000, 2_000_000
_TERMS_A_TEXT = 1_500
_PENALTY = 0.7
_SHARES: dict[Unit, float] = {"stems": 0.4, "grams": 0.6}


class Ridge(Struct, dict=True):
    spaces: dict[Unit, Space]
    # (texts, terms)
    vectors: csr_array

    @classmethod
    def of(cls, batch: Batch) -> "Ridge":
        batch = batch.head(_MOST_TEXTS, _MOST_WORDS)
        spaces = {unit: Space.of(batch.terms(unit)) for unit in _SHARES}
        return cls(spaces, _vectors(batch, spaces))

    def without(self, left_out: Array) -> "Ridge":
        """A copy without these texts, which reuses the similarities of the others."""
        rows = np.flatnonzero(~left_out[: self.vectors.shape[0]])
        part = Ridge(self.spaces, self.vectors[rows])
        part._factor = _factored(self._similarity[rows][:, rows])
        return part

    def shares(self, batch: Batch) -> Array:
        """(texts, tuning texts): how much of each tuning text's labels a text should get."""
        vectors = _vectors(batch, self.spaces)
        common, dense, rest = self._split
        similarity = vectors[:, common].toarray() @ dense.T + (vectors @ rest).toarray()
        return np.asarray(cho_solve(self._factor, similarity.T, True, check_finite=False).T)

    @cached_property
    def _split(self) -> tuple[Array, Array, csr_array]:
        """Common terms are multiplied faster in a dense matrix, and the rest in a sparse one."""
        texts, terms = self.vectors.shape
        is_common = np.bincount(self.vectors.indices, minlength=terms) > max(50, texts // 20)
        common = np.flatnonzero(is_common)
        rest = kept(self.vectors, ~is_common[self.vectors.indices]).T.tocsr()
        return common, self.vectors[:, common].toarray(), rest

    @cached_property
    def _similarity(self) -> Array:
        _, dense, rest = self._split
        return np.asarray(dense @ dense.T + (self.vectors @ rest).toarray())

    @cached_property
    def _factor(self) -> tuple[Array, bool]:
        similarity = self._similarity
        # The factorisation overwrites this array, so it must not stay cached.
        del self._similarity
        return _factored(similarity)


def _factored(similarity: Array) -> tuple[Array, bool]:
    similarity[np.diag_indices_from(similarity)] += _PENALTY
    factor, lower = cho_factor(similarity.T, lower=True, overwrite_a=True, check_finite=False)
    return factor, lower


def _vectors(batch: Batch, spaces: dict[Unit, Space]) -> csr_array:
    parts = [
        strongest(space.vectors(batch.terms(unit)), _TERMS_A_TEXT) * _SHARES[unit] ** 0.5
        for unit, space in spaces.items()
    ]
    return hstack(parts, "csr")
