"""Abbreviations that a text defines, as in "Angelman syndrome (AS)"."""

import numpy as np

from annotators.local.learner.arrays import Array
from annotators.local.learner.candidates import Candidates, merged
from annotators.local.learner.hashes import Groups, mixed
from annotators.local.learner.tokens import Tokens

_MOST_PIECES = 3


class Abbreviations:
    """The span of each use of an abbreviation, and the span of its long form."""

    def __init__(self, tokens: Tokens) -> None:
        spellings = tokens.words.spellings
        opening = np.array([one == "(" for one in spellings], bool)[tokens.word]
        defined = [_definition(tokens, place) for place in np.flatnonzero(opening).tolist()]
        first, last, long_first = (
            np.array([one for one in defined if one], np.int64).reshape(-1, 3).T
        )
        known = Groups.of(mixed(tokens.text[first], tokens.spelling(first, last)))
        starts = np.flatnonzero(np.isin(tokens.word, tokens.word[first]))
        self.first = np.repeat(starts, _MOST_PIECES)
        self.last = np.minimum(
            self.first + np.tile(np.arange(_MOST_PIECES), len(starts)),
            tokens.bounds[tokens.text[self.first] + 1] - 1,
        )
        use, which = known.pairs(
            mixed(tokens.text[self.first], tokens.spelling(self.first, self.last)), 1
        )
        self.first, self.last = self.first[use], self.last[use]
        self.long_first, self.long_last = long_first[which], first[which] - 2

    def propose(self, tokens: Tokens, found: Candidates) -> Candidates:
        """Gives each use the values of the candidates that end where its long form ends."""
        found = merged([found], True)
        use, row = Groups.of(mixed(found.last)).pairs(mixed(self.long_last))
        numbers = {"abbreviation.of its long form": found.first[row] == self.long_first[use]}
        return Candidates.at(tokens, self.first[use], self.last[use], found.value[row], numbers)

    def expanded(self, first: Array, last: Array) -> tuple[Array, Array, Array]:
        """Replaces abbreviations' spans by their long forms. Also returns which were replaced."""
        row, use = Groups.of(mixed(self.first, self.last)).pairs(mixed(first, last), 1)
        first, last, short = first.copy(), last.copy(), np.zeros(len(first), bool)
        first[row], last[row], short[row] = self.long_first[use], self.long_last[use], True
        return first, last, short


def _definition(tokens: Tokens, bracket: int) -> tuple[int, int, int] | None:
    """The short form's span and the long form's first place, by Schwartz and Hearst's rule."""
    text, spellings = tokens.text[bracket], tokens.words.spellings
    stop = min(bracket + _MOST_PIECES + 2, tokens.bounds[text + 1])
    after = [spellings[word] for word in tokens.word[bracket + 1 : stop].tolist()]
    pieces = next((count for count, one in enumerate(after) if one in ");,"), 0)
    short = "".join(after[:pieces])
    letters = [letter for letter in short.lower() if letter.isalpha()]
    if not 2 <= len(short) <= 10 or short == short.lower() or not letters:
        return None
    for place in range(bracket - 1, max(tokens.bounds[text], bracket - len(letters) - 6) - 1, -1):
        word = spellings[tokens.word[place]].lower()
        for position in range(len(word) - 1, -1, -1):
            if word[position] == letters[-1] and (len(letters) > 1 or position == 0):
                letters.pop()
                if not letters:
                    return bracket + 1, bracket + pieces, place
    return None
