"""Labels that may stand in for one another, counted by ELEVANT's rules.

"Lyon, France" may be right as a whole, or through its parts "Lyon" and "France", or through an
alternative: another entity or spelling for the same words. The annotator's answers decide which.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from annotators.knowledge.entities import NIL
from tuning.gold.document import Label
from tuning.scoring.keys import Key, Span, is_part


class Member(NamedTuple):
    key: Key
    optional: bool
    alternatives: tuple["Member", ...]
    parts: tuple["Member", ...]

    def with_descendants(self) -> Iterator["Member"]:
        yield self
        for child in (*self.alternatives, *self.parts):
            yield from child.with_descendants()


def families_of(labels: Sequence[Label], keys: Sequence[Key]) -> dict[int, Member]:
    """Each family's head, by its place among the labels."""
    children = defaultdict(list)
    for place, label in enumerate(labels):
        if label.parent is not None and not label.incorrect:
            children[label.parent].append(place)
    heads = (place for place in children if labels[place].parent is None)
    return {place: _member(place, labels, keys, children) for place in heads}


def _member(
    place: int, labels: Sequence[Label], keys: Sequence[Key], children: Mapping[int, list[int]]
) -> Member:
    alternatives: list[Member] = []
    parts: list[Member] = []
    for child in children.get(place, ()):
        kin = parts if is_part(labels[child], labels[place]) else alternatives
        kin.append(_member(child, labels, keys, children))
    optional = labels[place].optional
    return Member(keys[place], optional, tuple(sorted(alternatives)), tuple(sorted(parts)))


def counting_members(head: Member, hit: Collection[Key], touched: Collection[Span]) -> list[Member]:
    """The members that the annotator is held to.

    `hit` are the labels that an annotation agrees with, `touched` the spans of all annotations.
    """
    if chosen := _chosen(head, hit, touched):
        return chosen
    # An annotator that skips an optional phrase entirely misses the required names inside it.
    needed = head.key[1] not in touched and not all(m.optional for m in head.with_descendants())
    return [head._replace(optional=False) if needed else head]


def required(members: Sequence[Member]) -> frozenset[Key]:
    return frozenset(m.key for m in members if not m.optional and m.key[0] != NIL)


def required_in_a_set(head: Member, hit: set[Key]) -> frozenset[Key]:
    """A part may have been found anywhere in the text, so parts stand in only if all were."""
    found = required(counting_members(head, hit, ()))
    return found if found <= hit else required(counting_members(head, (), ()))


def _chosen(member: Member, hit: Collection[Key], touched: Collection[Span]) -> list[Member]:
    """Empty if the annotator found neither this member nor anything below it."""
    if member.key in hit:
        return [member]
    for alternative in member.alternatives:
        if chosen := _chosen(alternative, hit, touched):
            return chosen
    below = [(part, _chosen(part, hit, touched)) for part in member.parts]
    if any(chosen or member.key[1] != part.key[1] in touched for part, chosen in below):
        return [one for part, chosen in below for one in chosen or [part]]
    return []
