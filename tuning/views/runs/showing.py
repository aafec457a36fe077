"""A run's page: live until its tunings finish, and then their results."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotators.local.learning_annotator import LearningAnnotator
from annotators.models import Endpoint
from tuning.actions.best import best_among, current_in
from tuning.actions.runs import delete_run
from tuning.models.corpus import Corpus
from tuning.models.recommendation import Recommendation
from tuning.models.run import Run, Tuning
from tuning.scoring.modes import MODES
from tuning.views.navigation import UserRequest
from tuning.views.report import download_report
from tuning.views.runs.answering import lead_of, overview_table
from tuning.views.runs.presenting import Finished, Live
from tuning.views.sharing import change_sharing
from tuning.views.tables import download_table

RUNS_A_PAGE = 15


@require_GET
def home(request: UserRequest) -> HttpResponse:
    tunings = Tuning.objects.select_related("job").only("run", "title", "action", "gain", "job")
    tunings = tunings.annotate(learned=Q(endpoint__adapter=LearningAnnotator.name))
    runs = _own(request).prefetch_related(Prefetch("tunings", tunings))
    current = Recommendation.objects.filter(owner=request.user, current=True)
    context = {
        "page": Paginator(runs, RUNS_A_PAGE).get_page(request.GET.get("page")),
        "recommendations": current.defer("shaped_by")[:5],
        "has_own_texts": Corpus.objects.of(request.user).gold().filter(sample="").exists(),
        "has_linker": Endpoint.objects.usable_by(request.user).filter(name="wiki-linker").exists(),
    }
    return render(request, "home.html", context)


@require_GET
def run(request: UserRequest, run_id: int) -> HttpResponse:
    found = get_object_or_404(_own(request), pk=run_id)
    return render(request, "runs/run.html", _page(found, f"{request.path}tables/") | {"own": True})


@require_GET
def live(request: UserRequest, tuning_id: int) -> HttpResponse:
    """Polled every second, so it sends the charts only when they have changed."""
    tunings = Tuning.objects.select_related("job", "run__gold", "endpoint")
    tuning = get_object_or_404(
        tunings.defer("result", "inherited", "rival"), pk=tuning_id, run__owner=request.user
    )
    if not tuning.job.active:
        return HttpResponseClientRefresh()
    part = Live(tuning)
    stale = request.GET.get("points") != str(part.points)
    context = {"part": part, "send_charts": stale, "about": tuning.title}
    return render(request, "runs/progress.html", context)


@login_not_required
@require_GET
def shared(request: HttpRequest, token: str) -> HttpResponse:
    return render(request, "runs/run.html", _page(_shared(token), f"{request.path}tables/"))


@require_GET
def table(request: UserRequest, run_id: int, key: str, form: str) -> HttpResponse:
    return _download(get_object_or_404(_own(request), pk=run_id), key, form)


@login_not_required
@require_GET
def shared_table(request: HttpRequest, token: str, key: str, form: str) -> HttpResponse:
    return _download(_shared(token), key, form)


@require_GET
def report(request: UserRequest, run_id: int) -> HttpResponse:
    found = get_object_or_404(_own(request), pk=run_id)
    return download_report(request, "runs/run.html", _page(found), f"PTA {found.domain}")


@require_POST
def share(request: UserRequest, run_id: int) -> HttpResponse:
    found = get_object_or_404(_own(request), pk=run_id)
    return change_sharing(request, found, found.get_absolute_url())


@require_POST
def delete(request: UserRequest, run_id: int) -> HttpResponse:
    delete_run(get_object_or_404(_own(request), pk=run_id))
    messages.success(request, "The run has been deleted. Its recommendations are still saved.")
    return redirect("home")


def _own(request: UserRequest) -> QuerySet[Run]:
    return Run.objects.filter(owner=request.user).select_related("gold")


def _shared(token: str) -> Run:
    return get_object_or_404(Run.objects.select_related("gold"), share_token=token)


def _download(run: Run, key: str, form: str) -> HttpResponse:
    """The key of an annotator's table begins with the id of its tuning."""
    page = _page(run)
    tuning_id, _, own_key = key.partition("-")
    for part in page["finished"]:
        if str(part.tuning.pk) == tuning_id:
            return download_table(part.all_tables, own_key, form, part.about)
    return download_table(filter(None, [page["overview"]]), key, form, str(run.gold))


def _page(run: Run, downloads: str = "") -> dict[str, Any]:
    """`downloads` is the address of its tables' files."""
    tunings = run.tunings.select_related("job", "endpoint", "recommendation")
    tunings = tunings.defer("inherited", "rival", "recommendation__shaped_by")
    tunings = tunings.prefetch_related("reviews")
    done = [(tuning, tuning.result) for tuning in tunings if tuning.result]
    current = list(current_in(run.owner_id, run.domain))
    finished = [
        Finished(tuning, result, number, current, downloads and f"{downloads}{tuning.pk}-")
        for number, (tuning, result) in enumerate(done, 1)
    ]
    lead = lead_of(run, finished)
    ranked = lead.ranked if lead else finished
    return {
        "run": run,
        "downloads": downloads,
        "lead": lead,
        "domains_best": best_among(current),
        "match_rule": MODES[run.matching.mode],
        "finished": ranked,
        "overview": overview_table(ranked, lead) if len(ranked) > 1 else None,
        "unfinished": [Live(tuning) for tuning in tunings if not tuning.result],
    }
