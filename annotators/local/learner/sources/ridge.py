"""Ridge regression from a text's terms to its labels, which need not occur in the text."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from scipy.linalg import cho_solve, cholesky
from scipy.sparse import csr_array, hstack

from annotators.local.learner.arrays import Array
from annotators.local.learner.batch import Batch
from annotators.local.learner.vectors import Space, Unit, kept, strongest

# The work grows with the cube of this. Further texts are used only by `Neighbours`.
_MOST_TEXTS, _MOST_WORDS = 3_000, 2_000_000
_TERMS_A_TEXT = 1_500
_PENALTY = 0.7
# For the main directions: rounds of subspace iteration, and a floor that keeps noise small.
_ROUNDS, _WEAKEST = 3, 0.1
_SHARES: dict[Unit, float] = {"stems": 0.4, "grams": 0.6}


class Ridge(Struct, dict=True):
    spaces: dict[Unit, Space]
    # (texts, terms)
    vectors: csr_array
    # The same for the texts' openings alone, unless those are most of the texts.
    of_openings: "Ridge | None" = None

    @classmethod
    def of(cls, batch: Batch) -> "Ridge":
        batch = batch.head(_MOST_TEXTS, _MOST_WORDS)
        spaces = {unit: Space.of(batch.terms(unit)) for unit in _SHARES}
        longer = 2 * len(batch.openings.tokens) < len(batch.tokens)
        return cls(spaces, _vectors(batch, spaces), cls.of(batch.openings) if longer else None)

    def __len__(self) -> int:
        return int(self.vectors.shape[0])

    def without(self, left_out: Array) -> "Ridge":
        """A copy without these texts, which reuses the similarities of the others."""
        rows = np.flatnonzero(~left_out[: len(self)])
        of_openings = self.of_openings.without(left_out) if self.of_openings else None
        part = Ridge(self.spaces, self.vectors[rows], of_openings)
        part._factor = _factored(self._similarity[rows][:, rows])
        return part

    def compared(self, batch: Batch) -> Array:
        """(texts, tuning texts): how similar each pair is."""
        vectors = _vectors(batch, self.spaces)
        common, dense, rest = self._split
        return np.asarray(vectors[:, common].toarray() @ dense.T + (vectors @ rest).toarray())

    def shares(self, similarity: Array) -> Array:
        """For the result of `compared`: how much of each tuning text's labels a text should get."""
        return np.asarray(cho_solve((self._factor, True), similarity.T, check_finite=False).T)

    def main_directions(self, count: int) -> tuple[Array, Array]:
        """About the largest eigenvalues and their vectors, in rising order, of the similarities."""
        factor = self._factor
        axes = np.random.default_rng(0).standard_normal((len(self), count), np.float32)
        for _ in range(_ROUNDS):
            axes = np.linalg.qr(factor @ (factor.T @ axes) - _PENALTY * axes)[0]
        seen = factor.T @ axes
        strengths, turn = np.linalg.eigh(seen.T @ seen)
        return np.maximum(strengths - _PENALTY, _WEAKEST), axes @ turn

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
    def _factor(self) -> Array:
        similarity = self._similarity
        # The factorisation overwrites this array, so it must not stay cached.
        del self._similarity
        return _factored(similarity)


def _factored(similarity: Array) -> Array:
    similarity[np.diag_indices_from(similarity)] += _PENALTY
    return np.asarray(cholesky(similarity.T, lower=True, overwrite_a=True, check_finite=False))


def _vectors(batch: Batch, spaces: dict[Unit, Space]) -> csr_array:
    parts = [
        strongest(space.vectors(batch.terms(unit)), _TERMS_A_TEXT) * _SHARES[unit] ** 0.5
        for unit, space in spaces.items()
    ]
    return hstack(parts, "csr")
