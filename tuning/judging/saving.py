"""The job that makes a new version of the gold standard from the judgements so far."""

from django.db.models import Max
from msgspec.structs import replace

from tuning import library
from tuning.judging.version import judged_documents
from tuning.models.corpus import Corpus
from tuning.models.judgement import Judging
from tuning.runs.claim import Claim


def write_version(claim: Claim, judging: Judging) -> None:
    gold = judging.gold
    if half_written := claim.checkpoint():
        Corpus.objects.filter(pk=int(half_written), ready=False).delete()
    claim.report("Saving the new version", 0)
    answers = list(judging.candidates.values_list("answer", flat=True))
    reading = replace(gold.reading(), documents=judged_documents(judging))
    correct = sum(not a.incorrect for one in reading.documents for a in one.labels)
    corpus = library.describe(
        judging.owner,
        reading,
        name=gold.name,
        domain=gold.domain,
        sample=gold.sample,
        earlier=gold,
        pooled=gold.pooled or correct > gold.profile.correct,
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
