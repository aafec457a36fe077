"""Annotating through the API: a few texts at once, or a collection in the background."""

from typing import Annotated, Any

from django.contrib.auth.models import User
from django.http import HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.errors import HttpError

from annotators.core.annotation import BATCH_CHARACTERS, BATCH_TEXTS, SCORE
from annotators.core.errors import UserError
from pta_site.api.schemas import Capped, Message, Problem
from tuning.actions import applying, recommending
from tuning.actions.best import best_among
from tuning.actions.collections import annotating, keeping
from tuning.collection.texts import Choices
from tuning.collection.write import WRITERS
from tuning.gold.document import Label
from tuning.gold.files import printable
from tuning.models.collection import Collection
from tuning.models.recommendation import Recommendation
from tuning.queueing import spending
from tuning.views.collections import downloads
from tuning.views.navigation import UserRequest

PROBLEMS_LISTED = 100
Json = dict[str, Any]
Short = Annotated[str, Field(max_length=200)]

router = Router()


class Recommended(Capped):
    domain: Short
    annotator: Short = Field("", description="By default, the best annotator for the domain.")


class Texts(Recommended):
    text: str | None = None
    texts: list[str] | None = Field(
        None, description=f"A list of up to {BATCH_TEXTS} texts. Use it instead of `text`."
    )


class Annotation(Schema):
    start: int | None
    end: int | None
    mention: str | None
    entity: str | None
    name: str | None
    type: str | None
    score: float | None


class Answer(Schema):
    annotations: list[Annotation] | None = Field(description="Null if the text was refused.")
    problem: str


class Answers(Schema):
    annotator: str
    results: list[Answer] = Field(description="One for each text, in their order.")


class Reading(Schema):
    text_column: Short = Field("", description="Its name or number.")
    sheet: Short = ""
    header_row: Short = Field("", description="Its number, or `none`.")
    encoding: Short = ""


class Listed(Schema):
    id: int
    name: str
    texts: int = Field(validation_alias="size")


class CollectionState(Schema):
    id: int
    name: str
    page: str
    status: str = Field(
        description="`reading`, `unreadable`, or `ready`. Once annotating has started, it is the "
        "status of that job."
    )
    active: bool
    message: str
    fraction: float
    texts: int
    annotated: int
    problem_count: int
    problems: list[Problem]
    notes: list[str]
    downloads: dict[str, str]
    spending: Json | None = Field(description="The `cap` for language models, and what is `spent`.")


@router.post("/annotate", response={200: Answers, 400: Message, 404: Message})
def annotate_texts(request: UserRequest, asked: Texts) -> JsonResponse:
    """Annotates one text or a few, with a domain's current recommendation."""
    if (asked.text is None) == (asked.texts is None):
        raise UserError("Give either text or texts.")
    texts = [asked.text] if asked.text is not None else asked.texts or []
    if len(texts) > BATCH_TEXTS or sum(map(len, texts)) > BATCH_CHARACTERS:
        raise UserError(
            f"One call takes up to {BATCH_TEXTS} texts and {BATCH_CHARACTERS:,} characters. "
            "Send fewer, or upload them as a collection."
        )
    if any(not text.isascii() and text.encode(errors="ignore").decode() != text for text in texts):
        raise UserError("A text contains an incomplete character. Send valid Unicode.")
    entry = _for_new_texts(request, asked)
    outcomes = applying.annotate_now(entry, texts, asked.cap)
    results = [
        {"annotations": None if problem else list(map(_annotation, labels)), "problem": problem}
        for labels, problem in outcomes
    ]
    # Checking each annotation against the schema would take longer than finding it.
    name = entry.annotator and entry.annotator.choice_key
    return JsonResponse({"annotator": name, "results": results})


@router.get("/recommendation/file", response={404: Message})
def read_annotator_file(request: UserRequest, domain: str, annotator: str = "") -> HttpResponse:
    """The saved annotator, for `pta annotate` and `pta.load`."""
    return downloads.annotator_file(_best(_entries(request, domain, annotator)))


@router.get("/collections", response=list[Listed])
def list_collections(request: UserRequest) -> list[Collection]:
    return list(Collection.objects.filter(owner=request.user))


@router.post("/collections", response={202: CollectionState, 400: Message})
def upload_collection(
    request: UserRequest, file: File[list[UploadedFile]], reading: Form[Reading]
) -> Status[Json]:
    """Takes texts to annotate. Ask for the collection until its status is `ready`."""
    choices = Choices(**{name: printable(value) for name, value in reading.dict().items()})
    return Status(202, _state(request, keeping.receive(request.user, file, choices).pk))


@router.get("/collections/{int:collection_id}", response=CollectionState)
def read_collection(request: UserRequest, collection_id: int) -> Json:
    """Ask again until `active` is false."""
    return _state(request, collection_id)


