"""A comparison's page, for its owner and for those who have its link, and its downloads."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from tuning.models.comparison import Comparison
from tuning.reports.charts.comparison import curve_chart, interval_chart, rank_chart
from tuning.reports.comparison import sentences, tables
from tuning.views.report import download_report
from tuning.views.sharing import change_sharing
from tuning.views.tables import download_table


@require_GET
def page(request: HttpRequest, comparison_id: int) -> HttpResponse:
    comparison = _own(request, comparison_id)
    links = {
        review.gold_id: {
            "mistakes": reverse("mistakes", args=[review.pk]),
            "judging": reverse("review-judge", args=[review.pk]),
        }
        for review in comparison.reviews.filter(ready=True)
    }
    return _show(request, "comparisons/page.html", _layout(comparison, links), shows_texts=True)


@require_GET
@login_not_required
def shared(request: HttpRequest, token: str) -> HttpResponse:
    comparison = _shared(token)
    links = {
        review.gold_id: {"mistakes": reverse("shared-mistakes", args=[token, review.pk])}
        for review in comparison.reviews.filter(ready=True)
        if comparison.shares_texts
    }
    layout = _layout(comparison, links)
    return _show(request, "comparisons/shared.html", layout, comparison.shares_texts)


@require_GET
def report(request: HttpRequest, comparison_id: int) -> HttpResponse:
    comparison = _own(request, comparison_id)
    if not comparison.findings:
        raise Http404
    context = _layout(comparison, {})
    return download_report(request, "comparisons/shared.html", context, str(comparison))


@require_GET
def table(request: HttpRequest, comparison_id: int, key: str, form: str) -> HttpResponse:
    return _download(_own(request, comparison_id), key, form)


@require_GET
@login_not_required
def shared_table(request: HttpRequest, token: str, key: str, form: str) -> HttpResponse:
    return _download(_shared(token), key, form)


@require_POST
def share(request: HttpRequest, comparison_id: int) -> HttpResponse:
    comparison = _own(request, comparison_id)
    return change_sharing(request, comparison, comparison.get_absolute_url())


@require_POST
def delete(request: HttpRequest, comparison_id: int) -> HttpResponse:
    _own(request, comparison_id).job.delete()
    messages.success(request, "The comparison has been deleted.")
    return redirect("comparison-list")


def _own(request: HttpRequest, comparison_id: int) -> Comparison:
    comparisons = Comparison.objects.select_related("job").defer("plan")
    return get_object_or_404(comparisons, pk=comparison_id, owner=request.user)


def _shared(token: str) -> Comparison:
    return get_object_or_404(Comparison.objects.defer("plan"), share_token=token)


def _show(
    request: HttpRequest, template: str, layout: dict[str, Any], shows_texts: bool
) -> HttpResponse:
    context = {"downloads": f"{request.path}tables/", "shows_texts": shows_texts}
    return render(request, template, layout | context)


def _layout(comparison: Comparison, links: dict[int, dict[str, str]]) -> dict[str, Any]:
    """`links` are those to each gold standard's mistakes."""
    findings = comparison.findings
    if not findings:
        return {"comparison": comparison}
    parts = []
    for number, gold_id in enumerate(comparison.parts.values_list("gold", flat=True)):
        gold = findings.golds[number]
        ranking = gold.steps[findings.main].macro["f1"]
        part = {
            "gold": gold,
            "verdict": sentences.verdict(findings, gold),
            "intervals": interval_chart(findings, ranking, f"F1 on {gold.name}"),
            "curves": curve_chart(findings, gold),
            "tables": tables.gold_tables(findings, number),
        }
        parts.append(part | links.get(gold_id, {}))
    return {
        "comparison": comparison,
        "findings": findings,
        "across_golds": sentences.across_golds(findings),
        "other_ties": sentences.other_ties(findings),
        "tuning_effect": sentences.tuning_effect(findings),
        "basis": sentences.basis(findings),
        "ranking_chart": interval_chart(findings, findings.overall, "F1 over all texts"),
        "leading_tables": [
            tables.ranking_table(findings),
            *tables.tuning_tables(findings),
            *tables.type_tables(findings),
        ],
        "parts": parts,
        "rank_charts": [rank_chart(findings, step) for step in findings.mean_ranks],
        "rank_tables": tables.rank_tables(findings),
        "task_tables": tables.task_tables(findings),
        "descriptive_tables": tables.descriptive_tables(findings),
        "pairs_table": tables.pairs_table(findings),
    }


def _download(comparison: Comparison, key: str, form: str) -> HttpResponse:
    if not comparison.findings:
        raise Http404
    layout = _layout(comparison, {})
    charts = [layout["ranking_chart"], *layout["rank_charts"]]
    charts += [part[chart] for part in layout["parts"] for chart in ("intervals", "curves")]
    every = [*tables.all_tables(comparison.findings), *(chart.table for chart in charts)]
    return download_table(every, key, form)
