"""Keeps RQ's queues equal to the queued jobs, with the one whose turn it is at the front."""

from contextlib import suppress
from secrets import token_hex

import django_rq
from django.conf import settings
from redis import RedisError
from rq import Queue

from annotators.core import disk
from tuning.models.job import Job
from tuning.queueing import turns

SHOWN_SECONDS = 3600


def dispatch() -> None:
    """If Redis cannot be reached now, the sweeper does this again later."""
    if disk.is_full(settings.PTA_HOME):
        # No job could even be claimed.
        return
    with suppress(RedisError):
        for lane in turns.LANES:
            queue = django_rq.get_queue(lane)
            # RQ is read first, so that a job that is queued meanwhile does not look stale.
            _match(queue, queue.job_ids, turns.waiting_in_order(lane))


def deliver(queue: Queue, job: Job) -> str:
    """Only the job's number goes to Redis. Each delivery has its own id, as two may overlap."""
    return queue.enqueue(
        "tuning.jobs.worker.run",
        job.pk,
        job_id=f"{job.kind}-{job.pk}-{token_hex(4)}",
        description=str(job),
        job_timeout=-1,
        result_ttl=SHOWN_SECONDS,
        failure_ttl=SHOWN_SECONDS,
    ).id


def _match(queue: Queue, listed: list[str], waiting: list[Job]) -> None:
    delivered = {int(rq_id.split("-")[-2]): rq_id for rq_id in listed}
    wanted = [delivered.get(job.pk) or deliver(queue, job) for job in waiting]
    # `remove` is false for a job that a worker has just taken.
    for rq_id in set(listed) - set(wanted):
        if queue.remove(rq_id) and (stale := queue.fetch_job(rq_id)):
            stale.delete()
    if listed and wanted and listed[0] != wanted[0] and queue.remove(wanted[0]):
        queue.push_job_id(wanted[0], at_front=True)
