"""Concepts whose names are in the text, whether or not any tuning text had them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from annotators.knowledge.vocabulary import Concept
from annotators.local.learner.arrays import Array, Numbers, highest, total
from annotators.local.learner.batch import Batch, pieces
from annotators.local.learner.candidates import Candidates, chained, merged
from annotators.local.learner.hashes import Index, hashed, mixed, picked
from annotators.local.learner.lesson import Task
from annotators.local.learner.names import Names
from annotators.local.learner.rivals import Links
from annotators.local.learner.sources.compounds import Compounds
from annotators.local.learner.tokens import Tokens
from annotators.local.learner.vectors import incidence

VOCABULARY, COMPOUNDS, SCATTERED = "vocabulary", "compounds", "scattered"
_SCATTERED = 20
# As in "Mercury (planet)", which texts call "Mercury".
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")


class Vocabulary(Struct, dict=True):
    names: Names
    # None unless the labels are for whole texts.
    compounds: Compounds | None
    # The concepts' values. Their ids, their own names and the matrix's rows are in this order.
    index: Index
    ids: list[str]
    titles: list[str]
    # (concepts, concepts): 1 where the column is broader than the row, or related to it.
    broader: csr_array
    related: csr_array

    @classmethod
    def of(cls, concepts: Sequence[Concept], task: Task) -> "Vocabulary":
        ids = hashed(concept.id for concept in concepts)
        names = [(one.name, place, 1.0) for place, one in enumerate(concepts)]
        names += [(name, place, 0.0) for place, one in enumerate(concepts) for name in one.synonyms]
        names += [
            (_QUALIFIER.sub("", name), place, 0.5 * usual)
            for name, place, usual in names
            if _QUALIFIER.search(name)
        ]
        spelled, owner, weight = zip(*names, strict=True)
        tokens = Tokens.read(spelled, task.language)
        value = tokens.phrase(*tokens.whole())[: len(ids)] if task.value == "phrase" else ids
        keys, chosen, place = np.unique(value, True, True)
        value = value[np.array(owner)]
        return cls(
            Names.of(tokens, value, np.array(weight)),
            None if task.by_place else Compounds.of(tokens, value),
            Index(keys),
            [concepts[one].id for one in chosen.tolist()],
            [concepts[one].name for one in chosen.tolist()],
            _links([one.broader for one in concepts], ids, place, len(keys)),
            _links([one.related for one in concepts], ids, place, len(keys)),
        )

    def propose(self, batch: Batch) -> dict[str, Candidates]:
        parts = defaultdict(list)
        for piece in pieces(batch.tokens.sizes) or [slice(0, 0)]:
            tokens = batch.tokens.take(np.arange(len(batch))[piece])
            for name, found in self._propose(tokens).items():
                once = merged([found], by_place=name != SCATTERED)
                parts[name].append(once.moved(piece.start, batch.tokens.bounds[piece.start]))
        return {name: chained(own) for name, own in parts.items()}

    def _propose(self, tokens: Tokens) -> dict[str, Candidates]:
        found = {VOCABULARY: self.names.matches(tokens, VOCABULARY)}
        if self.compounds:
            found[COMPOUNDS] = self.compounds.propose(tokens)
            found[SCATTERED] = self.names.scattered(tokens, _SCATTERED)
        return found

    def describe(self, batch: Batch, found: Candidates) -> Numbers:
        place = self.index.find(found.value)
        numbers = {
            f"{VOCABULARY}.{name}": picked(one, place) for name, one in self._standing.items()
        }
        return numbers if batch.task.by_place else numbers | _mentions(batch, found)

    @cached_property
    def links(self) -> Links:
        return {
            "narrower concepts": (self.index, self.broader),
            "broader concepts": (self.index, self.broader.T.tocsr()),
            "related concepts": (self.index, self.related),
        }

    @cached_property
    def _standing(self) -> Numbers:
        size = len(self.index)
        return {
            "known": np.ones(size),
            "capital": np.array([title[:1].isupper() for title in self.titles], bool),
            "qualified": np.array([title.endswith(")") for title in self.titles], bool),
            "narrower": np.log1p(np.bincount(self.broader.indices, minlength=size)),
            "related": np.log1p(np.diff(self.related.indptr)),
        }


def _mentions(batch: Batch, found: Candidates) -> Numbers:
    """How often and how early each concept of a whole text is named, alone and in compounds."""
    tokens, index = batch.tokens, Index.of(mixed(found.text, found.value))
    own_row = index.find(mixed(found.text, found.value))
    start, end = tokens.offsets.T
    glued = tokens.beside(end, -1, -1) == start
    # A word that is joined to others by punctuation, as in a web address.
    embedded = glued & tokens.beside(glued, -1)
    numbers: Numbers = {}
    for source in (VOCABULARY, COMPOUNDS):
        named = batch.given[source]
        row, size = index.find(mixed(named.text, named.value)), len(index)
        place = named.first - tokens.bounds[named.text]
        weight = named.numbers.get("compound.share", 1) ** 3 * ~embedded[named.first]
        pooled = {
            "times": np.log1p(total(row, weight, size)),
            "times at the start": np.log1p(total(row, weight * np.exp(-place / 40), size)),
            "early": highest(row, weight / np.log2(2 + place / 4), size),
            "late": highest(row, weight * place / tokens.sizes[named.text], size),
        }
        numbers |= {f"{source}.{name}": column[own_row] for name, column in pooled.items()}
    return numbers


def _links(targets: list[tuple[str, ...]], ids: Array, place: Array, size: int) -> csr_array:
    keys, first = np.unique(ids, True)
    source = np.repeat(place, [len(one) for one in targets])
    target = Index(keys).find(hashed(one for own in targets for one in own))
    return incidence(source[target >= 0], place[first[target[target >= 0]]], (size, size))
