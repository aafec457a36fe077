"""The JSON API's routes for vocabularies."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from pta_site.api import schemas
from tuning.actions import vocabularies
from tuning.gold.files import printable
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.vocabulary import Attachment, Vocabulary
from tuning.views.navigation import UserRequest

Json = dict[str, Any]
router = Router()


class NewVocabulary(Schema):
    name: str = Field("", max_length=200, description="By default, the file's name.")


class Work(Schema):
    id: int
    active: bool = Field(description="True while it is being read. Ask again until it is false.")
    error: str
    problem_count: int
    problems: list[schemas.Problem] = Field(description="The first hundred problems.")


class VocabularyRead(Work):
    name: str
    format: str
    concepts: int
    languages: list[str]
    checksum: str


class NewAttachment(Schema):
    gold: int
    vocabulary: int


class Attached(Work):
    gold: int | None = Field(description="The new version. Its problems are the unmatched labels.")


@router.get("/vocabularies", response=list[VocabularyRead])
def list_vocabularies(request: UserRequest) -> list[Json]:
    own = Vocabulary.objects.of(request.user).usable().defer(None).select_related("job")
    return list(map(_vocabulary, own))


@router.post("/vocabularies", response={202: VocabularyRead, 400: schemas.Message})
def upload_vocabulary(
    request: UserRequest, file: File[UploadedFile], about: Form[NewVocabulary]
) -> Status[Json]:
    """Saves a vocabulary, which is read in the background."""
    name = printable(about.name).strip()
    return Status(202, _vocabulary(vocabularies.receive(request.user, file, name, saved=True)))


@router.get("/vocabularies/{int:vocabulary_id}", response=VocabularyRead)
def read_vocabulary(request: UserRequest, vocabulary_id: int) -> Json:
    return _vocabulary(get_object_or_404(Vocabulary.objects.of(request.user), pk=vocabulary_id))


@router.post("/attachments", response={202: Attached, 400: schemas.Message})
def attach_vocabulary(request: UserRequest, asked: NewAttachment) -> Status[Json]:
    """Makes a new version of a gold standard, whose labels are the vocabulary's concepts."""
    gold = get_object_or_404(Corpus.objects.of(request.user).gold(), pk=asked.gold)
    vocabulary = get_object_or_404(Vocabulary.objects.of(request.user), pk=asked.vocabulary)
    return Status(202, _attachment(vocabularies.attach(vocabulary, gold)))


@router.get("/attachments/{int:attachment_id}", response=Attached)
def read_attachment(request: UserRequest, attachment_id: int) -> Json:
    return _attachment(get_object_or_404(Attachment, pk=attachment_id, gold__owner=request.user))


def _vocabulary(vocabulary: Vocabulary) -> Json:
    named = {
        name: getattr(vocabulary, name) for name in ("name", "format", "languages", "checksum")
    }
    work = _work(vocabulary.pk, vocabulary.job, vocabulary.problems)
    return work | named | {"concepts": vocabulary.size}


def _attachment(attachment: Attachment) -> Json:
    problems = (
        [row.problem for row in attachment.result.problems.all()] if attachment.result else []
    )
    return _work(attachment.pk, attachment.job, problems) | {"gold": attachment.result_id}


def _work(number: int, job: Job | None, problems: list[Any]) -> Json:
    return {
        "id": number,
        "active": bool(job and job.active),
        "error": (job.message or "It was cancelled.") if job and job.stopped else "",
        "problem_count": len(problems),
        "problems": problems[:100],
    }
