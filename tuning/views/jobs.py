"""The progress box that every kind of background work shares."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from tuning.models.job import Job
from tuning.runs import queue
from tuning.views.navigation import go_back


@require_GET
def status(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id, owner=request.user)
    if not job.active:
        return HttpResponseClientRefresh()
    return render(request, "parts/job_progress.html", {"job": job})


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    queue.cancel(get_object_or_404(Job, pk=job_id, owner=request.user))
    return go_back(request)


@require_POST
def resume(request: HttpRequest, job_id: int) -> HttpResponse:
    queue.resume(get_object_or_404(Job, pk=job_id, owner=request.user))
    return go_back(request)
