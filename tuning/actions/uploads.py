"""Receiving an upload, reading it (perhaps again), and saving or discarding it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length
from django.utils import timezone

from annotators.core.errors import UserError
from tuning.actions import library
from tuning.actions.importing import Deadline, OutOfTime, drop_preview, files_of, import_upload
from tuning.gold.catalogue import CATALOGUE
from tuning.gold.unpacking import unpacks_within
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.upload import Upload, UploadPart
from tuning.queueing.queue import enqueue

# An upload within these limits is read in the request, without waiting for a worker.
QUICK_BYTES = 2_000_000
QUICK_UNPACKED_BYTES = 10_000_000
QUICK_SECONDS = 3
KEPT_FOR = timedelta(days=2)


def unsaved(owner: User) -> QuerySet[Upload]:
    return Upload.objects.filter(owner=owner).exclude(corpus__ready=True)


def receive(owner: User, files: library.Files, **fields: Any) -> Upload:
    with transaction.atomic():
        upload = Upload.objects.create(owner=owner, **fields)
        for number, name, content in library.pieces_of(files):
            UploadPart.objects.create(
                upload=upload, file_number=number, file_name=name, content=content
            )
    return upload


def start_reading(uploads: Sequence[Upload]) -> None:
    deadline = Deadline(QUICK_SECONDS)
    for upload in uploads:
        if not _read_quickly(upload, deadline):
            _read_later(upload)
        upload.refresh_from_db()


def import_files(owner: User, files: library.Files, **fields: Any) -> Upload:
    """Saves them with no preview: at once, or in a job where that would take long."""
    library.check_files(files)
    upload = receive(owner, files, previewed=False, **fields)
    start_reading([upload])
    if upload.error:
        discard(upload)
        raise UserError(refusal_of(upload))
    return upload


def refusal_of(upload: Upload) -> str:
    """The upload's error and the possible answers, for callers that see no preview."""
    for name, used in upload.read_as.items():
        if name == upload.question:
            return f"{upload.error} Give {name} as one of these: {'; '.join(used.listed)}."
    return upload.error


def get_sample(owner: User, name: str, fragments: int | None) -> Upload:
    entry, wanted = CATALOGUE[name], {"sample": name, "fragments": fragments, "previewed": False}
    with transaction.atomic():
        upload = unsaved(owner).filter(**wanted).first() or receive(
            owner, [], name=entry.title, domain=entry.domain, task=entry.task, **wanted
        )
        if not (upload.job and upload.job.active):
            _read_later(upload)
    return upload


def read_again(upload: Upload, **fields: Any) -> None:
    with transaction.atomic():
        if not unsaved(upload.owner).filter(pk=upload.pk).update(changed=timezone.now(), **fields):
            return
        Job.objects.filter(upload=upload).delete()
        drop_preview(upload)
    upload.refresh_from_db()
    start_reading([upload])


def save(upload: Upload, **fields: Any) -> None:
    """Turns the preview into a corpus. The upload is kept for a while, to redirect to it."""
    with transaction.atomic():
        # Another tab may have had it read again, or discarded it.
        seen = Upload.objects.filter(pk=upload.pk, corpus=upload.corpus, complete=True)
        if seen.update(table=None):
            Corpus.objects.filter(pk__in=seen.values("corpus")).update(ready=True, **fields)
            upload.parts.all().delete()


def discard(upload: Upload) -> None:
    with transaction.atomic():
        drop_preview(upload)
        Job.objects.filter(upload=upload).delete()
        Upload.objects.filter(pk=upload.pk).delete()


def clean_up() -> None:
    """Removes abandoned previews, and corpora whose writer was killed. Call it now and then."""
    long_ago = timezone.now() - KEPT_FOR
    for upload in Upload.objects.filter(changed__lt=long_ago).exclude(job__status__in=Job.ACTIVE):
        discard(upload)
    previews = Upload.objects.exclude(corpus=None).values("corpus")
    for corpus in Corpus.objects.filter(ready=False, created__lt=long_ago).exclude(pk__in=previews):
        corpus.delete()


def _read_quickly(upload: Upload, deadline: Deadline) -> bool:
    if _is_small(upload):
        with suppress(OutOfTime):
            import_upload(upload, deadline)
            return True
    return False


def _is_small(upload: Upload) -> bool:
    if (upload.parts.aggregate(size=Sum(Length("content")))["size"] or 0) > QUICK_BYTES:
        return False
    with files_of(upload) as paths:
        return unpacks_within(paths, QUICK_UNPACKED_BYTES)


def _read_later(upload: Upload) -> None:
    with transaction.atomic():
        Job.objects.filter(upload=upload).delete()
        job = enqueue(upload.owner, "import")
        Upload.objects.filter(pk=upload.pk).update(job=job, changed=timezone.now())
