from django.conf import settings
from django.db import models
from django.urls import reverse

from tuning.gold.choices import Choices, ReadAs
from tuning.gold.columns import Table
from tuning.models.corpus import Corpus
from tuning.models.fields import StructField
from tuning.models.job import Job


class Upload(models.Model):
    """Files, or an entry of the catalogue, on their way to becoming a corpus."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Corpus.Kind, default=Corpus.Kind.GOLD)
    name = models.CharField(max_length=200)
    domain = models.CharField(max_length=100, blank=True)
    sample = models.CharField(max_length=30, blank=True)
    # Whether it waits for the user to check and save it.
    previewed = models.BooleanField(default=True)

    # How the user wants it read. The reader detects whatever is left empty.
    task = models.CharField(max_length=2, blank=True)
    fragments = models.PositiveIntegerField(null=True)
    choices = StructField[Choices](Choices, default=dict)

    # Only where reading takes too long for a request.
    job = models.OneToOneField(Job, models.SET_NULL, null=True)
    corpus = models.OneToOneField(Corpus, models.CASCADE, null=True, related_name="+")
    # Whether the whole corpus has been written, so that it can be previewed and saved.
    complete = models.BooleanField(default=False)
    # Why there is no corpus.
    error = models.TextField(blank=True)
    # The choice that the error asks for, if it does.
    question = models.CharField(max_length=20, blank=True)
    read_as = StructField[ReadAs](ReadAs, default=dict)
    table = StructField[Table | None](Table, null=True)
    # The number of texts before `fragments` were drawn.
    available = models.PositiveIntegerField(null=True)
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])

    @property
    def preview(self) -> Corpus | None:
        return self.corpus if self.complete else None


class UploadPart(models.Model):
    """A piece of a file. Workers share no disk with the web server, only the database."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    # Two files of an upload may have the same name.
    file_number = models.PositiveIntegerField()
    file_name = models.CharField(max_length=255)
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"part of {self.file_name}"
