"""Ranks a text's phrases by how near their embeddings are to the text's."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from annotators.local.keywords import MOST_KEYWORDS, Word, word_runs
from annotators.local.pretrained.embedder import Embedder
from annotators.local.pretrained.spans import Floats

Span = tuple[int, int]


class Cut(NamedTuple):
    """Which phrases are candidates."""

    max_words: int
    # Whether parts of the runs between stop words count too.
    parts: bool


class Ranked(NamedTuple):
    # Of the phrase's first occurrence.
    span: Span
    similarity: float


class Batch:
    """Texts whose phrases are embedded together, and only once a setting asks for them."""

    def __init__(self, embedder: Embedder, texts: Sequence[str], language: str) -> None:
        self._embedder, self._texts = embedder, texts
        self._runs = [list(word_runs(text, language)) for text in texts]
        self._phrases: dict[Cut, list[dict[str, Span]]] = {}
        self._vectors: dict[str, Floats] = {}

    @cached_property
    def _centres(self) -> list[Floats]:
        return self._embedder.texts(self._texts)

    def ranked(self, number: int, cut: Cut, diversity: float) -> list[Ranked]:
        if cut not in self._phrases:
            self._phrases[cut] = found = [_phrases(runs, cut) for runs in self._runs]
            new = (phrase for own in found for phrase in own if phrase not in self._vectors)
            self._vectors |= self._embedder.phrases(new)
        phrases = self._phrases[cut][number]
        if not phrases:
            return []
        vectors = np.array([self._vectors[phrase] for phrase in phrases])
        similarities, spans = vectors @ self._centres[number], list(phrases.values())
        order = _most_relevant(vectors, similarities, diversity)
        return [Ranked(spans[place], float(similarities[place])) for place in order]


def _phrases(runs: Sequence[Sequence[Word]], cut: Cut) -> dict[str, Span]:
    found: dict[str, Span] = {}
    for run in runs:
        words = [word.lower for word in run]
        for size in range(1 if cut.parts else len(run), cut.max_words + 1):
            for first in range(len(run) - size + 1):
                phrase = " ".join(words[first : first + size])
                if len(phrase) > 1:
                    found.setdefault(phrase, (run[first].start, run[first + size - 1].end))
    return found


def _most_relevant(vectors: Floats, similarities: Floats, diversity: float) -> Iterator[int]:
    """Maximal marginal relevance: each next phrase is near the text, and far from those before."""
    if not diversity:
        yield from np.argsort(-similarities, kind="stable")[:MOST_KEYWORDS].tolist()
        return
    relevance, nearest = (1 - diversity) * similarities, np.full_like(similarities, -1)
    for _ in range(min(MOST_KEYWORDS, len(vectors))):
        yield (chosen := int((relevance - diversity * nearest).argmax()))
        relevance[chosen] = -np.inf
        np.maximum(nearest, vectors @ vectors[chosen], out=nearest)
