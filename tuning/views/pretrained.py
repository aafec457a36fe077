"""The admin's page of pretrained models."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from annotators import registry
from annotators.core.errors import UserError
from annotators.core.pinned import ModelName
from annotators.endpoints import managing
from annotators.endpoints.pretrained import fault_of
from annotators.endpoints.views.access import admin_required
from annotators.models import Endpoint
from tuning.jobs import pretrained as jobs
from tuning.models.pretrained import ModelDownload
from tuning.views.navigation import UserRequest


def _kinds() -> list[tuple[str, str]]:
    kinds = map(registry.pretrained, registry.PRETRAINED)
    return [
        (one.kind, f"{one.purpose}, such as {one.example}" if one.example else one.purpose)
        for one in kinds
    ]


class ModelForm(forms.Form):
    kind = forms.ChoiceField(
        label="What it does", choices=_kinds, initial="hf", widget=forms.RadioSelect
    )
    model = forms.CharField(
        label="Name or folder",
        max_length=300,
        help_text="Its name on huggingface.co, or the whole path of its folder on the server. "
        "For an earlier revision, write NAME@REVISION.",
        widget=forms.TextInput({"spellcheck": "false"}),
    )


@require_GET
@admin_required
def page(request: UserRequest) -> HttpResponse:
    return _page(request, ModelForm())


@require_POST
@admin_required
def add(request: UserRequest) -> HttpResponse:
    form = ModelForm(request.POST)
    if form.is_valid():
        name = registry.model_name(form.cleaned_data["model"]) or ModelName.of(**form.cleaned_data)
        try:
            jobs.start(request.user, name)
        except UserError as error:
            form.add_error("model", str(error))
        else:
            return redirect("models")
    return _page(request, form)


@require_POST
@admin_required
def fetch(request: UserRequest, model_id: int) -> HttpResponse:
    """The same revision again, or with `update` the newest."""
    endpoint, update = _model(model_id), "update" in request.POST
    model = endpoint.pinned
    name = ModelName(endpoint.adapter, model.source, "" if update else model.revision)
    try:
        jobs.start(request.user, name, update=update)
    except UserError as error:
        messages.error(request, str(error))
    return redirect("models")


@require_POST
@admin_required
def remove(request: UserRequest, model_id: int) -> HttpResponse:
    endpoint = _model(model_id)
    managing.delete_endpoint(endpoint, request.user.username)
    messages.success(
        request, f"{endpoint} has been removed. Its files and finished results are kept."
    )
    return redirect("models")


@require_POST
@admin_required
def discard(request: UserRequest, download_id: int) -> HttpResponse:
    get_object_or_404(ModelDownload, pk=download_id).job.delete()
    messages.success(request, "The download has been discarded.")
    return redirect("models")


def _model(model_id: int) -> Endpoint:
    return get_object_or_404(Endpoint, pk=model_id, adapter__in=registry.PRETRAINED)


def _page(request: UserRequest, form: ModelForm) -> HttpResponse:
    usual = registry.pretrained("hf")
    added = Endpoint.objects.filter(adapter__in=registry.PRETRAINED)
    context = {
        "install_command": "" if usual.installed() else usual.install_command(),
        "models": [(one, fault_of(one)) for one in added],
        "downloads": ModelDownload.objects.select_related("job__owner"),
        "form": form,
    }
    return render(request, "pretrained/admin.html", context)
