from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, cast

from django import forms
from django.contrib.auth.models import User
from django.utils.text import capfirst

from annotators.core.english import counted
from annotators.core.errors import UserError
from tuning.actions import comparisons
from tuning.actions.caps import check_cap, language_models
from tuning.actions.sources import Choice, learns, whereabouts
from tuning.comparison.plan import USUAL_TEXTS, ComparisonPlan, Entrant
from tuning.models.corpus import Corpus
from tuning.models.recommendation import Recommendation
from tuning.scoring.modes import MODES
from tuning.search.options import BUDGETS
from tuning.views.spending import CapForm
from tuning.views.suiting import gold_labels


class Row(NamedTuple):
    """One annotator on the form, with a checkbox for each of its settings that can be compared."""

    name: str
    hint: str
    parts: Sequence[Choice]
    boxes: list[tuple[str, str]]


class ComparisonForm(CapForm):
    gold = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        label="Gold standards",
        help_text="The labelled texts that every annotator is scored on.",
        error_messages={
            "required": "Choose at least one gold standard.",
            "invalid_choice": "A gold standard that you chose is no longer available. Choose "
            "again.",
        },
    )
    enter = forms.MultipleChoiceField(
        error_messages={
            "required": "Choose at least two annotators, or one annotator with two different "
            "settings.",
            "invalid_choice": "An annotator that you chose is no longer available. Choose again.",
        }
    )
    texts = forms.IntegerField(
        min_value=1,
        max_value=1_000_000,
        initial=USUAL_TEXTS,
        label="Maximum number of texts to score in each gold standard",
        help_text="If a gold standard has more texts, PTA picks this many at random. With more "
        "texts, it can detect smaller differences.",
    )
    budget = forms.TypedChoiceField(
        coerce=int,
        choices=[
            (calls, f"{name.title()}: {counted(calls, 'call')}") for name, calls in BUDGETS.items()
        ],
        initial=BUDGETS["quick"],
        label="Effort of “tuned now”",
        help_text="The most calls for each annotator on each gold standard. A call sends one "
        "text to the annotator.",
    )
    mode = forms.ChoiceField(
        required=False,
        choices=[
            ("", "(chosen to suit the gold standards and annotators)"),
            *((key, f"{key}: {how}") for key, how in MODES.items()),
        ],
        label="An annotation is right when",
    )
    whole_words = forms.BooleanField(
        required=False, label="Extend annotations to whole words first"
    )
    seed = forms.IntegerField(
        min_value=0,
        max_value=2**32,
        initial=0,
        help_text="Any whole number. It fixes the random choices, so the same seed gives the "
        "same texts and the same result.",
    )

    def __init__(self, user: User, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.systems = comparisons.systems_of(user)
        self.entrants: dict[str, Entrant] = {}
        self.rows: list[Row] = []
        # The endpoints that the ticked entrants ask, once that is known.
        self.asked: Collection[object] = ()
        current = Recommendation.objects.filter(owner=user, current=True)
        saved = list(current.select_related("endpoint", "output"))
        for system in self.systems:
            self._offer(system, saved)
        self.golds = {str(gold.pk): gold for gold in Corpus.objects.of(user).gold().order_by("id")}
        offered = {
            "gold": list(gold_labels(list(self.golds.values())).items()),
            "enter": [(key, key) for key in self.entrants],
        }
        for name, choices in offered.items():
            cast(forms.ChoiceField, self.fields[name]).choices = choices

    def clean(self) -> None:
        if self.errors.keys() - CapForm.base_fields.keys():
            return
        data = self.cleaned_data
        chosen = [entrant for key, entrant in self.entrants.items() if key in data["enter"]]
        plan = ComparisonPlan(
            chosen,
            data["texts"],
            data["mode"] or None,
            data["whole_words"],
            data["budget"],
            data["seed"],
        )
        systems = {entrant.system: self.systems[entrant.system] for entrant in chosen}
        golds = [gold for key, gold in self.golds.items() if key in data["gold"]]
        self.proposal = comparisons.Proposal(golds, systems, plan)
        try:
            self.match_mode = comparisons.check(self.proposal)
            self.asked = dict(comparisons.costs(self.proposal))
            check_cap(self.cap, self.asked)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None

    def _offer(self, system: str, saved: list[Recommendation]) -> None:
        parts = self.systems[system]
        first, key = parts[0], parts[0].choice_key
        boxes = {
            f"default:{key}": ("Default", Entrant.at_default(system)),
            f"tuned:{key}": ("Tuned now", Entrant.tuned_now(system)),
        }
        if learns(first) or language_models([first]):
            del boxes[f"default:{key}"]
        hint = counted(len(parts), "recorded output") if parts[1:] else capfirst(whereabouts(first))
        for entry in (entry for entry in saved if entry.annotator in parts):
            entrant = comparisons.saved_entrant(system, entry)
            boxes[f"saved:{entry.pk}"] = (f"Saved for {entry.domain}", entrant)
        self.entrants |= {value: entrant for value, (_, entrant) in boxes.items()}
        labels = [(value, label) for value, (label, _) in boxes.items()]
        self.rows.append(Row(system, hint, parts, labels))
