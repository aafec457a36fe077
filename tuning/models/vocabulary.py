from collections.abc import Collection, Iterable
from typing import Self

import msgspec
from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import models
from django.urls import reverse

from tuning.gold.document import ReadingProblem
from tuning.gold.vocabulary import lookup
from tuning.gold.vocabulary.entries import LONGEST_KEY, Entry
from tuning.models.fields import StructField
from tuning.models.job import Job

_ENTRY = msgspec.json.Decoder(Entry)


class VocabularySet(models.QuerySet["Vocabulary"]):
    def of(self, user: User | AnonymousUser) -> Self:
        return self.filter(owner_id=user.pk or 0).defer("problems")

    def usable(self) -> Self:
        return self.filter(saved=True, complete=True)


class Vocabulary(models.Model):
    """A user's own concepts. They never change: a new release is another vocabulary."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    # The job that reads its files.
    job = models.OneToOneField(Job, models.SET_NULL, null=True)
    # Whether all its concepts have been written.
    complete = models.BooleanField(default=False)
    # False while it is only a preview.
    saved = models.BooleanField(default=False)
    format = models.CharField(max_length=100, blank=True)
    checksum = models.CharField(max_length=64, blank=True)
    # How many concepts are in use, and how many are not any more.
    size = models.PositiveIntegerField(default=0)
    retired = models.PositiveIntegerField(default=0)
    synonyms = models.PositiveIntegerField(default=0)
    # The languages of its concepts' names, the most common first.
    languages = models.JSONField(default=list)
    problems = StructField[list[ReadingProblem]](list[ReadingProblem], default=list)
    created = models.DateTimeField(auto_now_add=True)

    objects = VocabularySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("vocabulary", args=[self.pk])

    def in_language(self, language: str) -> lookup.Vocabulary:
        return lookup.Vocabulary(lambda: list(self.entries()), self.checksum, language)

    def entries(self, first: int = 0, last: int | None = None) -> Iterable[Entry]:
        rows = self.concepts.filter(place__gte=first).order_by("place")
        rows = rows if last is None else rows.filter(place__lte=last)
        return map(_ENTRY.decode, rows.values_list("entry", flat=True).iterator())

    def names_of(self, keys: Collection[str], language: str) -> dict[str, str]:
        rows = self.concepts.filter(key__in=keys).values_list("key", "entry")
        return {key: _ENTRY.decode(entry).name(language) for key, entry in rows}


class VocabularyPart(models.Model):
    """A piece of a file as it was uploaded, which is what its owner downloads."""

    vocabulary = models.ForeignKey(Vocabulary, models.CASCADE, related_name="parts")
    file_name = models.CharField(max_length=255)
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"part of {self.file_name}"


class VocabularyConcept(models.Model):
    vocabulary = models.ForeignKey(
        Vocabulary, models.CASCADE, related_name="concepts", db_index=False
    )
    place = models.PositiveIntegerField()
    key = models.CharField(max_length=LONGEST_KEY)
    # An `Entry` as JSON.
    entry = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["vocabulary", "place"], name="one_concept_a_place")
        ]
        indexes = [models.Index(fields=["vocabulary", "key"], name="concepts_by_key")]

    def __str__(self) -> str:
        return self.key


class Attachment(models.Model):
    """The work of making a gold standard's next version, whose labels are a vocabulary's."""

    gold = models.ForeignKey("Corpus", models.CASCADE, related_name="attachments")
    vocabulary = models.ForeignKey(Vocabulary, models.CASCADE, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE)
    result = models.ForeignKey("Corpus", models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"attachment {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("attachment", args=[self.pk])
