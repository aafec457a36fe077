"""Texts and names as weighted terms, and the search for the most similar ones."""

from typing import Literal

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array, vstack

from annotators.local.learner.arrays import Array, descending, ranks, running, slices, total
from annotators.local.learner.hashes import Index
from annotators.local.learner.tokens import Tokens

Unit = Literal["stems", "grams"]
# How many products a search keeps in memory at once.
_AT_ONCE = 1 << 21


class Terms(Struct):
    """How often each span has each term."""

    counts: csr_array
    keys: Array

    @classmethod
    def of(
        cls, tokens: Tokens, first: Array, last: Array, unit: Unit, weights: Array | None = None
    ) -> "Terms":
        parts, keys = tokens.words.as_stems if unit == "stems" else tokens.words.as_grams
        # Converting twice sorts the columns, and is quicker than sorting them.
        return cls((tokens.counts(first, last, weights) @ parts).tocsc().tocsr(), keys)


class Space(Struct):
    """The known terms, and how rare each is."""

    index: Index
    # One more than there are terms: the last is the rarity of an unknown term.
    rarity: Array

    @classmethod
    def of(cls, terms: Terms) -> "Space":
        spans = np.bincount(terms.counts.indices, minlength=len(terms.keys))
        rarity = np.log((terms.counts.shape[0] + 2) / (np.append(spans[spans > 0], 0) + 1))
        return cls(Index(terms.keys[spans > 0]), rarity.astype(np.float32))

    def vectors(self, terms: Terms) -> csr_array:
        """Tf-idf vectors. They are scaled to length 1 before the unknown terms are dropped."""
        counts = terms.counts
        column = self.index.find(terms.keys)[counts.indices]
        weights = (1 + np.log(counts.data)) * self.rarity[column]
        row = rows_of(counts)
        weights /= np.sqrt(total(row, weights**2, counts.shape[0]))[row]
        known = column >= 0
        starts = running(known)[counts.indptr].astype(np.int32)
        parts = weights[known], column[known].astype(np.int32), starts
        return csr_array(parts, (counts.shape[0], len(self.index)))


def rows_of(matrix: csr_array) -> Array:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_data(matrix: csr_array, data: Array) -> csr_array:
    return csr_array(
        (data.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape
    )


def kept(matrix: csr_array, keep: Array) -> csr_array:
    places = np.flatnonzero(keep)
    starts = np.searchsorted(places, matrix.indptr).astype(np.int32)
    return csr_array((matrix.data[places], matrix.indices[places], starts), matrix.shape)


def strongest(matrix: csr_array, most: int) -> csr_array:
    """Keeps each row's highest entries. The entries must not be negative."""
    sizes = np.diff(matrix.indptr)
    if sizes.max(initial=0) <= most:
        return matrix
    if matrix.nnz > 8 * most * len(sizes):
        matrix = kept(matrix, matrix.data >= np.repeat(_floors(matrix, most), sizes))
        sizes = np.diff(matrix.indptr)
    keys = descending(rows_of(matrix), matrix.data)
    limits = np.sort(keys)[matrix.indptr[:-1] + np.minimum(sizes, most) - 1]
    matrix = kept(matrix, keys <= np.repeat(limits, sizes))
    matrix.sort_indices()
    if np.diff(matrix.indptr).max() > most:
        return kept(matrix, ranks(rows_of(matrix), matrix.data) < most)
    return matrix


def _floors(matrix: csr_array, most: int) -> Array:
    """For each row, a value that at least `most` entries reach. Lower ones need no sorting."""
    sizes, parts = np.diff(matrix.indptr).astype(np.int64), 2 * most
    starts = matrix.indptr[:-1, None] + sizes[:, None] * np.arange(parts) // parts
    bests = np.maximum.reduceat(np.append(matrix.data, np.float32(0)), starts.ravel())
    return np.asarray(np.sort(bests.reshape(-1, parts))[:, -most] * (sizes >= parts))


def best_products(left: csr_array, right: csr_array, most: int) -> csr_array:
    """The highest entries in each row of `left @ right`."""
    work = total(rows_of(left), np.diff(right.indptr)[left.indices], left.shape[0])
    pieces = [strongest(left[piece] @ right, most) for piece in slices(work, _AT_ONCE)]
    return vstack(pieces, "csr") if pieces else csr_array((0, right.shape[1]), dtype=np.float32)


def entries(matrix: csr_array, rows: Array, columns: Array) -> Array:
    """The entry at each row and column, or 0 where the column is -1."""
    found = np.zeros(len(rows), np.float32)
    known = np.flatnonzero(columns >= 0)
    if len(known):
        matrix.sum_duplicates()
        found[known] = matrix[rows[known], columns[known]]
    return found


def incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """A matrix with 1 at each of these rows and columns, however often a pair is given."""
    places = rows.astype(np.int32), columns.astype(np.int32)
    matrix = csr_array((np.ones(len(rows), np.float32), places), shape)
    return with_data(matrix, np.ones(matrix.nnz))
