"""The job that makes a new version of the gold standard from the judgements so far."""

from collections import defaultdict

from django.db.models import Max
from msgspec.structs import replace

from annotators.annotation import Annotation
from annotators.errors import UserError
from tuning import library
from tuning.gold.document import Document
from tuning.judging.labels import with_judgements
from tuning.models.corpus import Corpus
from tuning.models.judgement import Candidate, Judging
from tuning.runs.claim import Claim


def write_version(claim: Claim, judging: Judging) -> None:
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
