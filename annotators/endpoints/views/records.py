from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotators.endpoints.views.access import admin_required
from annotators.models import Change, Usage
from annotators.models.endpoint import today

ROWS = 50
TOTALS = {"total": Sum("calls"), "all_tokens": Sum("tokens"), "all_cost": Sum("cost")}


@admin_required
def usage(request: HttpRequest) -> HttpResponse:
    used = Usage.objects.filter(calls__gt=0)
    by_endpoint = used.filter(day=today()).values(
        "endpoint",
        "endpoint__title",
        *(f"endpoint__daily_{x}" for x in ("quota", "cost", "tokens")),
    )
    by_user = used.values("day", "endpoint", "endpoint__title", "user__username")
    rows = by_user.annotate(**TOTALS).order_by("-day", "endpoint", "user__username")
    context = {
        "today": by_endpoint.annotate(**TOTALS).order_by("endpoint"),
        "page": Paginator(rows, ROWS).get_page(request.GET.get("page")),
    }
    return render(request, "endpoints/usage.html", context)


@admin_required
def changes(request: HttpRequest) -> HttpResponse:
    page = Paginator(Change.objects.all(), ROWS).get_page(request.GET.get("page"))
    return render(request, "endpoints/changes.html", {"page": page})
