"""Keeps jobs moving, whatever happened to their workers or to Redis. Several may run at once."""

import logging
from datetime import timedelta
from time import monotonic
from uuid import UUID

from django.db.models.functions import Now

from tuning.actions import uploads, vocabularies
from tuning.models.job import Job
from tuning.queueing import queue, spending, timing, turns
from tuning.queueing.dispatch import dispatch

CLEAN_UP_SECONDS = 3600

logger = logging.getLogger(__name__)


class Sweeper:
    def __init__(self) -> None:
        self._silent: set[UUID | None] = set()
        self._clean_up_at = monotonic()
        self._workers_free_at = dict.fromkeys(turns.LANES, monotonic())

    def sweep(self) -> None:
        self._delete_abandoned()
        self._recover_silent()
        queue.end_waits()
        dispatch()
        for lane in turns.LANES:
            self._make_room(lane)
        if monotonic() >= self._clean_up_at:
            self._clean_up_at = monotonic() + CLEAN_UP_SECONDS
            uploads.clean_up()
            spending.clean_up()
            vocabularies.clean_up()

    def _delete_abandoned(self) -> None:
        if abandoned := list(Job.objects.filter(status__in=Job.ACTIVE).abandoned()):
            Job.objects.filter(pk__in=[job.pk for job in abandoned]).delete()

    def _recover_silent(self) -> None:
        """Waits for a second sweep, because after the computer has slept, even a live worker needs
        a moment to send its heartbeat."""
        long_ago = Now() - timedelta(seconds=timing.SILENCE)
        silent = list(Job.objects.filter(status=Job.Status.RUNNING, heartbeat__lt=long_ago))
        for job in silent:
            if job.token in self._silent:
                logger.warning("The worker of %s has stopped responding", job)
                queue.recover(job.token)
        self._silent = {job.token for job in silent}

    def _make_room(self, lane: str) -> None:
        """Where jobs were still waiting at the last sweeps, every worker is busy."""
        waiting = turns.waiting_in_order(lane)
        if not waiting:
            self._workers_free_at[lane] = max(self._workers_free_at[lane], monotonic())
        elif monotonic() > self._workers_free_at[lane] + timing.SWEEP * 1.5:
            self._give_way(lane, waiting[0])

    def _give_way(self, lane: str, waiting: Job) -> None:
        if giving_way := turns.next_to_give_way(lane, waiting):
            job, unsaved = giving_way
            queue.put_back(job.token, lost=unsaved)
            self._workers_free_at[lane] = monotonic() + timing.GRACE
