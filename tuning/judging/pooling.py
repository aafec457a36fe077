"""The job that gathers what there is to judge."""

from random import Random

from annotators.annotation import Call, Rejection
from annotators.entities import Resolve, resolve_nothing
from annotators.errors import UserError
from annotators.parameters import defaults, request_values
from annotators.wikipedia.naming import common_naming
from tuning import sources
from tuning.gold.document import Document
from tuning.judging.shuffling import SAMPLE, shuffled_pool, text_by_text
from tuning.mistakes.findings import Finding, findings_of
from tuning.mistakes.storing import BATCH, Answers, resolved_answers, resolved_documents
from tuning.models.judgement import Candidate, Judging
from tuning.models.review import SideText
from tuning.runs.claim import Claim
from tuning.scoring.modes import LINKING

# Texts asked about between two reports of progress.
STEP = 50
Found = list[tuple[int, list[Finding]]]


def gather(claim: Claim, judging: Judging) -> None:
    notes: list[str] = []
    if judging.review_id:
        claim.report("Pooling the unknown annotations", 0)
        rows = SideText.objects.filter(side__review=judging.review_id).order_by("id")
        found: Found = list(rows.values_list("place", "findings"))
    else:
        found = _ask_annotators(claim, judging, notes)
    places = sorted({place for place, _ in found})
    documents = resolved_documents(judging.gold, places, judging.matching, resolve_nothing)
    random = Random(judging.pk)
    pool = shuffled_pool(documents, found, judging.matching, random)
    drawn = len(pool)
    if judging.from_scratch:
        pool, drawn = text_by_text(pool, random), SAMPLE
    candidates = [
        Candidate(judging=judging, turn=turn, place=place, annotation=finding.annotation())
        for turn, (place, finding) in enumerate(pool)
    ]
    with claim.writing():
        judging.candidates.all().delete()
    for start in range(0, len(candidates), BATCH):
        with claim.writing():
            Candidate.objects.bulk_create(candidates[start : start + BATCH])
    with claim.finishing():
        pooled = Judging.objects.filter(pk=judging.pk)
        pooled.update(pooled=True, places=places, drawn=drawn, notes=notes)


def _ask_annotators(claim: Claim, judging: Judging, notes: list[str]) -> Found:
    gold, matching = judging.gold, judging.matching
    choices: list[sources.Choice] = [*judging.endpoints.all(), *judging.outputs.all()]
    if not choices:
        raise UserError("What was to be pooled has been deleted. Delete this, and start anew.")
    annotators = [sources.describe(choice) for choice in choices]
    resolve: Resolve = resolve_nothing
    if matching.mode in LINKING:
        resolve = common_naming([gold.profile, *annotators], gold.language)
    documents = resolved_documents(gold, judging.places, matching, resolve)
    everything = gold.documents()
    found: Found = []
    for number, choice in enumerate(choices):
        source = sources.Source(choice, everything, judging.owner, on_progress=claim.update)
        answers = _answers(claim, source, documents, number, len(choices))
        if missing := len(documents) - len(answers):
            notes.append(f"{source.annotator.title} gave no answer for {missing} of the texts.")
        for place, given in resolved_answers(answers, matching, resolve).items():
            found.append((place, findings_of(documents[place], given, matching)))
    return found


def _answers(
    claim: Claim, source: sources.Source, documents: dict[int, Document], number: int, total: int
) -> Answers:
    """At the annotator's default settings."""
    annotator, places = source.annotator, list(documents)
    settings = defaults(annotator.parameters)
    request = request_values(annotator.parameters, settings)
    answers = {}
    for start in range(0, len(places), STEP):
        claim.report(f"Asking {annotator.title}", (number + start / len(places)) / total)
        some = places[start : start + STEP]
        replies = source.fetch([Call(request, documents[place].text) for place in some])
        for place, reply in zip(some, replies, strict=True):
            if not isinstance(reply, Rejection):
                answers[place] = annotator.keep(reply, settings)
    return answers
