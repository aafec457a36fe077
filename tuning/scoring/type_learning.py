"""Learns which of the gold standard's types each of an annotator's types stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import Literal, NamedTuple

from msgspec import Struct

from annotators.core.annotation import SCORE, Annotation, Reply
from annotators.core.parameters import RANK, Parameter, Rule
from annotators.core.spool import spooled
from annotators.knowledge.type_keys import type_key
from annotators.knowledge.type_mapping import TypeMapping, retyped
from tuning.gold.document import Document
from tuning.scoring.groups import group_ids
from tuning.scoring.keys import Key, Keys
from tuning.scoring.modes import Matching
from tuning.scoring.terms import turned

# Without tuning texts, the texts are split into parts. Each part's mapping comes from the others.
PARTS = 5
MOST_TEXTS_FOR_PARTS = 2_000
LEARNED_IN_PARTS = (
    "Some types were mapped to the gold standard's types by comparing the annotations with the "
    "labels. Each text was scored with a mapping that was learned on other texts, which may "
    "differ from the one shown."
)


class TypeChoice(Struct, frozen=True):
    """What one of the annotator's types becomes, and why."""

    # None leaves its annotations out.
    to: str | None
    # What decided: the user, saved settings, a label type with this name, the texts, or nothing.
    by: Literal["user", "saved", "name", "texts", "unseen"]
    # If the texts decided: the label type that its annotations matched most often, and how often.
    nearest: str | None = None
    matched: int = 0
    annotations: int = 0


TypeChoices = dict[str, TypeChoice]


class _Found(NamedTuple):
    strength: float
    # The keys of the types of the labels on the same words.
    labelled: frozenset[str]


def mapping_of(choices: TypeChoices) -> TypeMapping:
    return {name: choice.to for name, choice in choices.items()}


def label_types(documents: Iterable[Document]) -> list[str]:
    """The types of the correct labels, the commonest first."""
    types = Counter(a.type for one in documents for a in one.labels if a.type and not a.incorrect)
    return [name for name, _ in types.most_common()]


class TypeLearner:
    """`labelled` are the names of the labels' types. `beta` weighs recall against precision."""

    def __init__(
        self,
        labelled: Iterable[str],
        matching: Matching,
        parameters: Sequence[Parameter] = (),
        corrections: TypeMapping | None = None,
        beta: float = 1,
        from_texts: bool = True,
    ) -> None:
        self._from_texts = from_texts
        self._spellings = {type_key(name): name for name in reversed(list(labelled))}
        self._corrections = {type_key(name): to for name, to in (corrections or {}).items()}
        self._matching, self._beta = Matching("spot", matching.whole_words), beta
        rules = [p.rule for p in parameters if p.rule and p.rule.field != RANK]
        self._rules = [*rules, Rule(SCORE, ">=")]

    def needs_texts(self, given: Iterable[str]) -> bool:
        return self._from_texts and any(self._settled(name) is None for name in given)

    def learn(self, given: Iterable[str], texts: Iterable[tuple[Document, Reply]]) -> TypeChoices:
        """For the types that are `given`, and any others in the unfiltered replies."""
        names = {type_key(name): name for name in given}
        found: defaultdict[str, list[_Found]] = defaultdict(list)
        labels: Counter[str] = Counter()
        for document, reply in texts:
            keys = Keys(document, self._matching)
            places = _types_by_place(keys)
            labels.update(key for types in places.values() for key in types)
            for place, copies in keys.counted(reply).items():
                for one in copies:
                    if one.type:
                        names.setdefault(type_key(one.type), one.type)
                        here = frozenset(places.get(place, ()))
                        found[type_key(one.type)].append(_Found(self._strength(one), here))
        learned = self._choices({key: found[key] for key in names if found[key]}, names, labels)
        return {
            name: self._settled(name) or learned.get(key) or TypeChoice(name, "unseen")
            for key, name in names.items()
        }

    def retype_in_parts(
        self, documents: Sequence[Document], replies: Sequence[Reply]
    ) -> tuple[Sequence[Reply], TypeChoices]:
        """For use without tuning texts. Each text's mapping is learned from other articles.

        Returns the replies with their new types, and the choices that all texts together give.
        """
        given = dict.fromkeys(one.type for reply in replies for one in reply if one.type)
        if not self.needs_texts(given):
            whole = self.learn(given, [])
            mapping = mapping_of(whole)
            return spooled(retyped(reply, mapping) for reply in replies), whole
        numbers: dict[int, int] = {}
        parts = [numbers.setdefault(g, len(numbers)) % PARTS for g in group_ids(documents).tolist()]
        step = len(documents) // MOST_TEXTS_FOR_PARTS + 1

        def without(part: int | None) -> TypeChoices:
            texts = enumerate(zip(documents, replies, strict=True))
            return self.learn(given, (t for i, t in texts if not i % step and parts[i] != part))

        mappings = {part: mapping_of(without(part)) for part in set(parts)}
        pairs = zip(replies, parts, strict=True)
        return spooled(retyped(reply, mappings[part]) for reply, part in pairs), without(None)

    def _settled(self, name: str) -> TypeChoice | None:
        key = type_key(name)
        if key in self._corrections:
            return TypeChoice(self._corrections[key], "user")
        return TypeChoice(self._spellings[key], "name") if key in self._spellings else None

    def _strength(self, one: Annotation) -> float:
        rule = next((rule for rule in self._rules if rule.field in one.scores), None)
        return turned(one.scores[rule.field], rule) if rule else inf

    def _choices(
        self, found: Mapping[str, list[_Found]], names: Mapping[str, str], labels: Counter[str]
    ) -> TypeChoices:
        """A type is left out where even its best annotations would lower the F-score."""
        nearest, best = {}, {}
        for key, own in found.items():
            met = Counter(labelled for one in own for labelled in one.labelled)
            usual = min(met, key=lambda labelled: (-met[labelled], labelled), default="")
            settled = self._settled(names[key])
            nearest[key] = to = type_key(settled.to or "") if settled else usual
            best[key] = [to in one.labelled for one in _strongest(own, labels[to])] if to else []
        right, kept = sum(map(sum, best.values())), sum(map(len, best.values()))
        least_precision = right / (kept + self._beta**2 * labels.total()) if right else 0
        choices = {}
        for key, own in found.items():
            name = self._spellings.get(nearest[key])
            helps = any(best[key]) and sum(best[key]) >= least_precision * len(best[key])
            matched = sum(nearest[key] in one.labelled for one in own)
            choices[key] = TypeChoice(name if helps else None, "texts", name, matched, len(own))
        return choices


def _types_by_place(keys: Keys) -> dict[Key, set[str]]:
    places: defaultdict[Key, set[str]] = defaultdict(set)
    for label in keys.document.labels:
        if label.type and not label.incorrect:
            places[keys.of(label)].add(type_key(label.type))
    return places


def _strongest(found: list[_Found], labels: int) -> list[_Found]:
    """As many as there are labels to find, since a threshold can cut the rest. Ties all count."""
    ranked = sorted(found, key=lambda one: -one.strength)
    weakest = ranked[min(max(labels, 1), len(ranked)) - 1].strength
    return [one for one in ranked if one.strength >= weakest]
