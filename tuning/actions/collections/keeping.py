"""Receiving a collection, having it read, and deleting it."""

from pathlib import PurePath

from django.contrib.auth.models import User
from django.db import transaction

from annotators.core.errors import UserError
from annotators.models import ReplySet, StoredReply
from tuning.actions import library
from tuning.actions.collections import workbooks
from tuning.actions.collections.judging import delete_judging
from tuning.actions.deleting import needed_outside
from tuning.collection.texts import Choices
from tuning.gold.files import printable
from tuning.models.collection import Collection, CollectionPart
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.recommendation import Recommendation
from tuning.queueing.queue import enqueue


@transaction.atomic
def receive(
    owner: User, files: library.Files, choices: Choices, entry: Recommendation | None = None
) -> Collection:
    """`entry` is only offered first. Nothing is annotated until the user starts it."""
    if not files:
        raise UserError("Choose a file first.")
    library.check_files(files)
    name = printable(PurePath(str(files[0].name)).stem)[:180]
    collection = Collection.objects.create(
        owner=owner,
        name=name if len(files) == 1 else f"{name} and {len(files) - 1:,} more",
        choices=choices,
        recommendation=entry,
        reading=enqueue(owner, "collection"),
    )
    for number, file_name, content in library.pieces_of(files):
        CollectionPart.objects.create(
            collection=collection, file_number=number, file_name=file_name, content=content
        )
    return collection


@transaction.atomic
def read_again(collection: Collection, choices: Choices) -> None:
    now = collection.locked()
    if now.started:
        raise UserError(
            "The annotating has started. To read the file differently, upload it again."
        )
    Job.objects.filter(pk=now.reading_id or 0).delete()
    job = enqueue(now.owner, "collection")
    Collection.objects.filter(pk=now.pk).update(choices=choices, reading=job, sheet=None, error="")


@transaction.atomic
def delete(collection: Collection) -> None:
    """With its judgements, and with the replies to its texts that no gold standard needs."""
    # A worker locks its job before the collection, so this does too.
    Job.objects.filter(share__collection=collection).delete()
    Job.objects.filter(pk=collection.reading_id or 0).delete()
    now = collection.locked()
    workbooks.discard(now)
    for judging in now.judgings.all():
        delete_judging(judging)
    needed = needed_outside(Corpus.objects.none())
    StoredReply.objects.filter(needed, reply_set=now.reply_set_id or 0).update(reply_set=None)
    ReplySet.objects.filter(pk=now.reply_set_id or 0).delete()
    # These were stored before it asked, as when one of its texts was pasted and tried.
    earlier = StoredReply.objects.filter(text_digest__in=now.texts.values("digest"))
    earlier.filter(~needed, payer=now.owner_id, reply_set=None).delete()
    now.delete()
