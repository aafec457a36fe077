"""Pairs as many annotations with labels as possible, one to one, whatever their order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from annotators.knowledge.entities import NIL
from tuning.scoring.families import Member, counting_members, required, required_in_a_set
from tuning.scoring.gold import Gold
from tuning.scoring.keys import Key, Span

# What there is to find: one label, or all the required parts of a family.
Unit = frozenset[Key]


class Assignment(NamedTuple):
    units: set[Unit]
    # The annotation of each label that has one.
    pairs: dict[Key, Key]
    # Annotations that count against the annotator, and those of them that are labelled incorrect.
    unmatched: set[Key]
    known_mistakes: set[Key]

    def found_units(self) -> list[Unit]:
        return [unit for unit in self.units if unit <= self.pairs.keys()]


def assign(gold: Gold, found: Collection[Key]) -> Assignment:
    return assign_among(gold, found, gold.required, gold.families)


def assign_among(
    gold: Gold, found: Collection[Key], singles: Iterable[Key], families: Sequence[Member]
) -> Assignment:
    """Against only these of the text's required labels and families."""
    agreeing = {key: gold.correct.agreeing(key) for key in found}
    units, set_aside, void = _read_families(families, gold.positional, agreeing)
    units.update(frozenset([key]) for key in singles)
    wanted = frozenset[Key]().union(*units)
    suitors, unmatched, known_mistakes = defaultdict(list), set(), set()
    for key, labels in sorted(agreeing.items()):
        if key[0] == NIL:
            continue
        if not wanted.isdisjoint(labels):
            unmatched.add(key)
            for label in labels:
                suitors[label].append(key)
        elif not labels and gold.incorrect.agreeing(key):
            known_mistakes.add(key)
        elif not labels and key[1] not in set_aside:
            unmatched.add(key)
    pairs = _pair(sorted(suitors, key=lambda label: (label not in wanted, label)), suitors)
    unmatched.difference_update(pairs.values())
    units -= {unit for unit in void if unit <= pairs.keys()}
    return Assignment(units, pairs, unmatched | known_mistakes, known_mistakes)


def _read_families(
    families: Sequence[Member], positional: bool, agreeing: Mapping[Key, list[Key]]
) -> tuple[set[Unit], set[Span], set[Unit]]:
    """The families' units, the spans of the members that do not count, and the void units.

    A unit is void, and so earns nothing, where a part that it does not require is linked wrongly.
    """
    if not families:
        return set(), set(), set()
    hit = {label for labels in agreeing.values() for label in labels}
    if not positional:
        keys = {key for head in families for key in required_in_a_set(head, hit)}
        return {frozenset([key]) for key in keys}, set(), set()
    touched = {span for _, span in agreeing}
    readings = [counting_members(head, hit, touched) for head in families]
    units = set(filter(None, map(required, readings)))
    counting = {member.key[1] for members in readings for member in members}
    astray = {span for (what, span), labels in agreeing.items() if what != NIL and not labels}
    void = {
        required(members)
        for members in readings
        if any(member.key[1] in astray and member.key not in hit for member in members)
    }
    spans = {member.key[1] for head in families for member in head.with_descendants()}
    return units, spans - counting, void


def _pair(labels: Sequence[Key], suitors: Mapping[Key, list[Key]]) -> dict[Key, Key]:
    """A maximum matching by augmenting paths. Earlier labels are served first, and stay served."""
    pairs: dict[Key, Key] = {}
    holders: dict[Key, Key] = {}
    # A search that fails shows that no later one can free what it reached.
    stuck: set[Key] = set()
    for label in labels:
        reached_from: dict[Key, Key] = {}
        free = None
        queue = [label]
        for asking in queue:
            new = [key for key in suitors[asking] if key not in reached_from and key not in stuck]
            reached_from.update(dict.fromkeys(new, asking))
            if unheld := [key for key in new if key not in holders]:
                free = asking if asking in unheld else unheld[0]
                break
            queue.extend(holders[key] for key in new)
        if not free:
            stuck.update(reached_from)
        while free:
            taker = holders[free] = reached_from[free]
            released = pairs.get(taker)
            pairs[taker], free = free, released
    return pairs
