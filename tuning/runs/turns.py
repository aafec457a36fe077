"""Fairness: which job goes next, and which gives way when no worker is free."""

from collections import Counter
from datetime import UTC, datetime

from django.db.models import Max
from django.db.models.functions import Now

from tuning.models.job import Job
from tuning.runs import timing

# Someone sits waiting for these, so they go before the same user's runs.
QUICK = {"import"}
# Hours of work that has no checkpoint, started only by admins.
NEVER_GIVES_WAY = {"linker-index"}
NEVER = datetime.min.replace(tzinfo=UTC)


def waiting_in_order() -> list[Job]:
    """Users with the fewest jobs running come first, then those who were served longest ago."""
    waiting = list(Job.objects.filter(status=Job.Status.QUEUED))
    owners = Job.objects.filter(owner__in={job.owner_id for job in waiting})
    running = Counter(owners.filter(status=Job.Status.RUNNING).values_list("owner", flat=True))
    served = dict(owners.values_list("owner").annotate(last=Max("started")))
    return sorted(
        waiting,
        key=lambda job: (
            running[job.owner_id],
            served.get(job.owner_id) or NEVER,
            job.kind not in QUICK,
            job.started or NEVER,
            job.pk,
        ),
    )


def next_to_give_way() -> tuple[Job, float] | None:
    """A running job that has had its turn while another is owed one, and the seconds it will lose.

    A turn lasts twice what the job lost last time, so even one without checkpoints gets done.
    """
    running = list(Job.objects.filter(status=Job.Status.RUNNING).annotate(now=Now()))
    held = Counter(job.owner_id for job in running)
    had_their_turn = [
        (job, (job.now - (job.saved or job.now)).total_seconds())
        for job in running
        if job.kind not in NEVER_GIVES_WAY
        and (job.now - (job.started or job.now)).total_seconds() > max(timing.TURN, 2 * job.lost)
    ]
    had_their_turn.sort(key=lambda pair: (-held[pair[0].owner_id], pair[1]))
    for waiting in waiting_in_order():
        for job, unsaved in had_their_turn:
            if held[job.owner_id] > held[waiting.owner_id] or (
                job.owner_id == waiting.owner_id and waiting.kind in QUICK and job.kind not in QUICK
            ):
                return job, unsaved
    return None
