"""Keeps jobs moving, whatever happened to their workers or to Redis. Several may run at once."""

import logging
from datetime import timedelta
from time import monotonic
from uuid import UUID

import django_rq
from django.db.models.functions import Now

from tuning import uploads
from tuning.models.job import Job
from tuning.runs import queue, timing, turns

CLEAN_UP_SECONDS = 3600

logger = logging.getLogger(__name__)


class Sweeper:
    def __init__(self) -> None:
        self._silent: set[UUID | None] = set()
        self._workers_free_at = self._clean_up_at = monotonic()

    def sweep(self) -> None:
        self._delete_abandoned()
        self._recover_silent()
        queue.end_waits()
        self._find_workers()
        if monotonic() >= self._clean_up_at:
            self._clean_up_at = monotonic() + CLEAN_UP_SECONDS
            uploads.clean_up()

    def _delete_abandoned(self) -> None:
        if abandoned := list(Job.objects.filter(status__in=Job.ACTIVE).abandoned()):
            Job.objects.filter(pk__in=[job.pk for job in abandoned]).delete()

    def _recover_silent(self) -> None:
        """On the second sight: after a computer's sleep, a live worker needs a moment to beat."""
        long_ago = Now() - timedelta(seconds=timing.SILENCE)
        silent = list(Job.objects.filter(status=Job.Status.RUNNING, heartbeat__lt=long_ago))
        for job in silent:
            if job.token in self._silent:
                logger.warning("The worker of %s has gone silent", job)
                queue.recover(job.token)
        self._silent = {job.token for job in silent}

    def _find_workers(self) -> None:
        """Repeats lost wake-ups. Where wake-ups lie unread, every worker is busy."""
        waiting = Job.objects.filter(status=Job.Status.QUEUED).count()
        unread = django_rq.get_queue().count if waiting else 0
        for _ in range(waiting - unread):
            queue.wake()
        if not unread:
            self._workers_free_at = max(self._workers_free_at, monotonic())
        elif monotonic() > self._workers_free_at + timing.SWEEP * 1.5:
            self._make_room()

    def _make_room(self) -> None:
        if giving_way := turns.next_to_give_way():
            job, unsaved = giving_way
            queue.put_back(job.token, lost=unsaved)
            self._workers_free_at = monotonic() + timing.GRACE
