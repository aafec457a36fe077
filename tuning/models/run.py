from django.conf import settings
from django.db import models
from django.urls import reverse
from msgspec import Struct

from annotators.core.parameters import Parameter, Settings
from annotators.models import Endpoint
from tuning.models.corpus import Corpus
from tuning.models.fields import StructField
from tuning.models.job import Job, SpendingCap
from tuning.models.sharing import Shareable
from tuning.scoring.modes import Matching
from tuning.search.options import Options
from tuning.search.problem import Saved
from tuning.search.result import Gain, Progress, Result
from tuning.search.screened import Screened
from tuning.workflows.pace import Pace


class SourceChoice(Struct, frozen=True):
    """An annotator that the learner combines: an endpoint or a recorded output, by its id."""

    name: str
    endpoint: int | None = None
    output: int | None = None


Sources = list[SourceChoice]
Parameters = tuple[Parameter, ...]
Texts = list[str]
Screening = dict[str, Screened]


class Run(Shareable):
    """One launch: a gold standard, and a tuning for each chosen annotator."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    gold = models.ForeignKey(Corpus, models.RESTRICT, related_name="runs")
    domain = models.CharField(max_length=100)
    matching = StructField[Matching](Matching)
    options = StructField[Options](Options)
    # How its paid annotators did in the first round, by their keys. None until that is held.
    screening = StructField[Screening | None](Screening, null=True, default=dict)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Run on {self.gold}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def cap(self) -> SpendingCap | None:
        return SpendingCap.objects.filter(pk__in=self.tunings.values("job__cap")).first()


class AnnotatorChoice(models.Model):
    """An endpoint or a recorded output. The title is copied, because either may be deleted
    later."""

    endpoint = models.ForeignKey(Endpoint, models.SET_NULL, null=True, related_name="+")
    output = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=220)
    sources = StructField[Sources](Sources, default=list)

    class Meta:
        abstract = True

    @property
    def annotator(self) -> Endpoint | Corpus | None:
        return self.endpoint or self.output


class Tuning(AnnotatorChoice):
    """One annotator's part of a run. Each has its own job, so a failure does not stop the
    others."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="tunings")
    job = models.OneToOneField(Job, models.CASCADE)
    parameters = StructField[Parameters](Parameters)
    start = StructField[Settings | None](Settings, null=True)
    # Digests of the texts that shaped `start`.
    inherited = StructField[Texts](Texts, default=list)
    # The domain's settings when the search began, which the held-out texts test too.
    rival = StructField[Saved | None](Saved, null=True)
    progress = StructField[Progress | None](Progress, null=True)
    result = StructField[Result | None](Result, null=True)
    # Copied from the result, so that lists do not have to load all of it.
    action = models.CharField(max_length=20, blank=True)
    gain = StructField[Gain | None](Gain, null=True)
    # What a reader has to know about this annotator on this gold standard.
    caveat = models.TextField(blank=True)
    pace = StructField[Pace | None](Pace, null=True)
    calls_paid = models.PositiveIntegerField(default=0)
    annotator_version = models.CharField(max_length=200, blank=True)
    pta_version = models.CharField(max_length=20, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title
