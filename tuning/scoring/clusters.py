"""Splits a text's labels and annotations into clusters that can be counted separately."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from tuning.scoring.families import Member
from tuning.scoring.gold import Gold
from tuning.scoring.keys import Key, Span


class Cluster(NamedTuple):
    """Annotations whose worth depends on which others are kept, with the labels at stake."""

    found: list[Key]
    families: list[Member]
    singles: list[Key]


def clusters(gold: Gold, agreeing: Mapping[Key, list[Key]]) -> Iterator[Cluster]:
    """One around each family, and around each annotation that agrees with several labels.

    Every other annotation stands alone, or competes for one label only.
    """
    if not gold.families and all(len(labels) < 2 for labels in agreeing.values()):
        return
    links = _Links(gold, agreeing)
    for head in gold.families:
        yield from links.around(head.key)
    for labels in agreeing.values():
        if len(labels) > 1:
            yield from links.around(labels[0])


class _Links:
    def __init__(self, gold: Gold, agreeing: Mapping[Key, list[Key]]) -> None:
        self._gold = gold
        self._seen: set[Key] = set()
        at_span: defaultdict[Span, list[Key]] = defaultdict(list)
        self._families: defaultdict[Key, list[int]] = defaultdict(list)
        for number, head in enumerate(gold.families):
            for member in head.with_descendants():
                self._families[member.key].append(number)
                if gold.positional:
                    at_span[member.key[1]].append(member.key)
        # Any annotation on a member's words decides which members of its family count.
        self._labels = {key: own + at_span.get(key[1], []) for key, own in agreeing.items()}
        self._found: defaultdict[Key, list[Key]] = defaultdict(list)
        for key, labels in self._labels.items():
            for label in labels:
                self._found[label].append(key)

    def around(self, first: Key) -> Iterator[Cluster]:
        """The cluster of this label, unless it has been given before."""
        if first in self._seen:
            return
        labels = self._unseen([first])
        found: dict[Key, None] = {}
        families: dict[int, Member] = {}
        for label in labels:
            for key in self._found.get(label, ()):
                if key not in found:
                    found[key] = None
                    labels += self._unseen(self._labels[key])
            for number in self._families.get(label, ()):
                if number not in families:
                    head = families[number] = self._gold.families[number]
                    labels += self._unseen([member.key for member in head.with_descendants()])
        singles = [label for label in labels if label in self._gold.required]
        yield Cluster(list(found), list(families.values()), singles)

    def _unseen(self, labels: Collection[Key]) -> list[Key]:
        new = [label for label in dict.fromkeys(labels) if label not in self._seen]
        self._seen.update(new)
        return new
