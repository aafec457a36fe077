"""Starting, cancelling and resuming jobs."""

from contextlib import suppress

import django_rq
from django.contrib.auth.models import User
from django.db import transaction
from redis import RedisError

from tuning.models.job import Job


def enqueue(owner: User, kind: str) -> Job:
    """Call in the transaction that saves what the job works on."""
    job = Job.objects.create(owner=owner, kind=kind)
    transaction.on_commit(wake)
    return job


def cancel(job: Job) -> None:
    stoppable = Job.objects.filter(pk=job.pk, status__in=[*Job.ACTIVE, Job.Status.PAUSED])
    stoppable.update(status=Job.Status.CANCELLED, token=None, message="")


def resume(job: Job) -> None:
    resumable = Job.objects.filter(pk=job.pk, status__in=[*Job.STOPPED, Job.Status.WAITING])
    resumable.update(status=Job.Status.QUEUED, message="", not_before=None)
    transaction.on_commit(wake)


def wake() -> None:
    with suppress(RedisError):
        django_rq.get_queue().enqueue("tuning.runs.worker.work", job_timeout=-1)
