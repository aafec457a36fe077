"""The annotations that a gold standard says nothing about, each as the question to ask."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from annotators.core.annotation import Annotation
from tuning.gold.document import Document, Label
from tuning.gold.profile import Profile, profile
from tuning.judging.labels import as_label, keeps_offsets, question_of
from tuning.mistakes.findings import Answers
from tuning.scoring.keys import Keys, mention_of
from tuning.scoring.modes import Matching, fitting_modes
from tuning.scoring.pairing import unjudged

Pool = list[tuple[int, Annotation]]


def unknowns(
    gold: Profile, documents: Mapping[int, Document], sides: Sequence[Answers], matching: Matching
) -> Pool:
    """Each with its text's place, and only once however many annotators gave it."""
    found = [one for side in sides for one in _of_side(gold, documents, side, matching)]
    with_offsets = keeps_offsets(gold, (annotation for _, annotation in found))
    pool: dict[object, tuple[int, Annotation]] = {}
    for place, annotation in found:
        keys = Keys(documents[place], matching)
        question = question_of(as_label(annotation, keys, with_offsets), keys)
        pool.setdefault((place, question), (place, annotation))
    return list(pool.values())


def text_by_text(pool: Pool, random: Random) -> Pool:
    """Whole texts in a random order, because only a finished text can be saved."""
    turns = {place: random.random() for place, _ in pool}
    return sorted(pool, key=lambda candidate: turns[candidate[0]])


def profile_of(answers: Answers, language: str) -> Profile:
    given = (a for annotations in answers.values() for a in annotations)
    labels = tuple(Label(a.start, a.end, a.mention, a.entity, type=a.type) for a in given)
    return profile([Document("", labels)], language)


def _of_side(
    gold: Profile, documents: Mapping[int, Document], answers: Answers, matching: Matching
) -> Iterator[tuple[int, Annotation]]:
    """A comparison's mode may pass over places and entities that a tuning then counts."""
    usual = fitting_modes(gold, [profile_of(answers, matching.language)])[:1]
    matchings = [replace(matching, mode=mode) for mode in dict.fromkeys([matching.mode, *usual])]
    for place, annotations in answers.items():
        document = documents[place]
        for one in matchings:
            for annotation in unjudged(document, annotations, one):
                yield place, _asked(annotation, document, gold)


def _asked(annotation: Annotation, document: Document, gold: Profile) -> Annotation:
    """With an entity and a type only where the gold standard has a use for them."""
    return Annotation(
        annotation.start,
        annotation.end,
        mention_of(annotation, document.text),
        annotation.entity if gold.with_entities or not gold.labels else None,
        type=annotation.type if gold.types or not gold.labels else None,
    )
