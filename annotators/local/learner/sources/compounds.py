"""Finds one-word names inside compounds, and before endings that the stemmer does not know."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from annotators.local.learner.arrays import Array, distinct, ranges, running
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.hashes import Groups, mixed
from annotators.local.learner.matching import joined
from annotators.local.learner.tokens import Tokens, within

_SHORTEST, _LONGEST = 4, 20
_MOST_MEANINGS = 4


class Compounds(Struct):
    stems: Groups
    value: Array

    @classmethod
    def of(cls, names: Tokens, value: Array) -> "Compounds":
        single = np.flatnonzero(within(~names.is_mark, *names.whole()) == 1)
        single = single[names.is_content[names.bounds[single]]]
        stems = [names.words.stems[word] for word in names.word[names.bounds[single]].tolist()]
        # Endings often change a long stem's last letter.
        stems = [stem[: min(_LONGEST, len(stem) - (len(stem) > 6))] for stem in stems]
        word, _, length, key = joined(list(_pieces(stems)))
        whole = length == np.array([len(stem) for stem in stems], np.int64)[word]
        return cls(Groups.of(key[whole]), value[single[word[whole]]])

    def propose(self, tokens: Tokens) -> Candidates:
        places = np.flatnonzero(tokens.is_content)
        used = distinct(tokens.word[places])
        pieces: list[tuple[Array, ...]] = []
        for word, start, length, key in _pieces(
            [tokens.words.folded[one] for one in used.tolist()]
        ):
            piece, name = self.stems.pairs(key, _MOST_MEANINGS)
            pieces.append((used[word[piece]], start[piece], length[piece], self.value[name]))
        word, start, length, value = joined(pieces)
        letters = tokens.words.length[word]
        # A few letters in the middle of a word are there by chance.
        keep = np.flatnonzero((start == 0) & (3 * length >= letters) | (length > _SHORTEST + 1))
        place, hit = Groups.of(mixed(word[keep])).pairs(mixed(tokens.word[places]))
        hit = keep[hit]
        numbers = {
            "compound.holds it": np.ones(len(hit)),
            "compound.begins with it": (start == 0)[hit],
            "compound.ends with it": 1 / (1 + letters - start - length)[hit] ** 0.5,
            "compound.share": (length / letters)[hit],
            "compound.letters": np.log(length)[hit],
        }
        return Candidates.at(tokens, places[place], places[place], value[hit], numbers)


def _pieces(words: list[str]) -> Iterator[tuple[Array, ...]]:
    """Every run of letters, one length at a time: its word, start, length and hash."""
    codes = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
    bounds = running(np.array([len(word) for word in words], np.int64))
    word, place = ranges(bounds[:-1], bounds[1:])
    key = np.zeros(len(place), np.uint64)
    for length in range(1, _LONGEST + 1):
        fits = place + length <= bounds[word + 1]
        word, place = word[fits], place[fits]
        key = mixed(key[fits], codes[place + length - 1])
        if length >= _SHORTEST:
            yield word, place - bounds[word], np.full(len(word), length), key