@router.post("/collections/{int:collection_id}/annotate", response={202: CollectionState})
def annotate_collection(
    request: UserRequest, collection_id: int, asked: Recommended
) -> Status[Json]:
    """Starts annotating. Any earlier annotations of the collection are replaced."""
    annotating.start(_own(request, collection_id), _for_new_texts(request, asked), asked.cap)
    return Status(202, _state(request, collection_id))


@router.post("/collections/{int:collection_id}/pause", response=CollectionState)
def pause_collection(request: UserRequest, collection_id: int) -> Json:
    annotating.pause(_own(request, collection_id))
    return _state(request, collection_id)


@router.post("/collections/{int:collection_id}/resume", response=CollectionState)
def resume_collection(request: UserRequest, collection_id: int) -> Json:
    annotating.resume(_own(request, collection_id))
    return _state(request, collection_id)


@router.post("/collections/{int:collection_id}/cap", response={200: CollectionState, 400: Message})
def change_cap_of_collection(request: UserRequest, collection_id: int, asked: Capped) -> Json:
    """Replaces its cap for language models. Work that has paused at its cap goes on."""
    if cap := annotating.cap_of(_own(request, collection_id)):
        spending.change_cap(cap, asked.cap)
    return _state(request, collection_id)


@router.post("/collections/{int:collection_id}/retry", response=CollectionState)
def retry_collection(request: UserRequest, collection_id: int) -> Json:
    """Asks again about the texts that an annotator refused."""
    annotating.retry(_own(request, collection_id))
    return _state(request, collection_id)


@router.delete("/collections/{int:collection_id}", response={204: None})
def delete_collection(request: UserRequest, collection_id: int) -> Status[None]:
    keeping.delete(_own(request, collection_id))
    return Status(204, None)


@router.get(
    "/collections/{int:collection_id}/download/{slug:to}", response={404: Message, 429: Message}
)
def download_collection(request: UserRequest, collection_id: int, to: str) -> HttpResponseBase:
    """The collection's `downloads` has an address for each format.

    A large workbook is made in the background. Ask again while the status is 429.
    """
    try:
        return downloads.annotations_file(_own(request, collection_id), to)
    except downloads.NotReady as error:
        # With 202 a client would save this answer as the file, and 503 would report a fault.
        return JsonResponse({"detail": str(error)}, status=429, headers={"Retry-After": "5"})


def _own(request: UserRequest, collection_id: int) -> Collection:
    return get_object_or_404(Collection, owner=request.user, pk=collection_id)


def _for_new_texts(request: UserRequest, asked: Recommended) -> Recommendation:
    entries = _entries(request, asked.domain, asked.annotator)
    return _best([one for one in map(applying.stand_in, entries) if not one.is_recorded] or entries)


def _entries(request: UserRequest, domain: str, annotator: str) -> list[Recommendation]:
    owner, domain = request.user, printable(domain)
    # The exact spelling is tried first, since looking for the usual one takes a query.
    entries = _current(owner, domain) or _current(owner, recommending.usual_spelling(owner, domain))
    if annotator:
        entries = [e for e in entries if e.annotator and e.annotator.choice_key == annotator]
    return entries


def _best(entries: list[Recommendation]) -> Recommendation:
    if not (entry := best_among(entries)):
        raise HttpError(404, "There is no such current recommendation. Check the domain's name.")
    return entry


def _current(owner: User, domain: str) -> list[Recommendation]:
    entries = Recommendation.objects.filter(owner=owner, domain=domain, current=True)
    return list(entries.select_related("endpoint", "output").defer("shaped_by"))


def _annotation(label: Label) -> Json:
    names = ("start", "end", "mention", "entity", "name", "type")
    return {name: getattr(label, name) for name in names} | {"score": label.scores.get(SCORE)}


def _state(request: UserRequest, collection_id: int) -> Json:
    collection = _own(request, collection_id)
    progress, counts = annotating.progress(collection), annotating.counts(collection)
    job = progress.job if progress else collection.reading
    status = "unreadable" if collection.error else "ready" if collection.sheet else "reading"
    problems = collection.texts.with_problems()[:PROBLEMS_LISTED]
    return {
        "id": collection.pk,
        "name": collection.name,
        "page": request.build_absolute_uri(collection.get_absolute_url()),
        "status": job.status if job and (progress or job.stopped) else status,
        "active": bool(job and job.active),
        "message": collection.error or (job.message if job else ""),
        "fraction": progress.fraction if progress else 0,
        "texts": collection.size,
        "annotated": counts.done,
        "problem_count": counts.failed + counts.unread,
        "problems": [{"place": row.text.place, "message": row.problem} for row in problems],
        "notes": collection.notes,
        "spending": spending.as_json(job.cap if job else None),
        "downloads": {
            to: request.build_absolute_uri(
                reverse("api:download_collection", args=[collection.pk, to])
            )
            for to in (WRITERS if progress else ())
        },
    }
