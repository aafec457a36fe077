"""A collection: uploaded, checked, annotated, browsed and downloaded."""

from collections.abc import Callable
from functools import wraps

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotators.core.errors import UserError
from tuning.actions.collections import annotating, judging, keeping
from tuning.collection.texts import Choices
from tuning.gold.encodings import ENCODINGS
from tuning.models.collection import Collection
from tuning.models.recommendation import Recommendation
from tuning.views.collections import downloads, showing
from tuning.views.navigation import UserRequest
from tuning.views.spending import cap_in

Action = Callable[[UserRequest, Collection], HttpResponse | None]


class EntryForm(forms.Form):
    entry = forms.IntegerField(required=False, min_value=1, max_value=2**62)

    def number(self) -> int:
        return (self.is_valid() and self.cleaned_data["entry"]) or 0


class ReadingForm(forms.Form):
    text_column = forms.CharField(
        label="Column with the texts",
        help_text="Its name or number.",
        required=False,
        max_length=200,
    )
    sheet = forms.CharField(help_text="The sheet's name.", required=False, max_length=200)
    header_row = forms.CharField(
        help_text="The number of the row that names the columns, or “none”.",
        required=False,
        max_length=10,
    )
    encoding = forms.ChoiceField(
        help_text="Choose one if letters look wrong.",
        choices={"": "Let PTA find it"} | ENCODINGS,
        required=False,
    )


def action(view: Action) -> Callable[[UserRequest, int], HttpResponse]:
    """A button on the collection's page, which then shows any refusal."""

    @require_POST
    @wraps(view)
    def act(request: UserRequest, collection_id: int) -> HttpResponse:
        collection = _own(request, collection_id)
        try:
            return view(request, collection) or redirect(collection)
        except UserError as error:
            messages.error(request, str(error))
            return redirect(collection)

    return act


@require_POST
def upload(request: UserRequest) -> HttpResponse:
    entries = Recommendation.objects.filter(owner=request.user)
    entry = entries.filter(pk=EntryForm(request.POST).number()).first()
    try:
        files = request.FILES.getlist("chosen")
        return redirect(keeping.receive(request.user, files, Choices(), entry))
    except UserError as error:
        messages.error(request, str(error))
        return redirect("try")


@require_GET
def page(request: UserRequest, collection_id: int) -> HttpResponse:
    collection = _own(request, collection_id)
    progress = annotating.progress(collection)
    chosen = {name: getattr(collection.choices, name) for name in ReadingForm.base_fields}
    context: dict[str, object] = {
        "collection": collection,
        "progress": progress,
        "form": ReadingForm(initial=chosen),
    }
    if sheet := collection.sheet:
        context |= showing.contents(collection, request.GET)
        context |= showing.choosing(collection, EntryForm(request.GET).number())
        context["text_column"] = sheet.columns[sheet.text_column] if len(sheet.columns) > 2 else ""
    return render(request, "collections/page.html", context)


@require_GET
def status(request: UserRequest, collection_id: int) -> HttpResponse:
    """The page reloads when the work has stopped or goes on. It says which it has `shown`."""
    progress = annotating.progress(_own(request, collection_id))
    if progress and progress.job.active and "shown" not in request.GET:
        return render(request, "collections/progress.html", {"progress": progress})
    if progress and request.GET.get("shown") == progress.job.status:
        return HttpResponse(status=204)
    return HttpResponseClientRefresh()


@require_GET
def download(request: UserRequest, collection_id: int, to: str) -> HttpResponseBase:
    collection = _own(request, collection_id)
    try:
        return downloads.annotations_file(collection, to)
    except downloads.NotReady:
        return redirect(collection)


@require_GET
def annotator_file(request: UserRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(Recommendation, owner=request.user, pk=entry_id)
    try:
        return downloads.annotator_file(entry)
    except UserError as error:
        messages.error(request, str(error))
        return redirect(entry)


@action
def read_again(request: UserRequest, collection: Collection) -> None:
    form = ReadingForm(request.POST)
    if not form.is_valid():
        raise UserError("These choices are too long or cannot be used. Check them, and try again.")
    keeping.read_again(collection, Choices(**form.cleaned_data))


@action
def start(request: UserRequest, collection: Collection) -> None:
    offered = {entry.pk: entry for entry in showing.offered(collection)}
    if not (entry := offered.get(EntryForm(request.POST).number())):
        raise UserError("Choose what to annotate with.")
    annotating.start(collection, entry, cap_in(request.POST))


@action
def pause(request: UserRequest, collection: Collection) -> None:
    annotating.pause(collection)


@action
def resume(request: UserRequest, collection: Collection) -> None:
    annotating.resume(collection)


@action
def retry(request: UserRequest, collection: Collection) -> None:
    annotating.retry(collection)


@action
def judge(request: UserRequest, collection: Collection) -> HttpResponse:
    return redirect(judging.judge(collection, request.POST.get("which") == "least-certain"))


@action
def delete(request: UserRequest, collection: Collection) -> HttpResponse:
    keeping.delete(collection)
    messages.success(request, "The collection and its annotations are deleted.")
    return redirect("try")


def _own(request: UserRequest, collection_id: int) -> Collection:
    return get_object_or_404(Collection, owner=request.user, pk=collection_id)
