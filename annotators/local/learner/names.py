"""The names of values, taken from a vocabulary or from labels, and where they occur in texts."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from annotators.local.learner.arrays import Array, Numbers, highest, ranks, total
from annotators.local.learner.batch import Batch
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.hashes import Groups, Index, mixed
from annotators.local.learner.matching import joined, runs
from annotators.local.learner.tokens import Tokens, within
from annotators.local.learner.vectors import (
    Space,
    Terms,
    Unit,
    best_products,
    entries,
    rows_of,
    strongest,
    with_data,
)

# These limits keep the work for a text from growing with the number of names.
_MOST_MEANINGS = 8
_NAMES_A_TERM = 150
_NAMES_A_VALUE = 12


class Spelled(Struct, dict=True):
    """The names as vectors of stems, or of runs of letters."""

    space: Space
    vectors: csr_array

    @classmethod
    def of(cls, tokens: Tokens, unit: Unit) -> "Spelled":
        terms = Terms.of(tokens, *tokens.whole(), unit)
        space = Space.of(terms)
        return cls(space, space.vectors(terms))

    @cached_property
    def postings(self) -> csr_array:
        return strongest(self.vectors.T.tocsr(), _NAMES_A_TERM)

    def products(self, vectors: csr_array, rows: Array, names: Array, power: int = 1) -> Array:
        """The dot product for each pair of a row of `vectors` and a name."""
        own = self.vectors[names]
        pair = rows_of(own)
        return total(pair, own.data**power * entries(vectors, rows[pair], own.indices), len(names))

    def present(self, terms: Terms) -> csr_array:
        vectors = self.space.vectors(terms)
        return with_data(vectors, np.ones(vectors.nnz))


class Names(Struct):
    # These have one entry for each name. The weight is 1 for a value's most usual name.
    value: Array
    weight: Array
    phrase: Array
    spelling: Array
    by_value: Groups
    by_phrase: Groups
    by_bag: Groups
    stems: Spelled
    grams: Spelled

    @classmethod
    def of(cls, tokens: Tokens, value: Array, weight: Array) -> "Names":
        """Each text of `tokens` is a name. Give the most usual ones first."""
        whole = tokens.whole()
        phrase = tokens.phrase(*whole)
        return cls(
            value,
            weight.astype(np.float32),
            phrase,
            tokens.spelling(*whole),
            Groups.of(value),
            Groups.of(phrase),
            # A name of stop words alone can only be found word for word.
            Groups.of(np.where(tokens.bag(*whole) == 0, phrase, tokens.bag(*whole))),
            Spelled.of(tokens, "stems"),
            Spelled.of(tokens, "grams"),
        )

    def matches(self, tokens: Tokens, source: str) -> Candidates:
        """Spans that have the stems of a name, in any order."""
        words = tokens.words
        allowed = (self.stems.space.index.has(words.stem) | ~words.is_content)[tokens.word]
        pieces: list[tuple[Array, ...]] = []
        for first, last in runs(tokens, allowed):
            span, name = self.by_phrase.pairs(tokens.phrase(first, last), _MOST_MEANINGS)
            pieces.append((first[span], last[span], name))
            tight = tokens.is_content[first] & tokens.is_content[last]
            first, last = first[tight], last[tight]
            span, name = self.by_bag.pairs(tokens.bag(first, last), _MOST_MEANINGS)
            pieces.append((first[span], last[span], name))
        first, last, name = joined(pieces)
        in_order = tokens.phrase(first, last) == self.phrase[name]
        keep = in_order | (within(words.ends_sentence[tokens.word], first, last) == 0)
        first, last, name, in_order = first[keep], last[keep], name[keep], in_order[keep]
        value = self.value[name]
        spans = Index.of(mixed(first, last))
        span = spans.find(mixed(first, last))
        once = np.unique(mixed(span, value), return_index=True)[1]
        numbers = {
            f"{source}.match": np.ones(len(name), bool),
            f"{source}.in order": in_order,
            f"{source}.same spelling": tokens.spelling(first, last) == self.spelling[name],
            f"{source}.usual name": self.weight[name],
            f"{source}.only meaning": 1 / np.bincount(span[once])[span],
        }
        return Candidates.at(tokens, first, last, value, numbers)

    def resembling(self, tokens: Tokens, first: Array, last: Array, most: int) -> Candidates:
        """For each span, the values with the most similar names."""
        _, once, which = np.unique(tokens.spelling(first, last), True, True)
        vectors = self.grams.space.vectors(Terms.of(tokens, first[once], last[once], "grams"))
        near = best_products(vectors, self.grams.postings, 4 * most)
        row, name = rows_of(near), near.indices
        similarity = self.grams.products(vectors, row, name)
        best = ranks(row, similarity) < most
        span, pair = Groups.of(mixed(row[best])).pairs(mixed(which))
        return Candidates.at(tokens, first[span], last[span], self.value[name[best][pair]], {})

    def likeness(self, tokens: Tokens, found: Candidates, source: str) -> Numbers:
        """How similar each span is to the nearest name of its value."""
        spelling = tokens.spelling(found.first, found.last)
        _, once, which = np.unique(mixed(spelling, found.value), True, True)
        row, name = self.by_value.pairs(found.value[once], 4 * _NAMES_A_VALUE)
        numbers = {}
        for unit, spelled in self._units():
            terms = Terms.of(tokens, found.first[once], found.last[once], unit)
            similarity = spelled.products(spelled.space.vectors(terms), row, name)
            numbers[f"{source}.like its {unit}"] = highest(row, similarity, len(once))[which]
        covered = self.grams.products(self.grams.present(terms), row, name, 2)
        numbers[f"{source}.holds its grams"] = highest(row, covered, len(once))[which]
        return numbers

    def scattered(self, tokens: Tokens, most: int) -> Candidates:
        """For each text, the values whose names share the most runs of letters with it."""
        grams, postings = Terms.of(tokens, *tokens.whole(), "grams"), self.grams.postings
        near = best_products(self.grams.present(grams), with_data(postings, postings.data**2), most)
        return Candidates.anywhere(rows_of(near), self.value[near.indices], {})

    def coverage(self, batch: Batch, found: Candidates, source: str) -> Numbers:
        """How much of each value's name is somewhere in its text."""
        row, name = self.by_value.pairs(found.value, _NAMES_A_VALUE)
        numbers = {}
        for unit, spelled in self._units():
            vectors = spelled.space.vectors(batch.terms(unit))
            own = spelled.vectors[name]
            pair = rows_of(own)
            weights = entries(vectors, found.text[row][pair], own.indices)
            share = total(pair, own.data**2 * (weights > 0), len(name))
            similarity = total(pair, own.data * weights, len(name))
            numbers[f"{source}.{unit} in the text"] = highest(row, share, len(found))
            numbers[f"{source}.{unit} like the text"] = np.sqrt(
                highest(row, similarity, len(found))
            )
            numbers[f"{source}.{unit} of the name"] = np.log1p(
                highest(row, np.diff(own.indptr), len(found))
            )
        return numbers

    def _units(self) -> list[tuple[Unit, Spelled]]:
        return [("stems", self.stems), ("grams", self.grams)]
