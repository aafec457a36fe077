"""A person's judgements of pooled annotations."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from annotators.core.annotation import Annotation
from annotators.models import Endpoint
from tuning.models.collection import Collection
from tuning.models.corpus import Corpus
from tuning.models.fields import StructField
from tuning.models.job import Job
from tuning.models.review import Review
from tuning.scoring.modes import Matching


class Judging(models.Model):
    """A pool of unknown annotations: those of a result, or those of annotators asked for it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    gold = models.ForeignKey(Corpus, models.RESTRICT, related_name="judgings")
    # Where `gold` is an excerpt: its collection, and the gold standard that it joins when saved.
    collection = models.ForeignKey(Collection, models.SET_NULL, null=True, related_name="judgings")
    adds_to = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")
    matching = StructField[Matching](Matching)
    review = models.OneToOneField(Review, models.SET_NULL, null=True)
    endpoints = models.ManyToManyField(Endpoint, related_name="+")
    outputs = models.ManyToManyField(Corpus, related_name="+")
    # The texts that the annotators are asked about; once pooled, those that any answered.
    places = models.JSONField(default=list)
    # The first job pools. Each later one saves a version.
    job = models.OneToOneField(Job, models.CASCADE)
    pooled = models.BooleanField(default=False)
    # The first `drawn` candidates are a simple random sample of the pool. With 0, they come
    # text by text.
    drawn = models.PositiveIntegerField(default=0)
    # Sentences on texts that an annotator gave no answer for.
    notes = models.JSONField(default=list)
    saved_as = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")
    changed_since_saving = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Judgements on {self.gold}"

    def get_absolute_url(self) -> str:
        return reverse("judging", args=[self.pk])

    @property
    def from_scratch(self) -> bool:
        return not self.gold.profile.labels


class Candidate(models.Model):
    """An annotation to judge. The annotator that made it is not recorded."""

    class Answer(models.TextChoices):
        CORRECT = "correct"
        INCORRECT = "incorrect"
        UNSURE = "unsure"

    judging = models.ForeignKey(Judging, models.CASCADE, related_name="candidates", db_index=False)
    turn = models.PositiveIntegerField()
    place = models.PositiveIntegerField()
    annotation = StructField[Annotation](Annotation)
    answer = models.CharField(max_length=10, choices=Answer, blank=True)
    # The answer when the pool was last saved.
    saved = models.CharField(max_length=10, choices=Answer, blank=True)

    class Meta:
        ordering = ["turn"]
        constraints = [models.UniqueConstraint(fields=["judging", "turn"], name="one_a_turn")]

    def __str__(self) -> str:
        return f"candidate {self.turn} of judging {self.judging_id}"
