"""The verdict on each annotation and label, for people to read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from annotators.core.annotation import Annotation
from annotators.knowledge.entities import NIL
from tuning.gold.document import Document, Label
from tuning.scoring.assignment import Assignment, assign
from tuning.scoring.gold import Gold
from tuning.scoring.keys import Key, Keys
from tuning.scoring.modes import Matching
from tuning.scoring.nearby import Nearby, same_words, share_words

# An unmatched annotation is "incorrect" if it is labelled so, "repeated" if its label is taken,
# "wrong" if it gives a missed label's words another entity or type, "boundary" if it only cuts
# them otherwise, and else "unknown". "ignored" ones count neither way, and nor does a further
# "part" of a matched family. Each label that counts has one verdict, and so has each annotation.
Kind = Literal[
    "matched", "part", "missed", "wrong", "boundary", "unknown", "incorrect", "repeated", "ignored"
]


class Verdict(NamedTuple):
    kind: Kind
    # The annotation's key, or that of the missed label.
    key: Key
    annotation: Annotation | None
    # A label that is shown here is not listed as missed too.
    label: Label | None


def verdicts(
    document: Document, annotations: Iterable[Annotation], matching: Matching
) -> list[Verdict]:
    keys = Keys(document, matching)
    gold, found = Gold(keys), keys.counted(annotations)
    assignment = assign(gold, found)
    labels: dict[Key, Label] = {}
    for key, label in zip(gold.keys, document.labels, strict=True):
        if not label.incorrect:
            labels.setdefault(key, label)
    whole = assignment.found_units()
    matched = {assignment.pairs[key]: key for unit in whole for key in unit}
    # The first part of a family stands for all of it.
    earned = Counter(map(min, whole))
    lacking = (unit.difference(assignment.pairs) for unit in assignment.units)
    missed = sorted(sorted(unit) for unit in lacking if unit)
    strays = {key: found[key][0] for key in _strays(gold, assignment)}
    attempts, missed = _attempts(keys, strays, missed, labels)
    result = []
    for key, (annotation, *_) in sorted(found.items()):
        if label_key := matched.get(key):
            kinds: list[Kind] = ["matched"] * earned[label_key] or ["part"]
            result += [Verdict(kind, key, annotation, labels[label_key]) for kind in kinds]
        elif key in assignment.known_mistakes:
            result.append(Verdict("incorrect", key, annotation, None))
        elif key not in assignment.unmatched:
            result.append(Verdict("ignored", key, annotation, None))
        elif key not in strays:
            result.append(Verdict("repeated", key, annotation, None))
        elif near := attempts.get(key):
            alike = matching.mode == "keyword" or near[0].split("\n")[0] == key[0].split("\n")[0]
            result.append(Verdict("boundary" if alike else "wrong", key, annotation, labels[near]))
        else:
            result.append(Verdict("unknown", key, annotation, None))
    return result + [Verdict("missed", unit[0], None, labels[unit[0]]) for unit in missed]


def unjudged(
    document: Document, annotations: Iterable[Annotation], matching: Matching
) -> list[Annotation]:
    """Those whose verdict is "wrong", "boundary" or "unknown", with their copies."""
    keys = Keys(document, matching)
    gold, found = Gold(keys), keys.counted(annotations)
    strays = _strays(gold, assign(gold, found))
    return [annotation for key in strays for annotation in found[key]]


def _strays(gold: Gold, assignment: Assignment) -> list[Key]:
    """Unmatched annotations that are neither known mistakes nor repeats."""
    unmatched = sorted(assignment.unmatched - assignment.known_mistakes)
    return [key for key in unmatched if not gold.correct.agreeing(key)]


def _attempts(
    keys: Keys,
    strays: Mapping[Key, Annotation],
    missed: Sequence[list[Key]],
    labels: Mapping[Key, Label],
) -> tuple[dict[Key, Key], list[list[Key]]]:
    """Pairs unmatched annotations with missed labels, one to one. Also gives the labels left."""
    attempts: dict[Key, Key] = {}
    left = dict(enumerate(missed))
    wanted = [(number, key) for number, unit in left.items() for key in unit]
    nearby = Nearby(keys, [labels[key] for _, key in wanted])
    for close in (same_words, share_words):
        for key, annotation in strays.items():
            for place in nearby.candidates(annotation) if key not in attempts else ():
                number, label = wanted[place]
                if number in left and close(keys, annotation, labels[label]):
                    del left[number]
                    attempts[key] = label
                    break
    return attempts, list(left.values())


def disambiguation(
    document: Document, annotations: Iterable[Annotation], language: str = "en"
) -> tuple[int, int]:
    """How many of the linked gold phrases were spotted, and how many of those linked rightly."""
    keys = Keys(document, Matching("mention", language=language))
    labels = [
        keys.of(label) for label in document.labels if not (label.incorrect or label.optional)
    ]
    wanted, given = (
        _entities_by_phrase(labels),
        _entities_by_phrase(list(keys.counted(annotations))),
    )
    spotted = wanted.keys() & given.keys()
    return len(spotted), sum(bool(wanted[phrase] & given[phrase]) for phrase in spotted)


def _entities_by_phrase(keys: Sequence[Key]) -> dict[str, set[str]]:
    entities = defaultdict(set)
    for what, _ in keys:
        if what != NIL:
            entity, _, phrase = what.rpartition("\n")
            entities[phrase].add(entity)
    return entities
