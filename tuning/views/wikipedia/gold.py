"""Cutting a gold standard from Wikipedia."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from annotators.calling import wikipedia_access
from tuning.jobs.wikipedia import start_cutting
from tuning.models.corpus import Corpus
from tuning.models.wikipedia import Cutting
from tuning.views.navigation import UserRequest
from tuning.views.wikipedia.forms import CuttingForm


@require_http_methods(["GET", "POST"])
def new(request: UserRequest, cutting_id: int | None = None) -> HttpResponse:
    """With an id, the form starts from that cutting's choices, and replaces it."""
    unfinished = Cutting.objects.filter(owner=request.user, corpus=None).select_related("job")
    earlier = None if cutting_id is None else get_object_or_404(unfinished, pk=cutting_id)
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = CuttingForm(*posted, live=wikipedia_access.current().enabled, earlier=earlier)
    if form.is_valid():
        data = form.cleaned_data
        cutting = start_cutting(
            request.user,
            [data["file"]] if data["file"] else [],
            name=form.name,
            domain=data["domain"],
            selection=form.selection,
            dump=data.get("dump", ""),
        )
        if earlier:
            earlier.job.delete()
        return redirect(cutting)
    domains = Corpus.objects.of(request.user).domains()
    context = {"form": form, "unfinished": [] if earlier else unfinished, "domains": domains}
    return render(request, "wikipedia/new.html", context)


@require_GET
def progress(request: UserRequest, cutting_id: int) -> HttpResponse:
    cutting = get_object_or_404(
        Cutting.objects.select_related("job"), pk=cutting_id, owner=request.user
    )
    if cutting.corpus_id:
        return redirect("corpus", cutting.corpus_id)
    return render(request, "wikipedia/cutting.html", {"cutting": cutting, "job": cutting.job})


@require_POST
def discard(request: UserRequest, cutting_id: int) -> HttpResponse:
    get_object_or_404(Cutting, pk=cutting_id, owner=request.user).job.delete()
    messages.success(request, "The unfinished gold standard has been discarded.")
    return redirect("wikipedia-gold")
