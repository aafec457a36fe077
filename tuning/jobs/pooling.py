"""The job that gathers what there is to judge."""

from collections import defaultdict
from functools import partial
from random import Random

from msgspec.structs import replace

from annotators.core.annotation import Annotation, Rejection
from annotators.core.errors import DeadEnd, UserError
from annotators.core.parameters import defaults
from annotators.knowledge.entities import renamed
from tuning.actions import sources
from tuning.actions.entity_names import look_up, remember_names
from tuning.actions.judging.naming import resolver
from tuning.actions.reviews import BATCH, documents_of
from tuning.gold.document import Document
from tuning.judging.unknowns import profile_of, text_by_text, unknowns
from tuning.mistakes.findings import Answers
from tuning.models.judgement import Candidate, Judging
from tuning.models.review import SideText
from tuning.queueing.claim import Claim
from tuning.scoring.modes import LINKING
from tuning.scoring.namings import with_resolved_labels
from tuning.search.briefing import briefed
from tuning.search.problem import TuningProblem
from tuning.workflows.annotate import annotate
from tuning.workflows.suggesting import from_vocabulary


def gather(claim: Claim, judging: Judging) -> None:
    notes: list[str] = []
    sides = _of_review(judging) if judging.review_id else _ask_annotators(claim, judging, notes)
    claim.report("Collecting the annotations to judge", claim.job.fraction)
    places = sorted(set[int]().union(*sides))
    documents = dict(documents_of(judging.gold, places))
    sides = [_in_common_naming(judging, documents, side) for side in sides]
    random = Random(judging.pk)
    pool = unknowns(judging.gold.profile, documents, sides, judging.matching)
    random.shuffle(pool)
    drawn = len(pool)
    if judging.from_scratch:
        pool, drawn = text_by_text(pool, random), 0
    look_up((annotation.entity for _, annotation in pool), judging.gold.language, claim.update)
    candidates = [
        Candidate(judging=judging, turn=turn, place=place, annotation=annotation)
        for turn, (place, annotation) in enumerate(pool)
    ]
    with claim.writing():
        judging.candidates.all().delete()
        remember_names(judging.gold, documents.values())
    for start in range(0, len(candidates), BATCH):
        with claim.writing():
            Candidate.objects.bulk_create(candidates[start : start + BATCH])
    with claim.finishing():
        pooled = Judging.objects.filter(pk=judging.pk)
        pooled.update(pooled=True, places=places, drawn=drawn, notes=notes)


def _in_common_naming(judging: Judging, documents: dict[int, Document], side: Answers) -> Answers:
    """Renames the labels of the `documents` too."""
    language = judging.gold.language
    given = profile_of(side, language)
    if not given.with_entities or not (judging.gold.profile.with_entities or judging.from_scratch):
        return side
    try:
        resolve = resolver(judging, [given])
    except UserError:
        if judging.matching.mode in LINKING:
            raise
        # These entities cannot be compared with the gold standard's, so only words are judged.
        return {place: [replace(a, entity=None) for a in own] for place, own in side.items()}
    resolved = with_resolved_labels(list(documents.values()), resolve, language)
    documents |= zip(list(documents), resolved, strict=True)
    return dict(zip(side, renamed(list(side.values()), resolve, language), strict=True))


def _of_review(judging: Judging) -> list[Answers]:
    sides: defaultdict[int, dict[int, list[Annotation]]] = defaultdict(dict)
    for row in SideText.objects.filter(side__review=judging.review_id).order_by("id").iterator():
        # Older results have only their findings.
        found = [one.annotation() for one in row.findings if one.kind != "missed"]
        sides[row.side_id][row.place] = row.annotations or found
    return list(sides.values())


def _ask_annotators(claim: Claim, judging: Judging, notes: list[str]) -> list[Answers]:
    """At their default settings."""
    choices: list[sources.Choice] = [*judging.endpoints.all(), *judging.outputs.all()]
    if not choices or not judging.places:
        raise DeadEnd(
            "The annotations to judge came from something that has been deleted. Delete these "
            "judgements and start again."
        )
    gold = judging.gold.dataset()
    sides: list[Answers] = []
    for number, choice in enumerate(choices):
        annotator = sources.answering(choice, gold, judging.owner, claim.update)
        if sources.learns(choice):
            claim.report("Reading the vocabulary", number / len(choices))
            annotator = from_vocabulary(annotator, gold)
        problem = TuningProblem(gold.documents, annotator, judging.matching)
        annotator = briefed(annotator, problem, gold, None)
        report = partial(_report, claim, annotator.title, number, len(choices), len(judging.places))
        texts = (gold.documents[place].text for place in judging.places)
        answers = annotate(annotator, texts, defaults(annotator.parameters), report)
        placed = zip(judging.places, answers, strict=True)
        sides.append({place: one for place, one in placed if not isinstance(one, Rejection)})
        if missing := len(judging.places) - len(sides[-1]):
            notes.append(f"{annotator.title} gave no answer for {missing} of the texts.")
    return sides


def _report(claim: Claim, title: str, number: int, annotators: int, texts: int, done: int) -> None:
    claim.report(f"Asking {title}", (number + done / texts) / annotators)
