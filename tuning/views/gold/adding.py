"""Adding a gold standard or a recorded output, and checking it before it is saved."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from annotators.core.english import counted
from tuning.actions import uploads
from tuning.gold import export
from tuning.gold.catalogue import CATALOGUE
from tuning.gold.choices import settled
from tuning.gold.formats import FORMATS
from tuning.gold.limits import LIMITS
from tuning.models.corpus import Corpus
from tuning.models.upload import Upload
from tuning.views.gold.contents import contents
from tuning.views.gold.forms import DetailsForm, FragmentsForm, UploadForm
from tuning.views.gold.reading_form import ReadingForm
from tuning.views.navigation import UserRequest
from tuning.views.report import attachment


def new(request: UserRequest, kind: str) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None, kind)
    if form.is_valid():
        received = [
            uploads.receive(request.user, files, kind=kind, name=name, domain=form.domain_for(name))
            for name, files in form.groups()
        ]
        uploads.start_reading(received)
        first = received[0]
        if len(received) > 1:
            return redirect("corpus-list")
        # Pasted text is best corrected where it was pasted.
        correctable = form.cleaned_data["chosen"] and "format" in settled(first.read_as)
        if first.question or correctable or not first.error:
            return redirect(first)
        form.add_error(None, first.error)
        uploads.discard(first)
    context = {
        "form": form,
        "is_output": kind == Corpus.Kind.OUTPUT,
        "domains": Corpus.objects.of(request.user).domains(),
        "formats": FORMATS,
        "limits": LIMITS,
    }
    return render(request, "gold/new.html", context)


@require_GET
def template(request: UserRequest) -> HttpResponse:
    headers = attachment("gold-template", "csv")
    return HttpResponse(export.template(), "text/csv; charset=utf-8", headers=headers)


@require_GET
def catalogue(request: UserRequest) -> HttpResponse:
    return render(request, "gold/catalogue.html", {"catalogue": CATALOGUE})


@require_POST
def get_sample(request: UserRequest, name: str) -> HttpResponse:
    if name not in CATALOGUE:
        raise Http404
    form = FragmentsForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Enter the number of texts as a whole number, such as 500.")
        return redirect("catalogue")
    return redirect(uploads.get_sample(request.user, name, form.cleaned_data["fragments"]))


def preview(request: UserRequest, upload_id: int) -> HttpResponse:
    found = Upload.objects.select_related("corpus", "job")
    upload = get_object_or_404(found, pk=upload_id, owner=request.user)
    corpus = upload.preview
    if corpus and corpus.ready:
        return redirect(corpus)
    if not (corpus or upload.table or upload.read_as) or (upload.job and not upload.job.finished):
        return render(request, "gold/reading.html", {"upload": upload, "job": upload.job})
    reading = ReadingForm(request.POST or None, upload=upload)
    details = DetailsForm(request.POST or None, instance=corpus) if corpus else None
    if reading.is_valid() and (not details or details.is_valid()):
        return _apply(request, upload, reading, details)
    context = {
        "upload": upload,
        "reading": reading,
        "details": details,
        "domains": Corpus.objects.of(request.user).domains(),
    }
    if not corpus:
        return render(request, "gold/unclear.html", context)
    return render(request, "gold/preview.html", context | contents(request, corpus))


def _apply(
    request: UserRequest, upload: Upload, reading: ReadingForm, details: DetailsForm | None
) -> HttpResponse:
    """Only what the user has seen is saved, so a correction leads to a new preview."""
    chosen = dict(details.cleaned_data) if details else {}
    corrections = reading.corrections()
    if corrections or not details or "again" in request.POST:
        if details and "task" not in details.changed_data:
            del chosen["task"]
        uploads.read_again(upload, **chosen, **corrections)
        if upload.preview:
            messages.info(
                request,
                "The file has been read again with your changes. Check the result, then save it.",
            )
    else:
        uploads.save(upload, **chosen)
        messages.success(request, f"{chosen['name']} has been saved.")
    return redirect(upload)


@require_POST
def discard(request: UserRequest, upload_id: int) -> HttpResponse:
    uploads.discard(get_object_or_404(Upload, pk=upload_id, owner=request.user))
    messages.success(request, "The upload has been discarded.")
    return redirect("corpus-list")


@require_POST
def save_all(request: UserRequest) -> HttpResponse:
    listed, saved = set(request.POST.getlist("upload")), 0
    for upload in uploads.unsaved(request.user).filter(complete=True):
        if str(upload.pk) in listed:
            uploads.save(upload)
            saved += 1
    messages.success(request, f"{counted(saved, 'upload has', 'uploads have')} been saved.")
    return redirect("corpus-list")
