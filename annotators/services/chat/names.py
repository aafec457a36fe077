"""The concepts of a vocabulary, by the names that a model may give them."""

import re
from collections.abc import Sequence
from functools import cached_property
from unicodedata import normalize

from annotators.knowledge.entities import entity_key
from annotators.knowledge.vocabulary import Concept

# A vocabulary whose names have more characters is not listed whole in a prompt.
LONGEST_LIST = 6_000
MOST_SUGGESTED = 40
MOST_WORDS = 6


class Names:
    def __init__(self, concepts: Sequence[Concept]) -> None:
        self._concepts = concepts
        self._small = sum(len(one.name) + 2 for one in concepts) <= LONGEST_LIST

    def concept(self, name: str) -> str | None:
        """The id of the one concept that has this name, synonym or id."""
        found = self._by_words.get(_words(name), [])
        found = [one for one in found if name in (one.name, *one.synonyms)] or found
        found = [one for one in found if _words(one.name) == _words(name)] or found
        return found[0].id if len(found) == 1 else self._by_id.get(entity_key(name))

    def for_prompt(self, text: str) -> list[str]:
        """All of a small vocabulary. Of a large one, those that the text has, longest first."""
        if self._small:
            return [one.name for one in self._concepts]
        words = _words(text)
        found = (
            one.name
            for size in range(MOST_WORDS, 0, -1)
            for start in range(len(words) - size + 1)
            for one in self._by_words.get(words[start : start + size], ())
        )
        return list(dict.fromkeys(found))[:MOST_SUGGESTED]

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], list[Concept]]:
        index: dict[tuple[str, ...], list[Concept]] = {}
        for one in self._concepts:
            for words in {_words(name) for name in (one.name, *one.synonyms)} - {()}:
                index.setdefault(words, []).append(one)
        return index

    @cached_property
    def _by_id(self) -> dict[str, str]:
        old = {key: one.id for one in self._concepts for key in one.old_ids}
        return old | {one.id: one.id for one in self._concepts}


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", normalize("NFKC", name).casefold()))
