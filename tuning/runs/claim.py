"""A worker's hold on one job. Every write checks the token, so a late worker changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from django.db import transaction
from django.utils import timezone

from tuning.models.job import Checkpoint, Job

REPORT_SECONDS = 0.5


class ClaimLost(Exception):
    """The job was cancelled, deleted or given to another worker."""


class Claim:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported = 0.0

    def report(self, phase: str, fraction: float) -> None:
        """Cheap enough to call often, which is also how a cancelled job stops soon."""
        if phase != self.job.phase or monotonic() - self._reported > REPORT_SECONDS:
            self.job.phase, self.job.fraction, self._reported = phase, fraction, monotonic()
            self.update(phase=phase, fraction=fraction)

    def checkpoint(self) -> bytes | None:
        saved = Checkpoint.objects.filter(job=self.job).first()
        return bytes(saved.state) if saved else None

    def save(self, state: bytes) -> None:
        """Keeps the state to resume from. The job may have to give way to others here."""
        with self.writing():
            Checkpoint(job=self.job, state=state).save()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that happens only while the job is still this worker's."""
        with transaction.atomic():
            self.update()
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction that stores the result, and with it finishes the job."""
        with self.writing():
            yield
            Checkpoint.objects.filter(job=self.job).delete()
            self.update(status=Job.Status.FINISHED, token=None, fraction=1)

    def update(self, **fields: Any) -> None:
        held = Job.objects.filter(pk=self.job.pk, token=self.job.token, status=Job.Status.RUNNING)
        if not held.update(heartbeat=timezone.now(), **fields):
            raise ClaimLost
