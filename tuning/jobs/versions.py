"""A gold standard never changes. A job that would change one writes its next version."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Max

from tuning.actions import library
from tuning.gold.document import Reading
from tuning.models.corpus import Corpus
from tuning.queueing.claim import Claim

# Takes the newest version, and returns the next one's contents and its changed fields.
Change = Callable[[Corpus], tuple[Reading, dict[str, Any]]]
# It runs in the transaction that finishes the job.
Finish = Callable[[Corpus], None]


class Overtaken(Exception):
    """Another job saved a version while this one was being written."""


def next_version(claim: Claim, gold: Corpus, change: Change, finish: Finish) -> None:
    while True:
        with suppress(Overtaken):
            return _write_after(_newest(gold), claim, change, finish)


def _newest(gold: Corpus) -> Corpus:
    own = Corpus.objects.of(gold.owner)
    return own.get(pk=own.versions_of(gold)[-1].pk)


def _write_after(newest: Corpus, claim: Claim, change: Change, finish: Finish) -> None:
    if half_written := claim.checkpoint():
        Corpus.objects.filter(pk=int(half_written), ready=False).delete()
    claim.report("Saving the new version", 0)
    reading, changed = change(newest)
    kept = {name: getattr(newest, name) for name in ("name", "domain", "sample", "vocabulary")}
    corpus = library.describe(newest.owner, reading, earlier=newest, **(kept | changed))
    corpus.pooled = newest.pooled or corpus.profile.correct > newest.profile.correct
    with claim.writing():
        corpus.save()
        claim.save(str(corpus.pk).encode())
    library.write_contents(corpus, reading, lambda done: claim.report(claim.job.phase, done))
    with claim.finishing():
        # A user's jobs take turns here.
        User.objects.select_for_update(no_key=True).get(pk=newest.owner_id)
        if _newest(newest) != newest:
            raise Overtaken
        namesakes = Corpus.objects.of(newest.owner).gold().filter(name=newest.name)
        version = (namesakes.aggregate(last=Max("version"))["last"] or newest.version) + 1
        Corpus.objects.filter(pk=corpus.pk).update(ready=True, version=version)
        finish(corpus)
