"""The entities, types and phrases that annotations carry, as hashes and back."""

from collections.abc import Sequence

import numpy as np

from annotators.core.annotation import Annotation
from annotators.knowledge.entities import NIL, entity_key, split_key
from annotators.knowledge.type_keys import type_key
from annotators.local.learner.arrays import Array
from annotators.local.learner.candidates import NOWHERE, Candidates
from annotators.local.learner.hashes import hashed
from annotators.local.learner.language import Language
from annotators.local.learner.lesson import Label, Task
from annotators.local.learner.tokens import Tokens, polynomial

# The value of a span whose entity or type is unknown, or does not matter.
BLANK = hashed([NIL])[0]
Item = Annotation | Label


class Items:
    """Labels or annotations of many texts, as candidates in the same order."""

    def __init__(self, lists: Sequence[Sequence[Item]], tokens: Tokens, task: Task) -> None:
        self.items = [item for one in lists for item in one]
        text = np.repeat(np.arange(len(lists), dtype=np.int32), [len(one) for one in lists])
        texts = [tokens.texts[place] for place in text.tolist()]
        # Each item's name is its words, or else the name of its entity.
        self.names = [_name(*pair, task) for pair in zip(self.items, texts, strict=True)]
        self.spellings = [
            _spelling(*pair, task) for pair in zip(self.items, self.names, strict=True)
        ]
        offsets = np.array([_offsets(item) for item in self.items], np.int64).reshape(-1, 2)
        first, last = tokens.span(text, offsets[:, 0], offsets[:, 1])
        placed = (first <= last) & (offsets[:, 0] < offsets[:, 1])
        first, last = np.where(placed, first, NOWHERE), np.where(placed, last, NOWHERE)
        self.rows = Candidates(text, first, last, self._values(task))

    def phrases(self, language: Language) -> Array:
        """The hash of each one's name, as `Tokens.phrase` gives it."""
        names = list(dict.fromkeys(self.names))
        places = {name: place for place, name in enumerate(names)}
        which = np.array([places[name] for name in self.names], np.int64)
        tokens = Tokens.read(names, language)
        first, last = tokens.whole()
        found = tokens.phrase(first, last)[which]
        stemmed = np.array([getattr(item, "stemmed", False) for item in self.items], bool)
        if stemmed.any():
            sums, scales = polynomial(tokens.words.lower[tokens.word], ~tokens.is_mark)
            found[stemmed] = ((sums[last + 1] - sums[first]) * scales[first])[which[stemmed]]
        return np.where(found == 0, BLANK, found)

    def _values(self, task: Task) -> Array:
        if task.value == "phrase":
            return self.phrases(task.language)
        if task.value == "type":
            return hashed(one if one == NIL else type_key(one) for one in self.spellings)
        return hashed(self.spellings)

    def spelled(self) -> dict[int, str]:
        """Each value's first spelling."""
        return dict(zip(self.rows.value[::-1].tolist(), self.spellings[::-1], strict=True))


def _offsets(item: Item) -> tuple[int, int]:
    return (0, 0) if item.start is None or item.end is None else (item.start, item.end)


def _name(item: Item, text: str, task: Task) -> str:
    start, end = _offsets(item)
    if name := item.mention or text[start:end] or getattr(item, "name", None):
        return name
    scheme, _, title = split_key(entity_key(item.entity or NIL, task.language.code))
    return title if scheme == "title" else ""


def _spelling(item: Item, name: str, task: Task) -> str:
    if task.value == "entity":
        return entity_key(item.entity or NIL, task.language.code)
    if task.value == "type":
        return item.type or NIL
    return " ".join(name.split()) if task.value == "phrase" else NIL
