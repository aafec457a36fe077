"""What a user does to a judging."""

from collections.abc import Sequence
from random import Random

from django.contrib.auth.models import User
from django.db import transaction

from annotators.calling.wikipedia_access import online
from tuning.actions import sources
from tuning.models.corpus import Corpus
from tuning.models.judgement import Judging
from tuning.models.review import Review
from tuning.queueing import queue
from tuning.workflows.matching import matching_for


@transaction.atomic
def judge_review(owner: User, review: Review) -> Judging:
    """The judging of a result's unmatched annotations. It is started if there is none yet."""
    Review.objects.select_for_update().get(pk=review.pk)
    if begun := Judging.objects.filter(review=review).first():
        return begun
    judging = Judging.objects.create(
        owner=owner,
        gold=review.gold,
        matching=review.matching,
        review=review,
        job=queue.enqueue(owner, "judging"),
    )
    judging.endpoints.set(review.endpoints)
    return judging


@transaction.atomic
def judge_annotators(
    owner: User, gold: Corpus, choices: Sequence[sources.Choice], texts: int
) -> Judging:
    """Starts a job that collects these annotators' answers for a random sample of texts."""
    everything = range(gold.profile.texts)
    judging = Judging.objects.create(
        owner=owner,
        gold=gold,
        matching=matching_for(
            gold.profile, gold.language, [one.annotator(gold.language) for one in choices], online
        ),
        # The sample is always the same, so that stored replies can be reused.
        places=sorted(Random(gold.pk).sample(everything, len(everything))[:texts]),
        job=queue.enqueue(owner, "judging"),
    )
    judging.endpoints.set(sources.endpoints_among(choices))
    judging.outputs.set(sources.outputs_among(choices))
    return judging


@transaction.atomic
def answer(judging: Judging, turn: int, given: str) -> None:
    """If a form is sent twice, only the first answer counts."""
    if judging.candidates.filter(turn=turn, answer="").update(answer=given):
        _note_change(judging)


@transaction.atomic
def undo(judging: Judging, turn: int) -> None:
    if judging.candidates.filter(turn=turn).exclude(answer="").update(answer=""):
        _note_change(judging)


@transaction.atomic
def save_version(judging: Judging) -> None:
    earlier = Judging.objects.select_for_update().get(pk=judging.pk).job
    if judging.pooled and not earlier.active:
        job = queue.enqueue(judging.owner, "judging")
        Judging.objects.filter(pk=judging.pk).update(job=job)
        earlier.delete()


def _note_change(judging: Judging) -> None:
    judging.changed_since_saving = True
    judging.save(update_fields=["changed_since_saving"])
