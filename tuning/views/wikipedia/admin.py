"""The admin's page: whether Wikipedia may be asked, and the linker's indexes."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from annotators.calling import wikipedia_access
from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.endpoints import linkers
from annotators.endpoints.views.access import admin_required
from annotators.knowledge.wikipedia import folder
from annotators.models.wikipedia import StoredTitle
from tuning.jobs import wikipedia as jobs
from tuning.models.wikipedia import IndexBuild
from tuning.views.navigation import UserRequest
from tuning.views.wikipedia.forms import AccessForm, IndexForm


@require_GET
@admin_required
def page(request: UserRequest) -> HttpResponse:
    return _page(request)


@require_POST
@admin_required
def save_access(request: UserRequest) -> HttpResponse:
    form = AccessForm(request.POST)
    if form.is_valid():
        try:
            saved = wikipedia_access.change(request.user.username, **form.cleaned_data)
            tested = f" {wikipedia_access.check_connection()}" if saved.enabled else ""
        except UserError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"Saved.{tested}")
            return redirect("wikipedia-admin")
    return _page(request, access_form=form)


@require_POST
@admin_required
def forget(request: UserRequest) -> HttpResponse:
    deleted = counted(wikipedia_access.forget_answers(), "stored answer")
    messages.success(request, f"Deleted {deleted}.")
    return redirect("wikipedia-admin")


@require_POST
@admin_required
def build(request: UserRequest) -> HttpResponse:
    form = IndexForm(request.POST)
    if form.is_valid():
        data = form.cleaned_data
        try:
            jobs.start_index(request.user, data["name"], data["dump"], data.get("page_props", ""))
        except UserError as error:
            form.add_error("name", str(error))
        else:
            return redirect("wikipedia-admin")
    return _page(request, index_form=form)


@require_POST
@admin_required
def discard(request: UserRequest, build_id: int) -> HttpResponse:
    jobs.discard_build(get_object_or_404(IndexBuild, pk=build_id))
    messages.success(request, "The unfinished index has been discarded.")
    return redirect("wikipedia-admin")


@require_POST
@admin_required
def remove(request: UserRequest) -> HttpResponse:
    try:
        linkers.remove_index(request.POST.get("name", ""), request.user.username)
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "The index has been removed.")
    return redirect("wikipedia-admin")


def _page(
    request: UserRequest, access_form: AccessForm | None = None, index_form: IndexForm | None = None
) -> HttpResponse:
    current = wikipedia_access.current()
    context = {
        "access": current,
        "access_form": access_form or AccessForm(initial=model_to_dict(current)),
        "answers": StoredTitle.objects.count(),
        "indexes": linkers.built_indexes(),
        "builds": IndexBuild.objects.select_related("job__owner"),
        "index_form": index_form or IndexForm(),
        "dump_folder": folder.dump_folder(),
    }
    return render(request, "wikipedia/admin.html", context)
