"""Texts that a user wants annotated, and their annotations."""

from collections.abc import Iterator
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse

from annotators.core.errors import UserError
from annotators.models import Endpoint, ReplySet
from tuning.collection.rows import Frame, Gives
from tuning.collection.texts import Annotated, Choices, Sheet, Text
from tuning.gold.document import Label
from tuning.models.fields import StructField
from tuning.models.job import Job
from tuning.models.recommendation import Recommendation

# Few, since a text may be a whole book.
ROWS_AT_ONCE = 200


class Collection(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)

    choices = StructField[Choices](Choices, default=Choices)
    reading = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    # Why it could not be read.
    error = models.TextField(blank=True)
    # Empty until all its texts are stored.
    sheet = StructField[Sheet | None](Sheet, null=True)
    notes = models.JSONField(default=list)
    size = models.PositiveIntegerField(default=0)
    characters = models.PositiveBigIntegerField(default=0)
    # Those of its `size` that cannot be annotated, such as a PDF without text.
    unread = models.PositiveIntegerField(default=0)

    recommendation = models.ForeignKey(Recommendation, models.SET_NULL, null=True, related_name="+")
    started = models.DateTimeField(null=True)
    endpoints = models.ManyToManyField(Endpoint, related_name="+")
    # What services have answered for its texts.
    reply_set = models.OneToOneField(ReplySet, models.SET_NULL, null=True, related_name="+")
    # These three describe the annotations even after the recommendation is deleted.
    title = models.CharField(max_length=330, blank=True)
    language = models.CharField(max_length=20, default="en")
    gives = StructField[Gives](Gives, default=Gives)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])

    @property
    def frame(self) -> Frame:
        assert self.sheet
        return Frame(self.sheet, self.gives, self.title, self.language)

    def locked(self) -> "Collection":
        """As it is now. Another tab waits until the transaction ends."""
        if now := Collection.objects.select_for_update().filter(pk=self.pk).first():
            return now
        raise UserError("This collection has been deleted.")


class CollectionPart(models.Model):
    """A piece of an uploaded file. It is kept until the annotating starts."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="parts")
    file_number = models.PositiveIntegerField()
    file_name = models.CharField(max_length=255)
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"part of {self.file_name}"


class TextSet(models.QuerySet["CollectionText"]):
    def waiting(self) -> Self:
        return self.filter(state=CollectionText.State.WAITING)

    def done(self) -> Self:
        return self.filter(state=CollectionText.State.DONE)

    def with_problems(self) -> Self:
        return self.filter(state__in=[CollectionText.State.FAILED, CollectionText.State.UNREAD])

    def annotated(self) -> Iterator[Annotated]:
        """A text that still waits has a problem too, so that it never passes for an empty one."""
        rows = self.values_list("text", "labels", "state", "problem")
        for text, labels, state, problem in rows.iterator(chunk_size=ROWS_AT_ONCE):
            waits = state == CollectionText.State.WAITING
            yield Annotated(text, labels, "It has not been annotated yet." if waits else problem)


class CollectionText(models.Model):
    class State(models.TextChoices):
        UNREAD = "unread"
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="texts", db_index=False)
    place = models.PositiveIntegerField()
    state = models.CharField(max_length=8, choices=State)
    # Ties the text to its stored replies.
    digest = models.CharField(max_length=24)
    length = models.PositiveIntegerField()
    # That of its least certain annotation.
    lowest_score = models.FloatField(null=True)
    problem = models.TextField(blank=True)
    labels = StructField[list[Label]](list[Label], default=list)
    text = StructField[Text](Text)

    objects = TextSet.as_manager()

    class Meta:
        ordering = ["place"]
        constraints = [
            models.UniqueConstraint(fields=["collection", "place"], name="one_collected_a_place")
        ]

    def __str__(self) -> str:
        return f"text {self.place} of collection {self.collection_id}"


class Share(models.Model):
    """A stretch of a collection's texts that one job annotates, so that all workers can help."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="shares")
    job = models.OneToOneField(Job, models.CASCADE)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    class Meta:
        ordering = ["start"]

    def __str__(self) -> str:
        return f"texts {self.start} to {self.end} of collection {self.collection_id}"


class Workbook(models.Model):
    """A large collection's Excel file. Its parts are complete once its job has finished."""

    collection = models.OneToOneField(Collection, models.CASCADE, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE)
    # How many texts were still to be annotated when it was asked for.
    waiting = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"workbook of collection {self.collection_id}"


class WorkbookPart(models.Model):
    workbook = models.ForeignKey(Workbook, models.CASCADE, related_name="parts")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"part of workbook {self.workbook_id}"
