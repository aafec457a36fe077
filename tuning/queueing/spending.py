"""A job pays for language models from its cap's row, which other jobs and workers may share."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from msgspec import to_builtins

from annotators.core.spending import Amount, Cap, CapReached, Purse
from tuning.models.job import Job, SpendingCap
from tuning.queueing import queue


class JobPurse(Purse):
    how_to_raise = "Raise the cap to continue. Nothing is lost."

    def __init__(self, job: Job) -> None:
        self._job = job
        self.parts = job.cap.parts if job.cap else 1

    @property
    def name(self) -> str:
        return str(self._job.cap_id)

    @property
    def cap(self) -> Cap:
        return self._row().get().cap

    @property
    def spent(self) -> Amount:
        return self._row().get().spent

    @transaction.atomic
    def reserve(self, amount: Amount) -> bool:
        row = self._row().select_for_update(no_key=True).first()
        if not row or not row.cap.covers(row.spent + amount):
            return False
        self.give_back(Amount() - amount)
        return True

    def give_back(self, amount: Amount) -> None:
        self._row().update(cost=F("cost") - amount.cost, tokens=F("tokens") - amount.tokens)

    def reached(self, why: str) -> CapReached:
        self._row().update(reached=True)
        return super().reached(why)

    def _row(self) -> QuerySet[SpendingCap]:
        """Work that was started without a cap has the usual one."""
        job = self._job
        if not job.cap_id:
            job.cap = SpendingCap.objects.create(owner_id=job.owner_id)
            Job.objects.filter(pk=job.pk).update(cap=job.cap)
        return SpendingCap.objects.filter(pk=job.cap_id or 0)


@transaction.atomic
def change_cap(row: SpendingCap, cap: Cap) -> None:
    """The jobs that it has stopped go on."""
    rows = SpendingCap.objects.filter(pk=row.pk)
    rows.update(most_cost=cap.cost, most_tokens=cap.tokens, reached=False)
    for job in Job.objects.filter(cap=row, status=Job.Status.PAUSED):
        queue.resume(job)


def as_json(row: SpendingCap | None) -> dict[str, Any] | None:
    return {"cap": to_builtins(row.cap), "spent": to_builtins(row.spent)} if row else None


def clean_up() -> None:
    SpendingCap.objects.exclude(pk__in=Job.objects.exclude(cap=None).values("cap")).delete()
