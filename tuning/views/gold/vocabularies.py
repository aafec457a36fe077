"""Uploading a vocabulary, looking at it, and attaching it to a gold standard."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from annotators.core.errors import UserError
from annotators.knowledge.entities import entity_name
from tuning.actions import vocabularies
from tuning.gold.limits import MAX_BYTES, MAX_CONCEPTS, MB
from tuning.gold.vocabulary.read import FORMATS
from tuning.models.corpus import Corpus
from tuning.models.vocabulary import Attachment, Vocabulary
from tuning.views.gold.contents import LANGUAGES, PROBLEMS_A_PAGE
from tuning.views.navigation import UserRequest

CONCEPTS_A_PAGE = 25


class FileForm(forms.Form):
    file = forms.FileField(
        help_text=f"{FORMATS}. The file may be zipped. The limits are {MAX_CONCEPTS:,} concepts "
        f"and {MAX_BYTES // MB} MB."
    )


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


class AttachForm(forms.Form):
    vocabulary = forms.ModelChoiceField(Vocabulary.objects.none(), empty_label=None)

    def __init__(self, data: Any, gold: Corpus) -> None:
        super().__init__(data, initial={"vocabulary": gold.vocabulary_id})
        field = self.fields["vocabulary"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = self.offered = Vocabulary.objects.of(gold.owner).usable()


class Row(NamedTuple):
    id: str
    name: str
    synonyms: tuple[str, ...]
    retired: bool


def new(request: UserRequest) -> HttpResponse:
    form = FileForm(*(request.POST, request.FILES) if request.method == "POST" else ())
    gold = _asking_gold(request)
    if form.is_valid():
        try:
            vocabulary = vocabularies.receive(request.user, form.cleaned_data["file"])
            return redirect(vocabulary.get_absolute_url() + (f"?gold={gold.pk}" if gold else ""))
        except UserError as error:
            form.add_error("file", str(error))
    return render(request, "vocabularies/new.html", {"form": form})


def detail(request: UserRequest, vocabulary_id: int) -> HttpResponse:
    vocabulary, gold = _own(request, vocabulary_id), _asking_gold(request)
    if not vocabulary.complete:
        context = {"vocabulary": vocabulary, "job": vocabulary.job}
        return render(request, "vocabularies/reading.html", context)
    form = NameForm(request.POST or None, initial={"name": vocabulary.name})
    if form.is_valid():
        Vocabulary.objects.filter(pk=vocabulary.pk).update(saved=True, **form.cleaned_data)
        vocabulary.refresh_from_db()
        messages.success(request, f"{vocabulary} has been saved.")
        return redirect(vocabularies.attach(vocabulary, gold) if gold else vocabulary)
    spoken = vocabulary.languages
    wanted = (request.GET.get("language"), gold.language if gold else None, *spoken)
    language = next((str(code) for code in wanted if code in spoken), "")
    places = Paginator(range(vocabulary.size + vocabulary.retired), CONCEPTS_A_PAGE)
    page = places.get_page(request.GET.get("page"))
    shown = {
        "vocabulary": vocabulary,
        "gold": gold,
        "form": form,
        "golds": vocabulary.golds.filter(ready=True),
        "language": language,
        "languages": [(code, LANGUAGES.get(code, code)) for code in spoken],
        "problems": vocabulary.problems[:PROBLEMS_A_PAGE],
        "page": page,
        "rows": [
            Row(entity_name(one.key), one.name(language), one.other_names(language), one.retired)
            for one in vocabulary.entries(page[0], page[-1])
        ],
    }
    return render(request, "vocabularies/detail.html", shown)


@require_GET
def download(request: UserRequest, vocabulary_id: int) -> StreamingHttpResponse:
    vocabulary = _own(request, vocabulary_id)
    disposition = content_disposition_header(True, vocabularies.file_name(vocabulary)) or ""
    return StreamingHttpResponse(
        vocabularies.file_content(vocabulary),
        content_type="application/octet-stream",
        headers={"Content-Disposition": disposition},
    )


def delete(request: UserRequest, vocabulary_id: int) -> HttpResponse:
    vocabulary = _own(request, vocabulary_id)
    dependents = vocabularies.dependents(vocabulary)
    # The form names what it showed, so a newer result is never deleted without warning.
    listed = " ".join(f"{one._meta.model_name}-{one.pk}" for one in dependents)
    if request.method == "POST" and request.POST.get("dependents", "") == listed:
        vocabularies.delete(vocabulary, dependents)
        messages.success(request, f"{vocabulary} has been deleted.")
        return redirect("corpus-list")
    context = {"vocabulary": vocabulary, "dependents": dependents, "listed": listed}
    return render(request, "vocabularies/delete.html", context)


def attach(request: UserRequest, corpus_id: int) -> HttpResponse:
    gold = get_object_or_404(Corpus.objects.of(request.user).gold(), pk=corpus_id)
    form = AttachForm(request.POST or None, gold)
    if form.is_valid():
        return redirect(vocabularies.attach(form.cleaned_data["vocabulary"], gold))
    return render(request, "vocabularies/attach.html", {"gold": gold, "form": form})


@require_GET
def attaching(request: UserRequest, attachment_id: int) -> HttpResponse:
    attachment = get_object_or_404(Attachment, pk=attachment_id, gold__owner=request.user)
    if attachment.result:
        return redirect(attachment.result)
    context = {"attachment": attachment, "job": attachment.job}
    return render(request, "vocabularies/attaching.html", context)


def _own(request: UserRequest, vocabulary_id: int) -> Vocabulary:
    return get_object_or_404(Vocabulary.objects.of(request.user), pk=vocabulary_id)


def _asking_gold(request: UserRequest) -> Corpus | None:
    """The gold standard from whose page the user came to upload a vocabulary."""
    number = request.GET.get("gold", "")
    golds = Corpus.objects.of(request.user).gold()
    return golds.filter(pk=number).first() if number.isdecimal() and len(number) < 16 else None
