from collections.abc import Collection, Iterator
from typing import NamedTuple, Self, cast

import msgspec
from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import models
from django.urls import reverse

from annotators.core.annotator import TASKS, Task
from annotators.core.spool import spooled
from tuning.gold.dataset import Dataset
from tuning.gold.document import Document, Reading, ReadingProblem
from tuning.gold.profile import Profile
from tuning.gold.recorded import RecordedOutput
from tuning.models.fields import StructField
from tuning.models.vocabulary import Vocabulary

_DOCUMENT = msgspec.json.Decoder(Document)


class CorpusSet(models.QuerySet["Corpus"]):
    def of(self, user: User | AnonymousUser) -> Self:
        return self.filter(owner_id=user.pk or 0, ready=True).exclude(kind=Corpus.Kind.EXCERPT)

    def gold(self) -> Self:
        return self.filter(kind=Corpus.Kind.GOLD)

    def outputs(self) -> Self:
        return self.filter(kind=Corpus.Kind.OUTPUT)

    def domains(self) -> list[str]:
        named = self.exclude(domain="").order_by("domain")
        return list(named.values_list("domain", flat=True).distinct())

    def versions_of(self, corpus: "Corpus") -> list["Corpus"]:
        """Its earlier and later versions and itself, the oldest first."""
        corpora = list(self.order_by("id").only("name", "version", "earlier", "created"))
        first: dict[int | None, int] = {}
        for one in corpora:
            first[one.pk] = first.get(one.earlier_id, one.pk)
        return [one for one in corpora if first[one.pk] == first.get(corpus.pk)]


class Corpus(models.Model):
    """A gold standard or a recorded output. Its texts never change: judging makes a new version."""

    class Kind(models.TextChoices):
        GOLD = "gold"
        OUTPUT = "output"
        # A few texts of a collection, which only their judging shows.
        EXCERPT = "excerpt"

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.GOLD)
    name = models.CharField(max_length=200)
    domain = models.CharField(max_length=100, blank=True)
    task = models.CharField(max_length=2, choices=list(TASKS.items()), default="SA")
    language = models.CharField(max_length=20, default="en")
    format = models.CharField(max_length=100)
    credit = models.TextField(blank=True)
    profile = StructField[Profile](Profile)
    # Its name in the catalogue, if it came from there.
    sample = models.CharField(max_length=30, blank=True)
    # What each export leaves out, as sentences. Finding that out takes a pass over all texts.
    left_out = models.JSONField(default=dict)
    version = models.PositiveIntegerField(default=1)
    earlier = models.ForeignKey("self", models.SET_NULL, null=True, related_name="later")
    # Whether the labels were made by judging annotators' outputs, which makes recall look higher.
    pooled = models.BooleanField(default=False)
    # The concepts that a gold standard's labels name.
    vocabulary = models.ForeignKey(Vocabulary, models.RESTRICT, null=True, related_name="golds")
    # False while its texts are being written, in batches, and while it is only a preview.
    ready = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    objects = CorpusSet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name if self.version == 1 else f"{self.name} (version {self.version})"

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.pk])

    @property
    def is_output(self) -> bool:
        return self.kind == self.Kind.OUTPUT

    @property
    def choice_key(self) -> str:
        """Names an output in forms and in the API. No endpoint's name has a colon."""
        return f"output:{self.pk}"

    def annotator(self, language: str = "en") -> RecordedOutput:
        """Describes an output as an annotator, for texts in this language."""
        own = language if self.profile.titles_follow_gold else self.language
        return RecordedOutput(str(self), self.profile, own, cast(Task, self.task))

    def dataset(self) -> Dataset:
        return Dataset(str(self), self.reading(), self.profile, cast(Task, self.task), self.pooled)

    def reading(self) -> Reading:
        language = "" if self.profile.titles_follow_gold else self.language
        return Reading(
            self.format,
            spooled(StoredDocuments(self)),
            language=language,
            credit=self.credit,
            vocabulary=self.vocabulary.in_language(self.language) if self.vocabulary else None,
        )

    def documents(self) -> list[Document]:
        return list(StoredDocuments(self))

    def streamed(self) -> "Streamed":
        """What an export needs of a reading, with no more than a batch of texts in memory."""
        return Streamed(StoredDocuments(self), self.language, self.credit)

    def documents_at(self, places: Collection[int]) -> dict[int, Document]:
        rows = self.texts.filter(place__in=places).order_by("place")
        return {
            place: _DOCUMENT.decode(row) for place, row in rows.values_list("place", "document")
        }


class StoredDocuments:
    """Each pass over them reads the database."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def __len__(self) -> int:
        return self._corpus.profile.texts

    def __iter__(self) -> Iterator[Document]:
        rows = self._corpus.texts.order_by("place").values_list("document", flat=True)
        return map(_DOCUMENT.decode, rows.iterator())


class Streamed(NamedTuple):
    documents: StoredDocuments
    language: str
    credit: str


class CorpusText(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="texts", db_index=False)
    place = models.PositiveIntegerField()
    # Ties the text to its stored replies.
    digest = models.CharField(max_length=24)
    # A `Document` as JSON.
    document = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "place"], name="one_text_a_place")]
        indexes = [models.Index(fields=["digest"], name="texts_by_digest")]

    def __str__(self) -> str:
        return f"text {self.place} of corpus {self.corpus_id}"


class CorpusProblem(models.Model):
    """Kept in its own table, because a file can have as many problems as labels."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="problems")
    problem = StructField[ReadingProblem](ReadingProblem)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.problem.place}: {self.problem.message}"
