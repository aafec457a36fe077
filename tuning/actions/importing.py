"""Turning an upload into a corpus, in a worker or, where that is quick, within the request."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from time import monotonic

from django.db import transaction
from msgspec.structs import replace

from annotators.core.english import counted
from annotators.core.errors import UserError
from tuning.actions import library
from tuning.gold.catalogue import read_sample
from tuning.gold.choices import Unread
from tuning.gold.document import Reading
from tuning.gold.read import read
from tuning.models.corpus import Corpus
from tuning.models.upload import Upload
from tuning.queueing.claim import Claim

# Reading's share of the progress bar.
READING = 0.5


class OutOfTime(Exception):
    """The work is too much for a request."""


class Deadline:
    """Used instead of a worker's claim when an upload is read within a request."""

    def __init__(self, seconds: float) -> None:
        self._end = monotonic() + seconds

    def report(self, phase: str, fraction: float) -> None:
        if monotonic() > self._end:
            raise OutOfTime

    @contextmanager
    def writing(self) -> Iterator[None]:
        with transaction.atomic():
            yield

    finishing = writing


def import_upload(upload: Upload, hold: Claim | Deadline) -> None:
    """Leaves a corpus or an error on the upload."""
    row = Upload.objects.filter(pk=upload.pk)
    with hold.writing():
        drop_preview(upload)
    try:
        reading = _read(upload, hold)
    except UserError as error:
        if upload.sample:
            # A download may work next time, and a failed job can be resumed.
            raise
        with hold.finishing():
            # PostgreSQL cannot store the NUL that a message may quote from a damaged file.
            row.update(error=str(error).replace("\0", ""))
            if isinstance(error, Unread):
                row.update(table=error.table, read_as=error.read_as, question=error.question)
        return
    hold.report("Counting the labels", READING)
    corpus = _describe(upload, reading)
    with hold.writing():
        corpus.save()
        row.update(corpus=corpus)
    library.write_contents(
        corpus, reading, lambda done: hold.report("Storing", READING + (1 - READING) * done)
    )
    with hold.finishing():
        row.update(
            complete=True, table=reading.table, read_as=reading.read_as, available=reading.available
        )
        if not upload.previewed:
            Corpus.objects.filter(pk=corpus.pk).update(ready=True)
            upload.parts.all().delete()


def drop_preview(upload: Upload) -> None:
    """Removes the corpus that an earlier reading left, even an incomplete one."""
    row = Upload.objects.filter(pk=upload.pk)
    earlier = list(row.select_for_update().values_list("corpus", flat=True))
    row.update(corpus=None, complete=False, error="", question="")
    Corpus.objects.filter(pk__in=earlier, ready=False).delete()


def files_of(upload: Upload) -> AbstractContextManager[list[Path]]:
    parts = upload.parts.order_by("id").values_list("file_number", "file_name", "content")
    return library.on_disk(parts.iterator(chunk_size=8))


def _read(upload: Upload, hold: Claim | Deadline) -> Reading:
    def report(done: float) -> None:
        hold.report("Getting the texts" if upload.sample else "Reading", READING * done)

    report(0)
    if upload.sample:
        return read_sample(upload.sample, upload.fragments, report)
    with files_of(upload) as paths:
        return read(
            paths,
            output=upload.kind == Corpus.Kind.OUTPUT,
            fragments=upload.fragments,
            on_progress=report,
            **upload.choices,
        )


def _describe(upload: Upload, reading: Reading) -> Corpus:
    if upload.kind == Corpus.Kind.OUTPUT and "language" not in reading.read_as:
        # It will take the language of each gold standard that it is scored against.
        reading = replace(reading, language="")
    corpus = library.describe(
        upload.owner, reading, kind=upload.kind, name=upload.name, domain=upload.domain
    )
    corpus.sample, corpus.task = upload.sample, upload.task or corpus.task
    if upload.sample and len(reading.documents) == upload.fragments:
        corpus.name += f", {counted(upload.fragments, 'fragment')}"
    return corpus
