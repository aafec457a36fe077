"""Putting jobs into the queue and taking them out."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.functions import Now

from annotators.core import disk
from tuning.models.job import Job, SpendingCap
from tuning.queueing import timing
from tuning.queueing.dispatch import dispatch

CANCELLED = {"status": Job.Status.CANCELLED, "token": None, "message": ""}
PROMPT_RETRIES = 3
MOST_CRASHES = 8
RESTING = "The work was interrupted several times in a row."
CRASH_LOOP = (
    f"The work was interrupted {MOST_CRASHES} times in a row without getting any further. The "
    "likely cause is too little memory. Try fewer texts, or ask an admin to look at the server's "
    "log. Press Resume to try again."
)


def enqueue(owner: User, kind: str, cap: SpendingCap | None = None) -> Job:
    """Call in the transaction that saves what the job works on."""
    job = Job.objects.create(owner=owner, kind=kind, cap=cap)
    transaction.on_commit(dispatch)
    return job


def cancel(job: Job) -> None:
    Job.objects.filter(pk=job.pk).unended().update(**CANCELLED)


def cancel_all(owner: User) -> int:
    return Job.objects.filter(owner=owner).unended().update(**CANCELLED)


def resume(job: Job) -> None:
    stalled = [*Job.STOPPED, Job.Status.WAITING]
    resumable = Job.objects.filter(pk=job.pk, status__in=stalled, resumable=True)
    if resumable.update(status=Job.Status.QUEUED, message="", not_before=None, crashes=0):
        transaction.on_commit(dispatch)


def end_waits() -> None:
    """Queues the jobs whose quota has been reset, or whose wait after a crash is over."""
    due = Job.objects.filter(status=Job.Status.WAITING, not_before__lte=Now())
    if due.exists():
        due.update(status=Job.Status.QUEUED, message="", not_before=None)


def put_back(token: UUID | str | None, **fields: object) -> None:
    """Takes a running job from its worker, and queues it to go on from its checkpoint."""
    if token and Job.objects.held(token).update(status=Job.Status.QUEUED, token=None, **fields):
        dispatch()


def recover(token: UUID | str | None) -> None:
    """Puts back a job whose process died, unless it keeps dying at the same point."""
    job = Job.objects.held(token).first()
    if job is None:
        return
    if disk.is_full(settings.PTA_HOME):
        wait_for_space(token)
        return
    crashes = 1 if job.fraction > job.furthest else job.crashes + 1
    held = Job.objects.held(token)
    if crashes <= PROMPT_RETRIES:
        put_back(token, crashes=crashes, furthest=max(job.furthest, job.fraction))
    elif crashes < MOST_CRASHES:
        later = Now() + timedelta(seconds=timing.REST)
        held.update(
            status=Job.Status.WAITING,
            token=None,
            crashes=crashes,
            not_before=later,
            message=RESTING,
        )
    else:
        held.update(status=Job.Status.FAILED, token=None, message=CRASH_LOOP)


def wait_for_space(token: UUID | str | None) -> None:
    later = Now() + timedelta(seconds=timing.REST)
    waiting = {"status": Job.Status.WAITING, "not_before": later, "message": disk.DISK_FULL}
    Job.objects.held(token).update(token=None, **waiting)
