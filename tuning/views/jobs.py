"""The progress box that every kind of background work shares."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotators.core.errors import UserError
from tuning.models.job import Job
from tuning.queueing import queue
from tuning.queueing.spending import change_cap
from tuning.views.navigation import UserRequest, go_back
from tuning.views.spending import cap_in


@require_GET
def status(request: HttpRequest, job_id: int) -> HttpResponse:
    """The page of a stopped job says which status it has `shown`."""
    job = get_object_or_404(Job, pk=job_id, owner=request.user)
    if request.GET.get("shown") == job.status:
        return HttpResponse(status=204)
    if "shown" in request.GET or not job.active:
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


@require_POST
def cap(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id, owner=request.user)
    try:
        if job.cap:
            change_cap(job.cap, wanted := cap_in(request.POST))
            messages.success(request, f"The cap is now {wanted}.")
    except UserError as error:
        messages.error(request, str(error))
    return go_back(request)


@require_POST
def cancel_all(request: UserRequest) -> HttpResponse:
    queue.cancel_all(request.user)
    messages.success(
        request, "Your unfinished work has been cancelled. You can resume each job on its own page."
    )
    return go_back(request)
