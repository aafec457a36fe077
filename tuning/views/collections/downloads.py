"""A collection's annotations and a saved annotator as files, for the pages and the API."""

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from tuning.actions import applying
from tuning.collection.write import WRITERS
from tuning.models.collection import Collection
from tuning.models.recommendation import Recommendation
from tuning.views.report import attachment


def annotations_file(collection: Collection, to: str) -> HttpResponseBase:
    if to not in WRITERS or not collection.started:
        raise Http404
    writer, texts = WRITERS[to], collection.texts.annotated()
    name = f"{collection.name[:60]} {'annotations' if to == 'csv-annotations' else 'annotated'}"
    headers = attachment(name, writer.extension)
    media_type = writer.media_type + ("; charset=utf-8" if writer.lines else "")
    return StreamingHttpResponse(
        writer.pieces(collection.frame, texts), media_type, headers=headers
    )


def annotator_file(entry: Recommendation) -> HttpResponse:
    content = applying.saved_file(entry)
    return HttpResponse(content, "application/octet-stream", headers=attachment(str(entry), "pta"))
