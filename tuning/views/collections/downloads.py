"""A collection's annotations and a saved annotator as files, for the pages and the API."""

from django.db.models import Sum
from django.db.models.functions import Length
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from tuning.actions import applying
from tuning.actions.collections import workbooks
from tuning.collection.write import WRITERS
from tuning.models.collection import Collection
from tuning.models.recommendation import Recommendation
from tuning.views.report import attachment


class NotReady(Exception):
    """A worker is making the file."""


def annotations_file(collection: Collection, to: str) -> HttpResponseBase:
    if to not in WRITERS or not collection.started:
        raise Http404
    writer = WRITERS[to]
    name = f"{collection.name[:60]} {'annotations' if to == 'csv-annotations' else 'annotated'}"
    headers = attachment(name, writer.extension)
    media_type = writer.media_type + ("; charset=utf-8" if writer.lines else "")
    if writer.lines or not workbooks.is_large(collection):
        pieces = writer.pieces(collection.frame, collection.texts.annotated())
        return StreamingHttpResponse(pieces, media_type, headers=headers)
    workbook = workbooks.ask_for(collection)
    if not workbook.job.finished:
        raise NotReady(workbook.job.message or "The workbook is being made. Ask again shortly.")
    parts = workbook.parts.order_by("id")
    headers["Content-Length"] = str(parts.aggregate(size=Sum(Length("content")))["size"])
    stored = parts.values_list("content", flat=True).iterator(chunk_size=2)
    return StreamingHttpResponse(stored, media_type, headers=headers)


def annotator_file(entry: Recommendation) -> HttpResponse:
    content = applying.saved_file(entry)
    return HttpResponse(content, "application/octet-stream", headers=attachment(str(entry), "pta"))
