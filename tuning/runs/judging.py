"""The two jobs of a judging: to pool what there is to judge, and to save a new version."""

from collections import defaultdict
from random import Random

from django.db.models import Max
from msgspec.structs import replace

from annotators.annotation import Annotation, Call, Rejection
from annotators.entities import resolve_nothing
from annotators.errors import UserError
from annotators.parameters import defaults, request_values
from annotators.wikipedia.naming import common_naming
from tuning import library, sources
from tuning.gold.document import Document
from tuning.judging.labels import with_judgements
from tuning.judging.pool import SAMPLE, shuffled_pool, text_by_text
from tuning.mistakes.findings import Finding, findings_of
from tuning.mistakes.storing import BATCH, Answers, resolved_answers, resolved_documents
from tuning.models.corpus import Corpus
from tuning.models.judgement import Candidate, Judging
from tuning.models.review import SideText
from tuning.runs.claim import Claim
from tuning.scoring.modes import LINKING

# Texts asked about between two reports of progress.
STEP = 50
Found = list[tuple[int, list[Finding]]]


def work(claim: Claim) -> None:
    judging = Judging.objects.select_related("gold", "owner").get(job=claim.job)
    (_save_version if judging.pooled else _pool)(claim, judging)


def _pool(claim: Claim, judging: Judging) -> None:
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
    choices = [*judging.endpoints.all(), *judging.outputs.all()]
    if not choices:
        raise UserError("What was to be pooled has been deleted. Delete this, and start anew.")
    annotators = [sources.describe(choice) for choice in choices]
    resolve = resolve_nothing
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


def _save_version(claim: Claim, judging: Judging) -> None:
    gold = judging.gold
    if half_written := claim.checkpoint():
        Corpus.objects.filter(pk=int(half_written), ready=False).delete()
    claim.report("Saving the new version", 0)
    answers = list(judging.candidates.values_list("answer", flat=True))
    reading = replace(gold.reading(), documents=_judged_documents(judging))
    corpus = library.describe(
        judging.owner,
        reading,
        name=gold.name,
        domain=gold.domain,
        sample=gold.sample,
        earlier=gold,
        pooled=gold.pooled or Candidate.Answer.CORRECT in answers,
        **({} if judging.from_scratch else {"task": gold.task}),
    )
    with claim.writing():
        corpus.save()
        claim.save(str(corpus.pk).encode())
    library.write_contents(corpus, reading, lambda done: claim.report(claim.job.phase, done))
    with claim.finishing():
        namesakes = Corpus.objects.of(judging.owner).gold().filter(name=gold.name)
        version = (namesakes.aggregate(last=Max("version"))["last"] or gold.version) + 1
        Corpus.objects.filter(pk=corpus.pk).update(ready=True, version=version)
        changed = answers != list(judging.candidates.values_list("answer", flat=True))
        Judging.objects.filter(pk=judging.pk).update(saved_as=corpus, changed_since_saving=changed)


def _judged_documents(judging: Judging) -> list[Document]:
    judged: defaultdict[int, list[tuple[Annotation, bool]]] = defaultdict(list)
    unfinished = set()
    for place, annotation, answer in judging.candidates.values_list(
        "place", "annotation", "answer"
    ):
        if not answer:
            unfinished.add(place)
        elif answer != Candidate.Answer.UNSURE:
            judged[place].append((annotation, answer == Candidate.Answer.CORRECT))
    documents = judging.gold.documents()
    # Without labels of its own, a text that is half judged would make right answers look wrong.
    places = (
        sorted({*judging.places} - unfinished) if judging.from_scratch else range(len(documents))
    )
    if not any(place in judged for place in places):
        raise UserError("There is nothing to save yet. Judge some more, and then save again.")
    return [with_judgements(documents[p], judged.get(p, ()), judging.matching) for p in places]
