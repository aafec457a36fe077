"""A worker's hold on one job. Every write checks the token, so a late worker changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from django.db import transaction
from django.db.models.functions import Now

from tuning.models.job import Checkpoint, Job

REPORT_SECONDS = 0.5


class ClaimLost(Exception):
    """The job was cancelled, deleted or given to another worker."""


class Claim:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported = 0.0
        self._state: bytes | None = None

    def report(self, phase: str, fraction: float) -> None:
        """Cheap enough to call often, which is also how a cancelled job stops soon."""
        if phase != self.job.phase or monotonic() - self._reported > REPORT_SECONDS:
            self.job.phase, self.job.fraction, self._reported = phase, fraction, monotonic()
            self.update(phase=phase[: Job.LONGEST_PHASE], fraction=fraction)

    def checkpoint(self) -> bytes | None:
        saved = Checkpoint.objects.filter(job=self.job).first()
        self._state = bytes(saved.state) if saved else None
        return self._state

    def save(self, state: bytes) -> None:
        """Stores the state to resume from. Saving an unchanged state does not count as progress."""
        if state == self._state:
            self.update()
            return
        with transaction.atomic():
            self.update(saved=Now(), crashes=0)
            Checkpoint(job=self.job, state=state).save()
        self._state = state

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
        if not Job.objects.held(self.job.token).update(heartbeat=Now(), **fields):
            raise ClaimLost
