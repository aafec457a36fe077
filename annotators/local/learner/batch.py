"""Texts, and everything that can be computed from them without labels."""

from functools import cached_property

import numpy as np

from annotators.local.learner.arrays import Array, running, slices
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.lesson import Task
from annotators.local.learner.tokens import Tokens
from annotators.local.learner.vectors import Terms, Unit

# The number of words in a batch, and each text's extra memory, counted in words.
_AT_ONCE, _WORDS_A_TEXT = 150_000, 100
_LONGEST_OPENING = 50


class Batch:
    def __init__(
        self, task: Task, tokens: Tokens, given: dict[str, Candidates], spellings: dict[int, str]
    ) -> None:
        self.task, self.tokens = task, tokens
        # What the vocabulary and each other annotator propose.
        self.given = given
        # The strings behind the hashes of proposed values that are neither labels nor concepts.
        self.spellings = spellings
        self._terms: dict[Unit, Terms] = {}

    def __len__(self) -> int:
        return len(self.tokens.texts)

    def take(self, texts: Array) -> "Batch":
        tokens = self.tokens.take(texts)
        given = {
            name: one.of_texts(texts, self.tokens, tokens)[0] for name, one in self.given.items()
        }
        return Batch(self.task, tokens, given, self.spellings)

    def head(self, texts: int, words: int) -> "Batch":
        """Its first texts: at most `texts` of them, with about `words` words at most."""
        count = min(texts, int(np.sum(running(self.tokens.sizes)[:-1] < words)))
        return self if count == len(self) else self.take(np.arange(count))

    @cached_property
    def openings(self) -> "Batch":
        """The words of each text's first line, which is often a title or a question."""
        return Batch(self.task, self.tokens.first_lines(_LONGEST_OPENING), {}, {})

    def terms(self, unit: Unit) -> Terms:
        """Each text's terms. The first words weigh more, since they often name the topic."""
        if unit not in self._terms:
            tokens = self.tokens
            place = np.arange(len(tokens)) - tokens.bounds[tokens.text]
            weights = 1 + 4 * np.exp(-np.minimum(place, 1000) / 40, dtype=np.float32)
            self._terms[unit] = Terms.of(tokens, *tokens.whole(), unit, weights)
        return self._terms[unit]


def pieces(words: Array) -> list[slice]:
    """Divides texts into batches. `words` has the number of words in each text."""
    return slices(words + _WORDS_A_TEXT, _AT_ONCE)
