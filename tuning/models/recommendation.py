from django.conf import settings as django_settings
from django.db import models
from django.urls import reverse

from annotators.core.parameters import Parameter, Settings, carried_over, defaults, dropped
from annotators.knowledge.type_mapping import TypeMapping
from annotators.models import Endpoint
from tuning.models.corpus import Corpus
from tuning.models.fields import StructField
from tuning.models.run import AnnotatorChoice, Parameters, Texts, Tuning
from tuning.scoring.type_learning import TypeChoices, mapping_of
from tuning.search.result import Gain
from tuning.workflows.pace import Pace


class Recommendation(AnnotatorChoice):
    """An entry in the history of one user's settings for a domain and an annotator."""

    owner = models.ForeignKey(django_settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    domain = models.CharField(max_length=100)
    tuning = models.OneToOneField(Tuning, models.SET_NULL, null=True)
    parameters = StructField[Parameters](Parameters)
    settings = StructField[Settings](Settings)
    gain = StructField[Gain](Gain)
    gold = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+", db_index=False)
    language = models.CharField(max_length=20, default="en")
    gold_name = models.CharField(max_length=220)
    held_out_texts = models.PositiveIntegerField()
    # No later run or comparison may count the texts with these digests as held out.
    shaped_by = StructField[Texts](Texts)
    # Above 0 where it holds a fitted annotator, which has learned from so many texts.
    learned_texts = models.PositiveIntegerField(default=0)
    current = models.BooleanField(default=False)
    # Of a domain's current entries, the one to use.
    best = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    type_choices = StructField[TypeChoices](TypeChoices, default=dict)
    # False where the user has corrected the types since `gain` was measured.
    types_tested = models.BooleanField(default=True)
    # What a thousand texts cost with these settings, where its run measured that.
    pace = StructField[Pace | None](Pace, null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "domain", annotator],
                condition=models.Q(current=True),
                name=f"one_current_per_{annotator}",
            )
            for annotator in ("endpoint", "output")
        ]

    def __str__(self) -> str:
        return f"{self.title} for {self.domain}"

    def get_absolute_url(self) -> str:
        return reverse("recommendation", args=[self.pk])

    @property
    def is_default(self) -> bool:
        return not self.learned_texts and self.settings == defaults(self.parameters)

    @property
    def type_mapping(self) -> TypeMapping:
        return mapping_of(self.type_choices)

    @property
    def changes_types(self) -> bool:
        return any(name != to for name, to in self.type_mapping.items())

    @property
    def holds_examples(self) -> bool:
        """Whether it keeps labelled texts to show to a language model."""
        return bool(self.learned_texts) and "examples" in self.settings

    @property
    def is_recorded(self) -> bool:
        """Whether it needs a recorded output, and so cannot take new texts."""
        return bool(self.output_id) or any(one.output for one in self.sources)

    def endpoints_used(self) -> list[Endpoint]:
        """Those that get a new text: its own, and those that it combines."""
        ids = [self.endpoint_id, *(one.endpoint for one in self.sources)]
        return list(Endpoint.objects.filter(pk__in=[pk for pk in ids if pk]))

    @property
    def dropped(self) -> list[Parameter]:
        """The parameters that an admin has since removed or changed."""
        if not self.endpoint or self.endpoint.is_language_model:
            return []
        return dropped(self.parameters, self.endpoint.annotator().parameters)

    @property
    def settings_now(self) -> Settings:
        """Under the names that the parameters have now: an admin may have renamed some."""
        if not self.endpoint or self.endpoint.is_language_model:
            return self.settings
        return carried_over(self.settings, self.parameters, self.endpoint.annotator().parameters)
