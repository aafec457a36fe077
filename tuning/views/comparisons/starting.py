"""The list of comparisons, and the form for a new one."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_GET, require_http_methods

from tuning import comparing
from tuning.models.comparison import Comparison
from tuning.scoring.modes import MODES
from tuning.sources import choice_key
from tuning.views.comparisons.form import ComparisonForm
from tuning.views.navigation import UserRequest
from tuning.views.suiting import usual_annotators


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
            return redirect(comparing.launch(request.user, form.proposal, query))
    else:
        form = ComparisonForm(request.user)
        asked = {f"output:{pk}" for pk in request.GET.getlist("output")}
        ticked = [
            f"default:{choice_key(parts[0])}"
            for parts in form.systems.values()
            if asked.intersection(map(choice_key, parts))
        ]
        only = list(form.golds) if len(form.golds) == 1 else []
        golds = request.GET.getlist("gold") or only
        usual = usual_annotators(form.golds.get(golds[0]) if golds else None)
        form.initial = request.GET.dict() | {
            "gold": golds,
            "enter": request.GET.getlist("enter") + ticked
            or [f"{kind}:{key}" for key in usual for kind in ("default", "tuned")],
        }
    return render(request, "comparisons/new.html", {"form": form})


@require_GET
def cost(request: UserRequest) -> HttpResponse:
    form = ComparisonForm(request.user, request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        costs = comparing.costs(form.proposal)
        context |= {
            "costs": costs,
            "outside": [endpoint for endpoint, _ in costs if endpoint.outside],
            "match": MODES[form.match_mode],
        }
    return render(request, "comparisons/cost.html", context)
