"""The right answers for some texts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from annotators.local.learner.arrays import Array, distinct, ranges
from annotators.local.learner.candidates import NOWHERE, Candidates, stacked
from annotators.local.learner.hashes import Groups, Index, mixed
from annotators.local.learner.lesson import Example, Task
from annotators.local.learner.matching import joined, runs
from annotators.local.learner.tokens import Tokens
from annotators.local.learner.values import BLANK, Items


class Labels(Struct, dict=True):
    task: Task
    tokens: Tokens
    # A label without offsets has a row for each place at which its words occur, if they do.
    rows: Candidates
    # For each row. Finding a label that is not required earns nothing and costs nothing.
    required: Array
    name: Array
    spelling: Array
    # For each place: whether it is in the part of its text that was labelled.
    labelled: Array

    @classmethod
    def of(cls, examples: Sequence[Example], tokens: Tokens, task: Task) -> "Labels":
        lists = [[label for label in one.labels if not label.incorrect] for one in examples]
        items = Items(lists, tokens, task)
        required = [not a.optional and a.parent is None for one in lists for a in one]
        rows, origin = located(items, tokens, task)
        labelled = np.ones(len(tokens), bool)
        for text, example in enumerate(examples):
            if example.labelled_range:
                own = slice(*tokens.bounds[text : text + 2])
                start, end = example.labelled_range
                labelled[own] = (start < tokens.offsets[own, 1]) & (tokens.offsets[own, 0] < end)
        names, spellings = np.array(items.names, object), np.array(items.spellings, object)
        return cls(
            task,
            tokens,
            rows,
            np.array(required, bool)[origin],
            names[origin],
            spellings[origin],
            labelled,
        )

    def take(self, texts: Array, after: Tokens) -> "Labels":
        rows, own = self.rows.of_texts(texts, self.tokens, after)
        places = ranges(self.tokens.bounds[texts], self.tokens.bounds[texts + 1])[1]
        return Labels(
            self.task,
            after,
            rows,
            self.required[own],
            self.name[own],
            self.spelling[own],
            self.labelled[places],
        )

    @cached_property
    def wanted(self) -> Candidates:
        """The labels that count."""
        return self.rows[self.required & self._valued]

    def count(self) -> int:
        return len(distinct(self.keys(self.wanted)))

    def right(self, found: Candidates) -> Array:
        return self._agree(found, self.wanted)

    def best(self, found: Candidates) -> Array:
        """Like `right`, but an overlap does not count if another candidate fits exactly."""
        if self.task.match != "overlap":
            return self.right(found)
        own, wanted = self.keys(found), self.keys(self.wanted)
        unfitted = self.wanted[~Index.of(own).has(wanted)]
        return np.asarray(Index.of(wanted).has(own) | self._agree(found, unfitted))

    def counted(self, found: Candidates) -> Array:
        """Which candidates a score would count, as right or as wrong."""
        seen = np.append(self.labelled, True)
        free = self._agree(found, self.rows[~self.required & self._valued])
        return np.asarray(self.right(found) | (~free & (seen[found.first] | seen[found.last])))

    def keys(self, found: Candidates) -> Array:
        """Candidates that count as the same annotation get the same key."""
        if self.task.match == "mention":
            return mixed(found.text, found.value, self.tokens.phrase(found.first, found.last))
        if self.task.by_place:
            return mixed(found.text, found.value, found.first, found.last)
        return mixed(found.text, found.value)

    @cached_property
    def _valued(self) -> Array:
        return np.asarray((self.rows.value != BLANK) | (self.task.value == "nothing"))

    def _agree(self, found: Candidates, labels: Candidates) -> Array:
        if self.task.match != "overlap":
            return Index.of(self.keys(labels)).has(self.keys(found))
        label, place = ranges(labels.first, labels.last + 1)
        covered = Index(distinct(mixed(place, labels.value[label])))
        row, place = ranges(found.first, found.last + 1)
        return np.bincount(row, covered.has(mixed(place, found.value[row])), len(found)) > 0


def located(items: Items, tokens: Tokens, task: Task) -> tuple[Candidates, Array]:
    """Places items without offsets wherever their words occur. Also returns each row's item."""
    rows = items.rows
    loose = np.flatnonzero((rows.first == NOWHERE) | (task.match in ("keyword", "mention")))
    if not len(loose):
        return rows, np.arange(len(rows))
    phrases = rows.value if task.value == "phrase" else items.phrases(task.language)
    sought = Groups.of(mixed(rows.text[loose], phrases[loose]))
    longest = min(
        8, max(len(items.names[item].replace("-", " - ").split()) for item in loose.tolist())
    )
    pieces: list[tuple[Array, ...]] = []
    for first, last in runs(tokens, np.ones(len(tokens), bool), max(1, longest)):
        span, item = sought.pairs(mixed(tokens.text[first], tokens.phrase(first, last)))
        pieces.append((first[span], last[span], loose[item]))
    first, last, item = joined(pieces)
    rest = np.flatnonzero(np.bincount(item, minlength=len(rows)) == 0)
    found = Candidates.at(tokens, first, last, rows.value[item], {})
    return stacked([rows[rest], found]), np.concatenate([rest, item])
