"""Judging unknown annotations, one key at a time."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from annotators.core.errors import UserError
from annotators.core.spending import USUAL_CAP
from tuning.actions import sources
from tuning.actions.caps import language_models
from tuning.actions.collections.judging import delete_judging
from tuning.actions.judging import answers
from tuning.judging.estimate import FEWEST, FEWEST_TEXTS
from tuning.models.corpus import Corpus
from tuning.models.judgement import Candidate, Judging
from tuning.search.options import VARIANTS
from tuning.views.judging import state
from tuning.views.mistakes.pages import own_review
from tuning.views.navigation import UserRequest
from tuning.views.ticking import suiting_annotators

USUAL_TEXTS = 100
MOST_TEXTS = 5_000


class PoolForm(forms.Form):
    annotators = forms.MultipleChoiceField(
        label="Which annotators should make suggestions?",
        help_text="Each one uses its default settings.",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one annotator."},
    )
    texts = forms.IntegerField(
        label="How many texts should they annotate?",
        help_text="The texts are picked at random. Each text is sent once to each annotator, "
        "unless its reply is already stored.",
        min_value=1,
        max_value=MOST_TEXTS,
    )

    def __init__(self, data: Any, gold: Corpus, choices: dict[str, sources.Choice]) -> None:
        texts = min(gold.profile.texts, USUAL_TEXTS)
        learners = [key for key, choice in choices.items() if sources.learns(choice)]
        ticked = learners or suiting_annotators(gold.owner, [gold])
        super().__init__(data, initial={"annotators": ticked, "texts": texts})
        field = self.fields["annotators"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = [(key, _label(choice)) for key, choice in choices.items()]


class AnswerForm(forms.Form):
    turn = forms.IntegerField(min_value=0, required=False)
    answer = forms.ChoiceField(choices=Candidate.Answer.choices, required=False)
    undo = forms.IntegerField(min_value=0, required=False)


@require_http_methods(["GET", "POST"])
def from_corpus(request: UserRequest, corpus_id: int) -> HttpResponse:
    gold = get_object_or_404(Corpus.objects.of(request.user).gold(), pk=corpus_id)
    choices = {
        choice.choice_key: choice
        for choice in sources.choices(request.user)
        if gold.vocabulary_id or not sources.learns(choice)
    }
    form = PoolForm(request.POST if request.method == "POST" else None, gold, choices)
    if form.is_valid():
        chosen = [choices[key] for key in form.cleaned_data["annotators"]]
        try:
            texts = form.cleaned_data["texts"]
            return redirect(answers.judge_annotators(request.user, gold, chosen, texts))
        except UserError as error:
            form.add_error(None, str(error))
    begun = gold.judgings.only("created", "gold", "changed_since_saving")
    return render(request, "judging/new.html", {"gold": gold, "form": form, "begun": begun})


@require_http_methods(["GET", "POST"])
def from_review(request: UserRequest, review_id: int) -> HttpResponse:
    review = own_review(request, review_id)
    if request.method == "POST" or Judging.objects.filter(review=review).exists():
        return redirect(answers.judge_review(request.user, review))
    return render(request, "judging/new.html", {"gold": review.gold, "review": review})


@require_GET
def page(request: UserRequest, judging_id: int) -> HttpResponse:
    return render(request, "judging/page.html", _context(_own(request, judging_id)))


@require_POST
def answer(request: UserRequest, judging_id: int) -> HttpResponse:
    judging, form = _own(request, judging_id), AnswerForm(request.POST)
    if not (judging.pooled and form.is_valid()):
        return HttpResponseBadRequest(
            "PTA did not understand that answer. Go back and reload the page."
        )
    given = form.cleaned_data
    if given["undo"] is not None:
        answers.undo(judging, given["undo"])
    elif given["answer"]:
        answers.answer(judging, given["turn"], given["answer"])
    if "HX-Request" in request.headers:
        return render(request, "judging/desk.html", _context(judging))
    return redirect(judging)


@require_POST
def save(request: UserRequest, judging_id: int) -> HttpResponse:
    judging = _own(request, judging_id)
    answers.save_version(judging)
    return redirect(judging)


@require_POST
def delete(request: UserRequest, judging_id: int) -> HttpResponse:
    judging = _own(request, judging_id)
    delete_judging(judging)
    messages.success(request, "The judgements have been deleted. Versions that you saved are kept.")
    return redirect(judging.collection or judging.gold)


def _own(request: UserRequest, judging_id: int) -> Judging:
    judgings = Judging.objects.select_related("gold", "job", "saved_as")
    return get_object_or_404(judgings, pk=judging_id, owner=request.user)


def _context(judging: Judging) -> dict[str, Any]:
    if not judging.pooled:
        return {"judging": judging}
    standing = state.standing(judging)
    return {
        "judging": judging,
        "standing": standing,
        "question": state.question(judging),
        "fewest": FEWEST,
        "fewest_texts": FEWEST_TEXTS,
        "variant_meaning": standing.estimate and VARIANTS[standing.estimate.variant],
    }


def _label(choice: sources.Choice) -> str:
    if sources.learns(choice):
        return f"{choice} (finds your vocabulary’s concepts)"
    cap = f"; it will use no more than {USUAL_CAP}" if language_models([choice]) else ""
    return f"{choice} ({sources.whereabouts(choice)}{cap})"
