"""Many texts as one array of words. A span is its first and its last place in that array."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from annotators.knowledge.wikipedia.words import WORD
from annotators.local.learner.arrays import Array, ranges, running
from annotators.local.learner.hashes import BASE, mixed
from annotators.local.learner.language import Language
from annotators.local.learner.words import Words

# A word that is hyphenated at the end of a line. Scanned texts mark the break with "¬".
_DIVISION = re.compile(r"(?<=[^\W\d])(?:[¬\xad]\s*|-\r?\n)(?=[^\W\dA-Z])")
_TOKEN = re.compile(rf"((?:{WORD.pattern})(?:{_DIVISION.pattern}(?:{WORD.pattern}))*|\S)")
# Every offset in a text fits into this many bits.
_OFFSET_BITS = 32


class Tokens:
    def __init__(
        self, texts: Sequence[str], words: Words, bounds: Array, word: Array, offsets: Array
    ) -> None:
        self.texts, self.words = texts, words
        # Each text's first place, and then the number of all places.
        self.bounds = bounds
        # For each place: its row in `words`, and its start and end in its text.
        self.word, self.offsets = word, offsets

    @classmethod
    def read(cls, texts: Sequence[str], language: Language) -> "Tokens":
        rows: defaultdict[str, int] = defaultdict(count().__next__)
        word, offsets = [np.zeros(0, np.int32)], [np.zeros((0, 2), np.int32)]
        sizes = []
        for first in range(0, len(texts), 500):
            # Gaps and tokens in turn, so that their lengths add up to the offsets.
            split = [_TOKEN.split(text) for text in texts[first : first + 500]]
            counts = np.array([len(pieces) // 2 for pieces in split])
            lengths = [len(piece) for pieces in split for piece in pieces[:-1]]
            ends = running(np.array(lengths, np.int64))
            ends = ends[1:] - np.repeat(ends[2 * running(counts)[:-1]], 2 * counts)
            offsets.append(ends.astype(np.int32).reshape(-1, 2))
            word.append(np.array([rows[one] for pieces in split for one in pieces[1::2]], np.int32))
            sizes += counts.tolist()
        bounds = running(np.array(sizes, np.int64))
        words = Words([undivided(one) for one in rows], language)
        return cls(texts, words, bounds, np.concatenate(word), np.concatenate(offsets))

    def take(self, texts: Array) -> "Tokens":
        _, places = ranges(self.bounds[texts], self.bounds[texts + 1])
        chosen = [self.texts[text] for text in texts.tolist()]
        bounds = running(self.sizes[texts])
        return Tokens(chosen, self.words, bounds, self.word[places], self.offsets[places])

    def first_lines(self, longest: int) -> "Tokens":
        """Each text's words before its first line break, but at most `longest` of them."""
        breaks = (f"{text}\n".find("\n", len(text) - len(text.lstrip())) for text in self.texts)
        ends = np.fromiter(breaks, np.int64)
        first, last = self.span(np.arange(len(ends)), 0 * ends, ends)
        sizes = np.minimum(last + 1 - first, longest)
        _, places = ranges(first, first + sizes)
        return Tokens(
            self.texts, self.words, running(sizes), self.word[places], self.offsets[places]
        )

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def sizes(self) -> Array:
        return np.diff(self.bounds)

    @cached_property
    def text(self) -> Array:
        """The text that each place is in."""
        return np.repeat(np.arange(len(self.texts), dtype=np.int32), self.sizes)

    @cached_property
    def stem(self) -> Array:
        return np.asarray(self.words.stem[self.word])

    @cached_property
    def is_mark(self) -> Array:
        return np.asarray(self.words.is_mark[self.word])

    @cached_property
    def is_content(self) -> Array:
        return np.asarray(self.words.is_content[self.word])

    def whole(self) -> tuple[Array, Array]:
        """Each text as one span."""
        return self.bounds[:-1], self.bounds[1:] - 1

    def beside(self, values: Array, step: int, outside: float = 0) -> Array:
        """For each place, the value `step` places further on, if that is in the same text."""
        found = np.roll(values, -step)
        starts, stops = self.bounds[:-1], self.bounds[1:]
        if step < 0:
            found[ranges(starts, np.minimum(starts - step, stops))[1]] = outside
        else:
            found[ranges(np.maximum(stops - step, starts), stops)[1]] = outside
        return found

    def span(self, text: Array, start: Array, end: Array) -> tuple[Array, Array]:
        """The first and last word in each range of characters. Without words, last < first."""
        base = self.text.astype(np.int64) << _OFFSET_BITS
        own = text.astype(np.int64) << _OFFSET_BITS
        first = np.searchsorted(base + self.offsets[:, 1], own + start, side="right")
        return first, np.searchsorted(base + self.offsets[:, 0], own + end) - 1

    def phrase(self, first: Array, last: Array) -> Array:
        """Equal for spans with the same stems in the same order, whatever their punctuation."""
        sums, scales = self._phrases
        return np.asarray((sums[last + 1] - sums[first]) * scales[first])

    def bag(self, first: Array, last: Array) -> Array:
        """Equal for spans whose content words have the same stems, in any order."""
        return np.asarray(self._bags[last + 1] - self._bags[first])

    def spelling(self, first: Array, last: Array) -> Array:
        """Equal for spans with the very same words and marks."""
        return np.asarray(self._spellings[last + 1] - self._spellings[first])

    def counts(self, first: Array, last: Array, weights: Array | None = None) -> csr_array:
        """A matrix of spans by words. `weights` says how many times each place counts."""
        places = ranges(first, last + 1)[1]
        times = np.ones(len(places), np.float32) if weights is None else weights[places]
        starts = running(last + 1 - first).astype(np.int32)
        parts = times, self.word[places], starts
        return csr_array(parts, (len(first), len(self.words.stem)))

    @cached_property
    def repeats(self) -> Array:
        """How often the stem at each place occurs in its text."""
        _, which, times = np.unique(self.stem_in_text, return_inverse=True, return_counts=True)
        return np.asarray(times[which])

    @cached_property
    def stem_in_text(self) -> Array:
        return mixed(self.text, self.stem)

    @cached_property
    def _phrases(self) -> tuple[Array, Array]:
        return polynomial(self.stem, ~self.is_mark)

    @cached_property
    def _bags(self) -> Array:
        return running(self.stem * self.is_content)

    @cached_property
    def _spellings(self) -> Array:
        return running(self.words.exact[self.word])


def undivided(words: str) -> str:
    return words if words.isalnum() else _DIVISION.sub("", words)


def polynomial(hashes: Array, counted: Array) -> tuple[Array, Array]:
    """Running sums and scales that give any span's hash in one step. They wrap round at 2**64."""
    one = np.ones(1, np.uint64)
    up = np.cumprod(np.concatenate([one, np.where(counted, np.uint64(BASE), one)]))
    inverse = np.uint64(pow(BASE, -1, 1 << 64))
    down = np.cumprod(np.concatenate([one, np.where(counted, inverse, one)]))
    return running(hashes * counted * up[:-1]), down


def within(values: Array, first: Array, last: Array) -> Array:
    """The sum of the values at the places of each span."""
    sums = running(values)
    return np.asarray(sums[last + 1] - sums[first])
