import re
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.html import format_html

from tuning.actions.caps import language_models
from tuning.actions.recommending import LONGEST_DOMAIN
from tuning.actions.runs import FULL
from tuning.actions.sources import Choice, choices, learns, whereabouts
from tuning.models.corpus import Corpus
from tuning.reports.wording import BALANCES, GENETICS
from tuning.scoring.modes import MODES
from tuning.search.options import (
    BUDGETS,
    VARIANTS,
    Genetics,
    Options,
    Preset,
    own_instructions,
    usual_variants,
)
from tuning.views.spending import CapForm
from tuning.views.suiting import gold_labels

SAMPLE = "sample"
PAPER = "paper"
NO_GOLD = {"": "(choose one)"}
USUAL = Options()
BALANCE = "balance"
SCORING = ("beta", "reward_weight", "two_class", "seed")


def explained(name: str, hint: str) -> str:
    return format_html('{} <span class="hint">{}</span>', name, hint)


GIVES = {"SA": "links names and concepts", "NE": "finds names", "KW": "finds keywords"}


class RunForm(CapForm):
    instructions = forms.CharField(
        label="Your own instructions for language models (optional)",
        help_text="PTA writes the prompt, and tries it with and without each instruction that you "
        "add. Put an empty line between one instruction and the next.",
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    gold = forms.ChoiceField(
        label="Gold standard",
        help_text="Your texts, with the labels that you want for them.",
        error_messages={
            "required": "Choose the gold standard to tune on.",
            "invalid_choice": "That gold standard has been deleted. Choose another.",
        },
    )
    domain = forms.CharField(
        required=False,
        max_length=LONGEST_DOMAIN,
        help_text="The kind of text, such as “news”. The best settings are saved under this "
        "name. Leave it empty to use the gold standard's domain.",
        widget=forms.TextInput({"list": "domains"}),
    )
    annotators = forms.MultipleChoiceField(
        help_text="An annotator is a program that marks names, concepts or keywords in a text. "
        "PTA tunes each one that you tick, and tells you which is best.",
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Choose at least one annotator.",
            "invalid_choice": "One of these is no longer available to you. Choose again.",
        },
    )
    wish = forms.ChoiceField(
        label="What matters most to you?",
        required=False,
        initial=BALANCE,
        choices=[
            (BALANCE, explained("The best balance", "few wrong annotations and few missed labels")),
            ("precision", explained("Right annotations", "even if more labels are missed")),
            ("recall", explained("Finding the labels", "even if more annotations are wrong")),
        ],
        widget=forms.RadioSelect,
    )
    least = forms.FloatField(
        label="The lowest percentage that you accept",
        help_text="With 90, at least 90% of the annotations must be right, or at least 90% of the "
        "labels must be found. The result tells you if that is out of reach.",
        required=False,
        initial=90,
        min_value=1,
        max_value=100,
    )
    balance = forms.ChoiceField(
        label="The best balance means",
        required=False,
        choices=[("", "(chosen to suit the gold standard)"), *BALANCES.items()],
    )
    combined = forms.MultipleChoiceField(
        label="Annotators for the learner to combine",
        help_text="The learner is an annotator that learns from your labels. It finds out when "
        "to trust each annotator that you tick here, and the result shows what each one adds. "
        "Each text is sent to each of them at most once.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "One of these is no longer available to you."},
    )
    effort = forms.ChoiceField(choices=[(name, name) for name in (FULL, *BUDGETS, PAPER)])
    in_full = forms.BooleanField(
        required=False,
        label="Tune every annotator in full",
        help_text="Otherwise a service that falls clearly behind is stopped early, to save calls.",
    )
    from_saved = forms.BooleanField(
        required=False,
        label="Start from my saved recommendation for this domain, where I have one",
    )
    variants = forms.MultipleChoiceField(
        label="Variants of the search",
        help_text="A gold standard rarely lists every right annotation. Each variant is a search "
        "that treats the extra annotations in its own way. More variants need no more calls, so "
        "keep them all if you are unsure.",
        choices=[(name, explained(name.title(), aim)) for name, aim in VARIANTS.items()],
        initial=list(VARIANTS),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one variant."},
    )
    paper_direct = forms.BooleanField(
        required=False,
        label="Add Direct to the paper's search",
        help_text="The Direct variant is not part of the published method, so “The paper's "
        "search” leaves it out unless you tick this.",
    )
    mode = forms.ChoiceField(
        label="An annotation matches a label when",
        required=False,
        choices=[("", "(chosen to suit the gold standard)"), *MODES.items()],
    )
    whole_words = forms.BooleanField(
        required=False,
        label="Extend annotations and labels to whole words first, so that “Albert” matches "
        "“Albert's”",
    )
    beta = forms.FloatField(
        label="Weight of recall (β)",
        initial=USUAL.beta,
        help_text="Use 2 to favour finding more labels, or 0.5 to favour fewer wrong annotations.",
    )
    reward_weight = forms.FloatField(
        label="Weight of the reward (δc)",
        initial=USUAL.reward_weight,
        help_text="From 0 to 1: how much right annotations count. The penalty for wrong ones "
        "gets the rest of the weight.",
    )
    two_class = forms.NullBooleanField(
        label="Penalise only known mistakes",
        required=False,
        help_text="Known mistakes are annotations that your gold standard marks as incorrect.",
        widget=forms.Select(
            choices=[("", "When enough are known"), ("true", "Yes"), ("false", "No")]
        ),
    )
    seed = forms.IntegerField(
        initial=USUAL.seed,
        help_text="Any whole number. It fixes the random choices, so the same seed gives the "
        "same result.",
    )

    def __init__(self, user: User, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        own = list(Corpus.objects.of(user).gold())
        self.golds: dict[str, Corpus | None] = {str(gold.pk): gold for gold in own}
        labels = gold_labels(own)
        if not any(gold.sample == "wikipedia" for gold in own):
            self.golds[SAMPLE], labels[SAMPLE] = None, "The built-in Wikipedia sample"
        self.offered = {choice.choice_key: choice for choice in choices(user)}
        self._gold_labels = labels
        self._offer("gold", labels if self.data.get("gold", True) else NO_GOLD | labels)
        self._offer("annotators", {key: _label(one) for key, one in self.offered.items()})
        self.learner = next(filter(learns, self.offered.values()), None)
        others = {key: one for key, one in self.offered.items() if not learns(one)}
        self._offer("combined", {key: _label(one) for key, one in others.items() if self.learner})
        self.fields["annotators"].required = not self.combining
        for name, (label, meaning) in GENETICS.items():
            usual = getattr(USUAL.genetics, name)
            number = forms.FloatField if isinstance(usual, float) else forms.IntegerField
            self.fields[name] = number(label=label, help_text=meaning, initial=usual)

    def _offer(self, name: str, labels: dict[str, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(labels.items())

    def preset(self, initial: dict[str, Any]) -> None:
        self.initial = initial
        if not initial["gold"]:
            self._offer("gold", NO_GOLD | self._gold_labels)

    @property
    def gold_standard(self) -> Corpus | None:
        """None for the built-in sample, until the user has a copy."""
        return self.golds.get(self["gold"].value())

    @property
    def chosen(self) -> list[Choice]:
        """Choosing annotators to combine chooses the learner too."""
        ticked = self["annotators"].value()
        implied = self.learner if self.combining else None
        return [one for key, one in self.offered.items() if key in ticked or one == implied]

    @property
    def combining(self) -> list[Choice]:
        ticked = self["combined"].value() or ()
        return [one for key, one in self.offered.items() if key in ticked and not learns(one)]

    @property
    def scoring_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in SCORING]

    @property
    def genetics_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in GENETICS]

    @property
    def folded_errors(self) -> bool:
        shown = ["gold", "annotators", "combined", "wish", "least", "effort", "__all__"]
        shown += ["instructions", *CapForm.base_fields]
        return any(name not in shown for name in self.errors)

    def clean_least(self) -> float | None:
        least: float | None = self.cleaned_data["least"]
        if least is None and self.cleaned_data.get("wish") in ("precision", "recall"):
            raise forms.ValidationError("Enter a number from 1 to 100, such as 90.")
        return least

    def options(self, effort: str) -> Options:
        """From the fields that are valid. The others keep their defaults."""
        given = getattr(self, "cleaned_data", {})
        preset: Preset = "paper" if effort == PAPER else "default"
        ticked = tuple(given.get("variants", VARIANTS))
        variants = tuple(name for name in ticked if name in usual_variants(preset))
        if given.get("paper_direct") and preset == "paper":
            variants += ("direct",)
        goal = given.get("balance") or None
        if given.get("wish") in ("precision", "recall") and given.get("least"):
            goal = f"{given['wish']}:{given['least'] / 100:g}"
        return Options(
            goal=goal,
            instructions=own_instructions(re.split(r"\n\s*\n", given.get("instructions", ""))),
            preset=preset,
            budget=BUDGETS.get(effort),
            variants=variants or ticked,
            genetics=Genetics(**{name: given[name] for name in GENETICS if name in given}),
            **{name: given[name] for name in SCORING if name in given},
        )


def _label(choice: Choice) -> str:
    gives = "learns from your labels" if learns(choice) else GIVES[choice.annotator().task]
    if language_models([choice]):
        gives = "a language model, whose prompt PTA writes"
    return explained(str(choice), f"{gives}; {whereabouts(choice)}")
