from django.conf import settings
from django.db import models


class Job(models.Model):
    """Background work. This row is the truth about it; Redis only wakes workers."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        # For a quota: it goes on by itself at `not_before`.
        WAITING = "waiting"
        PAUSED = "paused"
        CANCELLED = "cancelled"
        FAILED = "failed"
        FINISHED = "finished"

    ACTIVE = (Status.QUEUED, Status.RUNNING, Status.WAITING)
    STOPPED = (Status.PAUSED, Status.CANCELLED, Status.FAILED)

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    # Why it waits, paused or failed, for the user.
    message = models.TextField(blank=True)
    phase = models.CharField(max_length=200, blank=True)
    fraction = models.FloatField(default=0)
    token = models.UUIDField(null=True)
    heartbeat = models.DateTimeField(null=True)
    not_before = models.DateTimeField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def active(self) -> bool:
        return self.status in self.ACTIVE

    @property
    def stopped(self) -> bool:
        return self.status in self.STOPPED

    @property
    def finished(self) -> bool:
        return self.status == self.Status.FINISHED


class Checkpoint(models.Model):
    """Apart from its job, which pages read often."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    state = models.BinaryField()

    def __str__(self) -> str:
        return f"checkpoint of job {self.pk}"
