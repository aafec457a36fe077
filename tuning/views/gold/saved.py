"""Saved gold standards and recorded outputs."""

from copy import copy

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from tuning.actions import deleting, uploads
from tuning.actions.library import exported, with_absent_texts
from tuning.gold.export import EXPORTS
from tuning.models.corpus import Corpus
from tuning.models.vocabulary import Vocabulary
from tuning.views.gold.contents import contents
from tuning.views.gold.forms import AbsentTextsForm, DetailsForm
from tuning.views.navigation import UserRequest
from tuning.views.report import attachment


@require_GET
def listing(request: UserRequest) -> HttpResponse:
    corpora = list(Corpus.objects.of(request.user))
    waiting = uploads.unsaved(request.user).select_related("corpus", "job")
    unsaved = list(waiting.annotate(problems=Count("corpus__problems")).order_by("id"))
    context = {
        "golds": [corpus for corpus in corpora if not corpus.is_output],
        "outputs": [corpus for corpus in corpora if corpus.is_output],
        "vocabularies": Vocabulary.objects.of(request.user),
        "unsaved": unsaved,
        "any_read": any(upload.complete for upload in unsaved),
        "any_active": any(upload.job and upload.job.active for upload in unsaved),
    }
    return render(request, "gold/list.html", context)


def detail(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = _own(request, corpus_id)
    # A copy, since a form writes even invalid values to its instance.
    form = DetailsForm(request.POST or None, instance=copy(corpus))
    if form.is_valid():
        Corpus.objects.filter(pk=corpus.pk).update(**form.cleaned_data)
        messages.success(request, "Your changes have been saved.")
        return redirect(corpus)
    own = Corpus.objects.of(request.user)
    context = {
        "form": form,
        "domains": own.domains(),
        "versions": own.versions_of(corpus),
        "exports": [(key, export, corpus.left_out.get(key)) for key, export in EXPORTS.items()],
    }
    if corpus.is_output:
        empty = any(first.others_empty for first in corpus.documents_at([0]).values())
        initial = {"absent_texts": "empty" if empty else "unanswered"}
        context["absent"] = AbsentTextsForm(initial=initial)
    return render(request, "gold/detail.html", context | contents(request, corpus))


@require_POST
def absent_texts(request: UserRequest, corpus_id: int) -> HttpResponse:
    output = get_object_or_404(Corpus.objects.of(request.user).outputs(), pk=corpus_id)
    form = AbsentTextsForm(request.POST)
    if form.is_valid():
        output = with_absent_texts(output, form.cleaned_data["absent_texts"] == "empty")
        messages.success(request, f"Your choice has been saved as {output}.")
    return redirect(output)


@require_GET
def download(request: UserRequest, corpus_id: int, key: str) -> StreamingHttpResponse:
    corpus = _own(request, corpus_id)
    if key not in EXPORTS:
        raise Http404
    export = EXPORTS[key]
    return StreamingHttpResponse(
        exported(corpus, key),
        content_type=f"{export.media_type}; charset=utf-8",
        headers=attachment(str(corpus), export.extension),
    )


def delete(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = _own(request, corpus_id)
    results = deleting.results_on(corpus)
    # The form names the results that it showed, so a newer one is never deleted without warning.
    listed = " ".join(f"{result._meta.model_name}-{result.pk}" for result in results)
    if request.POST.get("results") == listed:
        deleting.delete_corpus(corpus, results)
        messages.success(request, f"{corpus} has been deleted.")
        return redirect("corpus-list")
    context = {"corpus": corpus, "results": results, "listed": listed}
    return render(request, "gold/delete.html", context)


def _own(request: UserRequest, corpus_id: int) -> Corpus:
    return get_object_or_404(Corpus.objects.of(request.user), pk=corpus_id)
