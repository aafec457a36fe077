from django.db import models

from tuning.models.job import Job


class ModelDownload(models.Model):
    """A pretrained model that an admin is adding. It becomes an endpoint once it has worked."""

    job = models.OneToOneField(Job, models.CASCADE)
    kind = models.CharField(max_length=40)
    source = models.TextField()
    revision = models.TextField(blank=True)
    # Whether a model that has been added may move to another revision.
    update = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.source
