"""The new-run page, and the home page's one click."""

from math import inf
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from annotators.core.errors import UserError
from annotators.models import Endpoint
from annotators.services.chat.language_model import tuned_parameters
from tuning.actions.costs import cost
from tuning.actions.library import sample_corpus
from tuning.actions.runs import FULL, launch, usual_effort
from tuning.actions.sources import endpoints_among
from tuning.models.corpus import Corpus
from tuning.search.budget import estimate_calls, total_calls
from tuning.search.checks import check_options
from tuning.search.options import BUDGETS, Options
from tuning.views.navigation import UserRequest
from tuning.views.runs.forms import PAPER, RunForm
from tuning.views.runs.presetting import preset, reticked, used_up
from tuning.views.suiting import warnings

EFFORTS = {name: name.title() for name in (*BUDGETS, FULL)} | {PAPER: "The paper's search"}
# Near enough for the estimate, before the sample has been cut.
SAMPLE_TEXTS = 2_200


class Effort(NamedTuple):
    name: str
    title: str
    calls: int
    time: str


@require_http_methods(["GET", "POST"])
def new(request: UserRequest) -> HttpResponse:
    if request.method == "GET":
        form = RunForm(request.user)
        form.preset(preset(form, request))
        return render(request, "runs/new.html", _page(request, form))
    form = RunForm(request.user, request.POST)
    if form.is_valid():
        given = form.cleaned_data
        try:
            run = launch(
                request.user,
                form.gold_standard or sample_corpus(request.user),
                given["domain"],
                form.chosen,
                form.options(given["effort"]),
                given["mode"] or None,
                given["whole_words"],
                given["from_saved"],
                form.combining,
                given["in_full"],
                cap=form.cap,
            )
            return redirect(run)
        except UserError as error:
            form.add_error(None, str(error))
    return render(request, "runs/new.html", _page(request, form))


@require_POST
def estimate(request: UserRequest) -> HttpResponse:
    """The part of the form that is updated when the other choices change."""
    form = RunForm(request.user, request.POST)
    following = reticked(form, request)
    form = following or form
    form.is_valid()
    context = _costs(request, form) | {"reticked": following is not None}
    return render(request, "runs/effort.html", context)


@require_POST
def sample(request: UserRequest) -> HttpResponse:
    linker = get_object_or_404(Endpoint.objects.usable_by(request.user), name="wiki-linker")
    try:
        return redirect(launch(request.user, sample_corpus(request.user), "", [linker], Options()))
    except UserError as error:
        return render(request, "home.html", {"problem": error, "has_linker": True})


def _page(request: UserRequest, form: RunForm) -> dict[str, Any]:
    return {"domains": Corpus.objects.of(request.user).domains(), **_costs(request, form)}


def _costs(request: UserRequest, form: RunForm) -> dict[str, Any]:
    gold = form.gold_standard
    endpoints = endpoints_among(form.chosen)
    usual = usual_effort([*form.chosen, *form.combining])
    efforts = _efforts(form, endpoints, gold.profile.texts if gold else SAMPLE_TEXTS)
    # The preselection follows the annotators until the user picks another effort.
    picked = form["effort"].value()
    others = {one.name for one in efforts} - {form.data.get("usual_effort")}
    doubts = list(warnings(gold, [one.annotator() for one in endpoints])) if gold else []
    return {
        "form": form,
        "warnings": doubts + ([] if form.non_field_errors() else used_up(request.user, form)),
        "efforts": efforts,
        "usual_effort": usual,
        "effort": picked if picked in others else usual,
        "outside": [
            one for one in dict.fromkeys(endpoints + endpoints_among(form.combining)) if one.outside
        ],
    }


def _efforts(form: RunForm, endpoints: list[Endpoint], texts: int) -> list[Effort]:
    combined = endpoints_among(form.combining)
    facts = [
        (one, tuned_parameters(one.annotator()), one.calls_left_today())
        for one in dict.fromkeys(endpoints + combined)
    ]
    efforts = []
    for name, title in EFFORTS.items():
        if name == FULL and not any(one.annotator().free for one in form.chosen):
            continue
        options = form.options(name)
        try:
            check_options(options)
        except UserError:
            options = Options(preset=options.preset, budget=options.budget)
        costs = []
        for one, parameters, left in facts:
            calls = (one in endpoints) * estimate_calls(parameters, texts, options, one.built_in)
            if one in combined:
                calls = int(min(calls + texts, inf if one.built_in else total_calls(options)))
            costs.append(cost(one, one.calls_needed(calls, texts), left))
        slowest = max(costs, key=lambda one: (one.days, one.seconds), default=None)
        calls = max([options.budget or 0, *(one.calls for one in costs)])
        efforts.append(Effort(name, title, calls, slowest.time if slowest else ""))
    return efforts
