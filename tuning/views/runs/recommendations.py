from itertools import groupby

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from annotators.endpoints.snippets import snippets
from annotators.models import Endpoint
from tuning.actions import recommending
from tuning.actions.best import best_among, make_best
from tuning.actions.language_models import with_cheapest_settings
from tuning.models.recommendation import Recommendation
from tuning.reports.run_tables import settings_table
from tuning.views.navigation import UserRequest
from tuning.views.report import attachment
from tuning.views.runs.type_mapping import TypeMappingForm


@require_GET
def overview(request: UserRequest) -> HttpResponse:
    """For each domain and annotator the current entry, or the newest where none is current."""
    leading: dict[object, Recommendation] = {}
    for entry in _own(request).order_by("domain", "-current", "-id"):
        leading.setdefault((entry.domain, entry.annotator or entry.title), entry)
    entries = list(leading.values())
    domains = groupby((one for one in entries if one.current), lambda one: one.domain)
    rivals = [current for _, group in domains if len(current := list(group)) > 1]
    context = {
        "entries": entries,
        "best": [best_among(current) for current in rivals],
        "contested": [current[0].domain for current in rivals],
    }
    return render(request, "recommendations/list.html", context)


@require_GET
def detail(request: UserRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(_own(request), pk=entry_id)
    endpoint = Endpoint.objects.usable_by(request.user).filter(pk=entry.endpoint_id or 0).first()
    name = "Default" if entry.is_default else "Current" if entry.current else "Found"
    others = {} if entry.is_default else {name: entry.settings}
    context = {
        "entry": entry,
        "key": entry.annotator and entry.annotator.choice_key,
        "settings": settings_table(entry.parameters, others, name if entry.current else ""),
        "types": TypeMappingForm(entry),
        "history": recommending.history(entry).defer("shaped_by"),
        "run_id": Recommendation.objects.values_list("tuning__run", flat=True).get(pk=entry.pk),
        "can_try": endpoint and not entry.is_recorded,
        "snippets": snippets(endpoint, entry.settings_now) if endpoint else {},
        "dropped": entry.dropped if endpoint else [],
    }
    return render(request, "recommendations/detail.html", context)


@require_GET
def download(request: UserRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(_own(request), pk=entry_id)
    return JsonResponse(
        recommending.as_json(entry),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers=attachment(str(entry), "json"),
    )


@require_POST
def choose(request: UserRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(_own(request), pk=entry_id)
    if "best" in request.POST:
        make_best(entry)
        messages.success(request, f"{entry.title} is now your annotator for {entry.domain}.")
        return redirect("recommendations")
    if "cheapest" in request.POST:
        entry = with_cheapest_settings(entry)
    recommending.make_current(entry)
    messages.success(request, f"These are now your settings for {entry.domain}.")
    return redirect(entry)


@require_POST
def delete(request: UserRequest, entry_id: int) -> HttpResponse:
    recommending.history(get_object_or_404(_own(request), pk=entry_id)).delete()
    messages.success(request, "The recommendation and its history have been deleted.")
    return redirect("recommendations")


def _own(request: UserRequest) -> QuerySet[Recommendation]:
    entries = Recommendation.objects.filter(owner=request.user)
    return entries.select_related("endpoint", "output").defer("shaped_by")
