"""What is known of each distinct word, whatever text it is in."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from scipy.sparse import csr_array

from annotators.knowledge.phrases import with_own_i
from annotators.local.learner.arrays import Array, ranges, running
from annotators.local.learner.hashes import Index, hashed, mixed
from annotators.local.learner.language import Language
from annotators.local.stop_words import stop_words

GRAM = 4
_SENTENCE_ENDS = frozenset(".!?;:。।؟\n")


class Words:
    """Arrays with one entry for each spelling. A punctuation mark is a word too."""

    def __init__(self, spellings: Sequence[str], language: Language) -> None:
        self.spellings, self._language = spellings, language
        self.folded = [
            unicodedata.normalize("NFKC", with_own_i(one, language.code)).lower()
            for one in spellings
        ]
        self.stems = language.stems(spellings, self.folded)
        self.stem = hashed(self.stems)
        stops = stop_words(language.code)
        self.is_mark = np.array([not one[0].isalnum() for one in spellings], bool)
        self.is_stop = np.array([one in stops for one in self.folded], bool)
        self.is_capital = np.array([one[0].isupper() for one in spellings], bool)
        self.is_acronym = np.array([one[1:] != one[1:].lower() for one in spellings], bool)
        self.is_number = np.array([one[0].isdigit() for one in spellings], bool)
        self.ends_sentence = np.array([one in _SENTENCE_ENDS for one in spellings], bool)
        self.length = np.fromiter(map(len, self.folded), np.int64, len(spellings))
        # "WHO" and "US" are not stop words.
        self.is_content = ~self.is_mark & (~self.is_stop | self.is_acronym)

    @cached_property
    def lower(self) -> Array:
        return hashed(self.folded)

    @cached_property
    def exact(self) -> Array:
        return hashed(self.spellings)

    @cached_property
    def shape(self) -> Array:
        """Such as Aa for "Paris" and A0 for "BRCA1"."""
        return hashed(
            "".join(kind for kind, _ in groupby(map(_kind, one))) for one in self.spellings
        )

    @cached_property
    def in_dictionary(self) -> tuple[Array, Array]:
        """Hashes of each word's code from `Language.entries`: without its ending, and with it."""
        entries = self._language.entries(self.spellings)
        return hashed(one[:1] + "+" * (len(one) > 1) for one in entries), hashed(entries)

    def letters(self, start: int, count: int) -> Array:
        """A hash of some letters of each word. A negative `start` counts from the end."""
        codes, bounds = self._codes
        first = bounds[:-1] + 1 + start if start >= 0 else bounds[1:] - 1 + start
        return mixed(
            *(codes[np.clip(first + n, bounds[:-1], bounds[1:] - 1)] for n in range(count))
        )

    @cached_property
    def as_stems(self) -> tuple[csr_array, Array]:
        """A matrix of words by terms, and the terms' hashes. A content word's term is its stem."""
        content = np.flatnonzero(self.is_content)
        return self._terms(content, self.stem[content])

    @cached_property
    def as_grams(self) -> tuple[csr_array, Array]:
        """Like `as_stems`, but with runs of letters, which compounds and misspellings share."""
        codes, bounds = self._codes
        stops = np.maximum(bounds[1:] - GRAM + 1, bounds[:-1] + 1)
        word, first = ranges(bounds[:-1], np.where(self.is_content, stops, 0))
        last = bounds[word + 1] - 1
        return self._terms(word, mixed(*(codes[np.minimum(first + n, last)] for n in range(GRAM))))

    def _terms(self, word: Array, keys: Array) -> tuple[csr_array, Array]:
        index = Index.of(keys)
        places = word.astype(np.int32), index.find(keys).astype(np.int32)
        shape = len(self.stem), len(index)
        return csr_array((np.ones(len(word), np.float32), places), shape), index.keys

    @cached_property
    def _codes(self) -> tuple[Array, Array]:
        """The letters of all words, each word between two spaces, and where each begins."""
        joined = "".join([f" {one} " for one in self.folded]).encode("utf-32-le", "surrogatepass")
        return np.frombuffer(joined, "<u4"), running(self.length + 2)


def _kind(letter: str) -> str:
    return (
        "A"
        if letter.isupper()
        else "0"
        if letter.isdigit()
        else "a"
        if letter.isalpha()
        else letter
    )
