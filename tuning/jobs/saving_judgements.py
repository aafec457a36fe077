"""The job that makes a new version of the gold standard from the judgements so far."""

from typing import Any

from django.db.models import F
from msgspec.structs import replace

from tuning.actions import library
from tuning.actions.judging.version import judged_documents
from tuning.gold.document import Reading
from tuning.gold.vocabulary.labelling import with_vocabulary
from tuning.jobs.versions import next_version
from tuning.models.corpus import Corpus
from tuning.models.judgement import Candidate, Judging
from tuning.queueing.claim import Claim


def write_version(claim: Claim, judging: Judging) -> None:
    candidates = list(judging.candidates.all())

    def change(newest: Corpus) -> tuple[Reading, dict[str, Any]]:
        reading = replace(newest.reading(), documents=judged_documents(judging, candidates, newest))
        if reading.vocabulary:
            reading = with_vocabulary(reading, reading.vocabulary)
        return reading, {} if judging.from_scratch and not judging.adds_to else {
            "task": newest.task
        }

    gold = judging.adds_to or judging.gold
    # An excerpt that has no gold standard to join becomes the first version of a new one.
    Corpus.objects.filter(pk=gold.pk, kind=Corpus.Kind.EXCERPT).update(kind=Corpus.Kind.GOLD)
    next_version(claim, gold, change, lambda made: _mark_saved(judging, candidates, made))


def _mark_saved(judging: Judging, candidates: list[Candidate], made: Corpus) -> None:
    for answer in {one.answer for one in candidates}:
        changed = [one.pk for one in candidates if one.saved != one.answer == answer]
        for first in range(0, len(changed), library.BATCH):
            some = changed[first : first + library.BATCH]
            Candidate.objects.filter(pk__in=some).update(saved=answer)
    unsaved = judging.candidates.exclude(saved=F("answer")).exists()
    Judging.objects.filter(pk=judging.pk).update(saved_as=made, changed_since_saving=unsaved)
