"""Chooses the examples to show with a text. None gives that text's own labels away."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from math import log, sqrt
from unicodedata import normalize

from annotators.core.annotation import text_digest
from annotators.services.chat.brief import Brief, Example

# A shorter text may well stand inside another by chance.
SHORTEST_EXCERPT = 20
# The start of each word, or each sign of a script without spaces.
_TERM = re.compile("([\u3040-\u9fff])|(\\w{1,6})[^\\W\u3040-\u9fff]*")


def copy_digest(text: str) -> str:
    return text_digest(_letters(text) or text)


class Examples:
    def __init__(self, brief: Brief) -> None:
        self._all, self._groups = brief.examples, brief.groups

    def choose(self, text: str, count: int, similar: bool) -> list[Example]:
        if not count:
            return []
        plain = _letters(text)
        group = self._groups.get(copy_digest(text))

        def apart(example: Example) -> bool:
            short, long = sorted([plain, _letters(example.text)], key=len)
            within = short in long if len(short) >= SHORTEST_EXCERPT else short == long
            return example.group != group and not within

        chosen = list(islice(filter(apart, self._nearest(text) if similar else self._all), count))
        # Models heed the last example most.
        return chosen[::-1] if similar else chosen

    def _nearest(self, text: str) -> Iterable[Example]:
        likeness = [0.0] * len(self._all)
        for term in _terms(text):
            for number, weight in self._index.get(term, ()):
                likeness[number] += weight
        order = sorted(range(len(likeness)), key=lambda number: -round(likeness[number], 9))
        return (self._all[number] for number in order)

    @cached_property
    def _index(self) -> dict[str, list[tuple[int, float]]]:
        """For the cosine of tf-idf vectors."""
        terms = [_terms(example.text) for example in self._all]
        texts = Counter(term for own in terms for term in own)
        rarity = {term: log((1 + len(terms)) / count) for term, count in texts.items()}
        index = defaultdict(list)
        for number, own in enumerate(terms):
            length = sqrt(sum(rarity[term] ** 2 for term in own))
            for term in own:
                index[term].append((number, rarity[term] ** 2 / length))
        return index


def _terms(text: str) -> list[str]:
    return list(dict.fromkeys(sign or word for sign, word in _TERM.findall(text.casefold())))


def _letters(text: str) -> str:
    """Equal for copies that differ only in case, spacing or punctuation."""
    return "".join(filter(str.isalnum, normalize("NFKC", text).casefold()))
