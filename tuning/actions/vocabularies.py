"""Uploading and saving a vocabulary, attaching it to gold standards, and deleting it."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from annotators.core.errors import UserError
from tuning.actions import deleting, library
from tuning.actions.uploads import KEPT_FOR
from tuning.gold.files import printable
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.vocabulary import Attachment, Vocabulary, VocabularyPart
from tuning.queueing.queue import enqueue

Dependent = Corpus | deleting.Result


def receive(
    owner: User, file: "UploadedFile[bytes]", name: str = "", saved: bool = False
) -> Vocabulary:
    """Stores the file, and queues a job to read it."""
    library.check_files([file])
    stem = PurePath(printable(str(file.name)).removesuffix(".gz")).stem[:200]
    with transaction.atomic():
        job = enqueue(owner, "vocabulary")
        vocabulary = Vocabulary.objects.create(owner=owner, name=name or stem, job=job, saved=saved)
        for _, file_name, content in library.pieces_of([file]):
            VocabularyPart.objects.create(
                vocabulary=vocabulary, file_name=file_name, content=content
            )
    return vocabulary


def file_name(vocabulary: Vocabulary) -> str:
    return printable(vocabulary.parts.values_list("file_name", flat=True)[0])


def file_content(vocabulary: Vocabulary) -> Iterator[bytes]:
    parts = vocabulary.parts.order_by("id").values_list("content", flat=True)
    return map(bytes, parts.iterator(chunk_size=8))


@transaction.atomic
def attach(vocabulary: Vocabulary, gold: Corpus) -> Attachment:
    """A job makes the next version. This one stays as it is, for the results that ran on it."""
    if not (vocabulary.saved and vocabulary.complete):
        raise UserError(f"{vocabulary} has not been read and saved yet.")
    begun = gold.attachments.filter(vocabulary=vocabulary, job__status__in=Job.ACTIVE).first()
    return begun or gold.attachments.create(
        vocabulary=vocabulary, job=enqueue(gold.owner, "attachment")
    )


def dependents(vocabulary: Vocabulary) -> list[Dependent]:
    """The versions of gold standards that have it, and their results."""
    golds = list(vocabulary.golds.filter(ready=True))
    results = (result for gold in golds for result in deleting.results_on(gold))
    return [*golds, *dict.fromkeys(results)]


@transaction.atomic
def delete(vocabulary: Vocabulary, agreed: Sequence[Dependent] = ()) -> None:
    """The database protects any dependents that the user has not `agreed` to delete."""
    results = [one for one in agreed if not isinstance(one, Corpus)]
    for gold in agreed:
        if isinstance(gold, Corpus):
            # Deleting another version may have changed which one comes before it.
            gold.refresh_from_db(fields=["earlier"])
            deleting.delete_corpus(gold, results)
            results = []
    vocabulary.golds.filter(ready=False).delete()
    Job.objects.filter(vocabulary=vocabulary).delete()
    Vocabulary.objects.filter(pk=vocabulary.pk).delete()


def clean_up() -> None:
    """Removes abandoned previews, and files that could not be read."""
    old = Vocabulary.objects.filter(created__lt=timezone.now() - KEPT_FOR)
    for vocabulary in old.exclude(saved=True, complete=True).exclude(job__status__in=Job.ACTIVE):
        delete(vocabulary)
