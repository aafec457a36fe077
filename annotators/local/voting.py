"""TagMe's method (Ferragina and Scaiella, 2010): spot phrases, then let them vote on meanings."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from sys import intern
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotators.knowledge.wikipedia.index import Anchor, Entity, Index
from annotators.knowledge.wikipedia.words import phrases

# Votes grow with the square of the spots, so a longer text is linked in sections.
SECTION_SPOTS = 400
PHRASES_AT_ONCE = 50_000
KEPT_TEXTS = 64
# A full section takes about 2 MB, so of a text with more characters only the spots are kept.
SHORT_TEXT = 10_000

Floats = NDArray[np.float64]


class Spot(NamedTuple):
    start: int
    end: int
    phrase: str
    anchor: Anchor


class Link(NamedTuple):
    spot: Spot
    title: str
    rho: float


class Spotted(NamedTuple):
    """A text's spots in little memory: finding them is most of the work."""

    spans: NDArray[np.int32]
    phrases: list[str]


def sections(text: str, index: Index) -> Iterable["Section"]:
    """A search asks about the same texts with one setting after another, so some work is kept."""
    return _kept_sections(text, index) if len(text) <= SHORT_TEXT else _sections(text, index)


@lru_cache(maxsize=KEPT_TEXTS)
def _kept_sections(text: str, index: Index) -> list["Section"]:
    return list(_sections(text, index))


def _sections(text: str, index: Index) -> Iterator["Section"]:
    spans, found = _spotted(text, index)
    count = -(-len(found) // SECTION_SPOTS)
    for number in range(count):
        part = slice(len(found) * number // count, len(found) * (number + 1) // count)
        anchors = index.anchors(set(found[part]))
        placed = zip(spans[part].tolist(), found[part], strict=True)
        yield Section([Spot(start, end, one, anchors[one]) for (start, end), one in placed], index)


@lru_cache(maxsize=KEPT_TEXTS)
def _spotted(text: str, index: Index) -> Spotted:
    found = spots(text, index)
    spans = np.array([(spot.start, spot.end) for spot in found], dtype=np.int32)
    return Spotted(spans, [intern(spot.phrase) for spot in found])


def spots(text: str, index: Index) -> list[Spot]:
    """Known phrases, except those inside a longer phrase that is a link at least as often."""
    known: list[Spot] = []
    rest = phrases(text)
    while runs := list(islice(rest, PHRASES_AT_ONCE)):
        anchors = index.anchors({phrase for _, _, phrase in runs})
        known += [Spot(*run, anchors[run[2]]) for run in runs if run[2] in anchors]
    kept: list[Spot] = []
    around: list[Spot] = []
    for spot in sorted(known, key=lambda spot: (spot.start, -spot.end)):
        around = [other for other in around if other.end > spot.start]
        probability = spot.anchor.link_probability
        if not any(o.end >= spot.end and o.anchor.link_probability >= probability for o in around):
            kept.append(spot)
            around.append(spot)
    return kept


class Section:
    """All the work that no parameter changes. A candidate is one sense of one spot."""

    def __init__(self, found: Sequence[Spot], index: Index) -> None:
        self._spots = found
        senses = [sense for spot in found for sense in spot.anchor.senses]
        entities = index.entities({sense.entity for sense in senses})
        places = {number: place for place, number in enumerate(entities)}
        sizes = np.array([len(spot.anchor.senses) for spot in found])
        self._titles = [entity.title for entity in entities.values()]
        self._entity = np.array([places[sense.entity] for sense in senses])
        self._spot = np.repeat(np.arange(len(found)), sizes)
        self._first = sizes.cumsum() - sizes
        self._relatedness = relatedness(list(entities.values()), index.summary.articles)
        weights = np.array([sense.commonness for sense in senses]) / sizes[self._spot]
        # Each spot's vote for each entity: the mean over its senses of relatedness × commonness.
        self._votes = np.add.reduceat(self._relatedness[:, self._entity] * weights, self._first, 1)
        self._probability = np.array([spot.anchor.link_probability for spot in found])
        self._phrase = np.unique([spot.phrase for spot in found], return_inverse=True)[1]

    def choose(self, epsilon: float, window: int) -> list[Link]:
        # A phrase does not vote on its own repeats.
        context = self._phrase[:, None] != self._phrase
        if window:
            place = np.arange(len(self._spots))
            context &= abs(place[:, None] - place) <= window
        votes = (self._votes[self._entity] * context[self._spot]).sum(axis=1)
        best = np.maximum.reduceat(votes, self._first)
        # The most common of the senses near the best vote is the first of them.
        near = np.flatnonzero(votes >= (1 - epsilon) * best[self._spot] - 1e-12)
        chosen = self._entity[near[near.searchsorted(self._first)]]
        related = self._relatedness[chosen][:, chosen] * context
        coherence = related.sum(axis=1) / np.maximum(context.sum(axis=1), 1)
        rho = ((self._probability + coherence) / 2).round(5).tolist()
        titles = [self._titles[entity] for entity in chosen.tolist()]
        return list(map(Link, self._spots, titles, rho))


def relatedness(entities: Sequence[Entity], articles: int) -> Floats:
    """Milne and Witten's measure, from the articles that link to both of two entities."""
    sources = np.frombuffer(b"".join(entity.sources for entity in entities), "<i4")
    ends = np.cumsum([0, *(len(entity.sources) // 4 for entity in entities)])
    links = csr_array((np.ones(len(sources)), sources, ends), (len(entities), articles))
    shared = (links @ links.T).toarray()
    size = np.log(np.diff(ends))
    apart = np.maximum.outer(size, size) - np.log(np.maximum(shared, 1))
    room = np.maximum(np.log(articles) - np.minimum.outer(size, size), 1e-9)
    return np.where(shared > 0, np.maximum(1 - apart / room, 0), 0)
