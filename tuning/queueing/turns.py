"""Fairness: which job goes next, and which gives way when no worker is free."""

from collections import Counter
from datetime import UTC, datetime

from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Now

from tuning.models.job import Job
from tuning.queueing import timing

# Each lane is an RQ queue with workers of its own.
LANES = LONG, QUICK = ("long", "quick")
_FILES = Q(kind__in=["import", "vocabulary", "attachment", "collection", "workbook"])
# A user is waiting for these jobs, and they call no annotator.
QUICK_WORK = _FILES | Q(judging__pooled=True) | Q(judging__review__isnull=False)
# Long work that has no checkpoint, started only by admins.
NEVER_GIVES_WAY = {"linker-index", "model"}
NEVER = datetime.min.replace(tzinfo=UTC)


def in_lane(lane: str) -> QuerySet[Job]:
    return Job.objects.filter(QUICK_WORK) if lane == QUICK else Job.objects.exclude(QUICK_WORK)


def waiting_in_order(lane: str) -> list[Job]:
    """Users with the fewest jobs running come first, then those who were served longest ago."""
    waiting = list(in_lane(lane).filter(status=Job.Status.QUEUED))
    owners = in_lane(lane).filter(owner__in={job.owner_id for job in waiting})
    running = Counter(owners.filter(status=Job.Status.RUNNING).values_list("owner", flat=True))
    served = dict(owners.values_list("owner").annotate(last=Max("started")))
    return sorted(
        waiting,
        key=lambda job: (
            running[job.owner_id],
            served.get(job.owner_id) or NEVER,
            job.started or NEVER,
            job.pk,
        ),
    )


def next_to_give_way(lane: str, waiting: Job) -> tuple[Job, float] | None:
    """A running job that has had its turn while `waiting` is owed one, and the seconds it loses.

    A turn lasts twice what the job lost last time, so even one without checkpoints gets done.
    """
    running = list(in_lane(lane).filter(status=Job.Status.RUNNING).annotate(now=Now()))
    held = Counter(job.owner_id for job in running)
    had_their_turn = [
        (job, (job.now - (job.saved or job.now)).total_seconds())
        for job in running
        if job.kind not in NEVER_GIVES_WAY
        and held[job.owner_id] > held[waiting.owner_id]
        and (job.now - (job.started or job.now)).total_seconds() > max(timing.TURN, 2 * job.lost)
    ]
    return min(had_their_turn, key=lambda pair: (-held[pair[0].owner_id], pair[1]), default=None)
