"""What the tagger sees at each place of a text."""

import numpy as np

from annotators.local.learner.arrays import Array, highest, ranges
from annotators.local.learner.batch import Batch
from annotators.local.learner.hashes import hashed, mixed
from annotators.local.learner.sources.vocabulary import VOCABULARY


def clues(batch: Batch) -> list[Array]:
    """One array for each clue, with a hash for each place. The hash includes the clue's name."""
    tokens = batch.tokens
    words, word, beside = tokens.words, tokens.word, tokens.beside
    lower, shape, ending = words.lower[word], words.shape[word], words.letters(-3, 3)[word]
    before, after = beside(lower, -1), beside(lower, 1)
    start, end = tokens.offsets.T
    two_last = words.letters(-2, 2)[word]
    kind = np.where(tokens.is_content, shape, lower)
    known, known_ending = (one[word] for one in words.in_dictionary)
    entry = mixed(known, shape, beside(words.ends_sentence[word], -1, True))
    found = {
        "always": np.zeros(len(tokens), np.uint64),
        "word": words.exact[word],
        "stem": tokens.stem,
        "first three letters": words.letters(0, 3)[word],
        "first five letters": words.letters(0, 5)[word],
        "last two letters": two_last,
        "last three letters": ending,
        "last five letters": words.letters(-5, 5)[word],
        "shape": mixed(shape, np.minimum(words.length, 6)[word], tokens.is_content),
        "shapes around": mixed(beside(shape, -1), shape, beside(shape, 1)),
        "content around": mixed(
            beside(tokens.is_content, -1),
            tokens.is_content,
            beside(tokens.is_content, 1),
            beside(end, -1) == start,
            beside(start, 1) == end,
        ),
        "word before": before,
        "word after": after,
        "second word before": beside(lower, -2),
        "second word after": beside(lower, 2),
        "pair before": mixed(before, lower),
        "pair after": mixed(lower, after),
        "word before and shape": mixed(before, shape),
        "shape and word after": mixed(shape, after),
        "ending before": beside(ending, -1),
        "ending after": beside(ending, 1),
        "repeats": mixed(np.minimum(tokens.repeats, 5), tokens.is_content, shape),
        "first four letters": words.letters(0, 4)[word],
        "four letters after the first": words.letters(1, 4)[word],
        "last four letters": words.letters(-4, 4)[word],
        "stem before": beside(tokens.stem, -1),
        "stem after": beside(tokens.stem, 1),
        "ending and shape": mixed(two_last, shape),
        "ending and shapes before": mixed(beside(two_last, -1), beside(shape, -1), shape),
        "ending and shapes after": mixed(two_last, shape, beside(shape, 1)),
        "kinds before": mixed(beside(kind, -2), beside(kind, -1), kind),
        "kinds around": mixed(beside(kind, -1), kind, beside(kind, 1)),
        "kinds after": mixed(kind, beside(kind, 1), beside(kind, 2)),
        "entry": entry,
        "entry before": beside(entry, -1),
        "entry after": beside(entry, 1),
        "word before and entry": mixed(before, entry),
        "entry and ending": mixed(entry, known_ending),
    }
    if VOCABULARY in batch.given:
        matches = batch.given[VOCABULARY]
        row, place = ranges(matches.first, matches.last + 1)
        length = np.minimum(matches.last - matches.first + 1, 3)
        marks = [
            highest(*pair, len(tokens))
            for pair in ((place, length[row]), (matches.first, length), (matches.last, length))
        ]
        found["names"] = mixed(*marks)
        found["names around"] = mixed(beside(marks[0], -1), marks[0], beside(marks[0], 1))
    return [mixed(hashed([name]), found.pop(name)) for name in list(found)]
