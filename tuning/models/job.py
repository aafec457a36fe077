from typing import Self
from uuid import UUID

from django.conf import settings
from django.db import models

from annotators.core.spending import USUAL_CAP, Amount, Cap


class JobSet(models.QuerySet["Job"]):
    def held(self, token: UUID | str | None) -> Self:
        return self.filter(token=token, status=Job.Status.RUNNING)

    def unended(self) -> Self:
        """The jobs that are running or will run, unless they are cancelled."""
        return self.filter(status__in=[*Job.ACTIVE, Job.Status.PAUSED])

    def abandoned(self) -> Self:
        """Those whose run, comparison or other subject was deleted: no row points at them."""
        jobs = self
        for link in Job._meta.get_fields(include_hidden=True):
            if isinstance(link, models.ForeignObjectRel) and link.related_model is not Checkpoint:
                rows = link.field.model._base_manager
                pointing = rows.filter(**{link.field.name: models.OuterRef("pk")})
                jobs = jobs.exclude(models.Exists(pointing))
        return jobs


class SpendingCap(models.Model):
    """What the jobs of one run, comparison or collection may spend on language models together."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    most_cost = models.FloatField(null=True, default=USUAL_CAP.cost)
    most_tokens = models.BigIntegerField(null=True, default=USUAL_CAP.tokens)
    # What has been spent, with the worst case for each call whose bill is not known.
    cost = models.FloatField(default=0)
    tokens = models.BigIntegerField(default=0)
    # How many of its jobs plan for an equal share.
    parts = models.PositiveSmallIntegerField(default=1)
    reached = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.cap)

    @property
    def cap(self) -> Cap:
        return Cap(self.most_cost, self.most_tokens)

    @property
    def spent(self) -> Amount:
        return Amount(self.cost, self.tokens)


class Job(models.Model):
    """Background work. This row holds all of its state, and its RQ job carries only its id."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        # Usually waiting for a quota. It continues automatically at `not_before`.
        WAITING = "waiting"
        PAUSED = "paused"
        CANCELLED = "cancelled"
        FAILED = "failed"
        FINISHED = "finished"

    ACTIVE = (Status.QUEUED, Status.RUNNING, Status.WAITING)
    STOPPED = (Status.PAUSED, Status.CANCELLED, Status.FAILED)
    LONGEST_PHASE = 200

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20)
    cap = models.ForeignKey(SpendingCap, models.CASCADE, null=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    # Why it waits, paused or failed, for the user.
    message = models.TextField(blank=True)
    # False once it has failed for a cause that nobody can remove.
    resumable = models.BooleanField(default=True)
    phase = models.CharField(max_length=LONGEST_PHASE, blank=True)
    fraction = models.FloatField(default=0)
    token = models.UUIDField(null=True)
    not_before = models.DateTimeField(null=True)
    # These three are by the database's clock, since hosts' clocks differ.
    started = models.DateTimeField(null=True)
    saved = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(null=True)
    # Seconds of work that it lost when it last had to give way.
    lost = models.FloatField(default=0)
    # How often its process has crashed since it last passed `furthest` or saved a new checkpoint.
    crashes = models.PositiveIntegerField(default=0)
    furthest = models.FloatField(default=0)
    created = models.DateTimeField(auto_now_add=True)

    objects = JobSet.as_manager()

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def active(self) -> bool:
        return self.status in self.ACTIVE

    @property
    def stopped(self) -> bool:
        return self.status in self.STOPPED

    @property
    def at_its_cap(self) -> bool:
        return self.status == self.Status.PAUSED and bool(self.cap and self.cap.reached)

    @property
    def finished(self) -> bool:
        return self.status == self.Status.FINISHED


class Checkpoint(models.Model):
    """Kept in its own table, because pages often read the job."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    state = models.BinaryField()

    def __str__(self) -> str:
        return f"checkpoint of job {self.pk}"
