"""The list of comparisons, and the form for a new one."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_GET, require_http_methods

from tuning.actions import comparisons
from tuning.actions.belonging import golds_of
from tuning.actions.sources import outputs_among
from tuning.models.comparison import Comparison
from tuning.scoring.modes import MODES
from tuning.views.comparisons.form import ComparisonForm
from tuning.views.navigation import UserRequest
from tuning.views.ticking import suiting_annotators


@require_GET
def index(request: UserRequest) -> HttpResponse:
    own = Comparison.objects.filter(owner=request.user).select_related("job")
    page = Paginator(own.defer("plan", "findings"), 20).get_page(request.GET.get("page"))
    return render(request, "comparisons/list.html", {"page": page})


@require_http_methods(["GET", "POST"])
def new(request: UserRequest) -> HttpResponse:
    """The address may preset any field, and `output=ID` ticks that output's system."""
    if request.method == "POST":
        form = ComparisonForm(request.user, request.POST)
        if form.is_valid():
            query = urlencode({name: request.POST.getlist(name) for name in form.fields}, True)
            return redirect(comparisons.launch(request.user, form.proposal, query, form.cap))
    else:
        form = ComparisonForm(request.user)
        form.initial = request.GET.dict() | _ticked(request, form)
    return render(request, "comparisons/new.html", {"form": form})


def _ticked(request: UserRequest, form: ComparisonForm) -> dict[str, list[str]]:
    asked = {f"output:{pk}" for pk in request.GET.getlist("output")}
    outputs = {
        one: parts[0]
        for parts in form.systems.values()
        for one in outputs_among(parts)
        if one.choice_key in asked
    }
    newest_first = list(reversed(form.golds.values()))
    golds = [form.golds[key] for key in request.GET.getlist("gold") if key in form.golds]
    golds = golds or [gold for one in outputs for gold in golds_of(one, newest_first)[:1]]
    if not golds and not outputs and len(newest_first) == 1:
        golds = newest_first
    entering = request.GET.getlist("enter") + [f"default:{p.choice_key}" for p in outputs.values()]
    suiting = suiting_annotators(request.user, golds)
    return {
        "gold": [str(gold.pk) for gold in golds],
        "enter": entering or [f"{kind}:{key}" for key in suiting for kind in ("default", "tuned")],
    }


@require_GET
def cost(request: UserRequest) -> HttpResponse:
    form = ComparisonForm(request.user, request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        costs = comparisons.costs(form.proposal)
        context |= {
            "costs": costs,
            "pairs": [
                (system, gold, parts)
                for gold, found in comparisons.pairing(form.proposal).items()
                for system, parts in found.items()
                if form.systems[system][1:]
            ],
            "outside": [endpoint for endpoint, _ in costs if endpoint.outside],
            "match": MODES[form.match_mode],
        }
    return render(request, "comparisons/cost.html", context)
