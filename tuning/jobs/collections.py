"""The jobs that read a collection, and that annotate a share of it."""

from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models.functions import Now
from msgspec import json

from annotators.calling.store import storing_in
from annotators.core.annotation import BATCH_TEXTS, SCORE, in_batches, text_digest
from annotators.core.english import counted
from annotators.core.errors import DeadEnd, UserError
from annotators.core.spending import CapReached
from tuning.actions import applying, library
from tuning.actions.collections.naming import with_names
from tuning.collection import read as reader
from tuning.collection.texts import Annotated, Text
from tuning.models.collection import Collection, CollectionText, Share
from tuning.models.recommendation import Recommendation
from tuning.queueing.claim import Claim
from tuning.workflows.collections import annotated, gives

CALLS_A_CONNECTION = 8
State = CollectionText.State
_TABLE = CollectionText._meta.db_table
# Making a model instance of each text would cost more than annotating it does.
_INSERT = (
    f"INSERT INTO {_TABLE} (collection_id, place, state, digest, length, problem, labels, text) "
    "VALUES (%s, %s, %s, %s, %s, %s, '[]', %s)"
)
_UPDATE = (
    f"UPDATE {_TABLE} SET state = %s, problem = %s, lowest_score = %s, labels = %s WHERE id = %s"
)


def read(claim: Claim) -> None:
    if not (collection := Collection.objects.filter(reading=claim.job).first()):
        return
    row = Collection.objects.filter(pk=collection.pk)
    with claim.writing():
        collection.texts.all().delete()
    claim.report("Reading", 0)
    parts = collection.parts.order_by("id").values_list("file_number", "file_name", "content")
    try:
        with library.on_disk(parts.iterator(chunk_size=2)) as paths:
            found = reader.read(paths, collection.choices)
            notes = list(found.notes)
            totals = _store(claim, collection, reader.noting_misreadings(found, notes))
    except UserError as error:
        with claim.finishing():
            collection.texts.all().delete()
            row.update(error=_storable(str(error)))
    else:
        with claim.finishing():
            row.update(sheet=found.sheet, notes=list(map(_storable, notes)), **totals)


def _store(claim: Claim, collection: Collection, texts: Iterable[Text]) -> dict[str, int]:
    size = characters = unread = 0
    for batch in in_batches(texts, lambda one: len(one.text)):
        rows = [
            (
                *(collection.pk, place, State.UNREAD.value if one.problem else State.WAITING.value),
                *(text_digest(one.text), len(one.text), _storable(one.problem)),
                json.encode(one).decode(),
            )
            for place, one in enumerate(batch, size)
        ]
        size += len(batch)
        characters += sum(len(one.text) for one in batch)
        unread += sum(bool(one.problem) for one in batch)
        with claim.writing(), connection.cursor() as cursor:
            cursor.executemany(_INSERT, rows)
        claim.report(f"Reading: {counted(size, 'text')} so far", 0)
    return {"size": size, "characters": characters, "unread": unread}


def annotate(claim: Claim) -> None:
    """Each batch is stored as it is done, so the job needs no checkpoint."""
    if not (share := Share.objects.select_related("collection").filter(job=claim.job).first()):
        return
    collection, entry = share.collection, share.collection.recommendation
    if not entry or not collection.reply_set_id:
        raise DeadEnd("Its recommendation has been deleted. Annotate it again with another.")
    fraction = claim.job.fraction

    def report() -> None:
        troubles = (one.trouble for one in (tuned.annotator, *tuned.annotator.sources.values()))
        claim.report(next(filter(None, troubles), "Annotating"), fraction)

    applying.check_usable(entry)
    tuned = applying.for_new_texts(entry, report)
    with claim.writing():
        Collection.objects.filter(pk=collection.pk).update(gives=gives(tuned.annotator))
    waiting, start = collection.texts.waiting().filter(place__lt=share.end), share.start
    size = _batch_size(entry)
    while ahead := list(waiting.filter(place__gte=start).values_list("place", "length")[:size]):
        report()
        applying.check_usable(entry)
        end = next(in_batches(ahead, lambda one: one[1]))[-1][0] + 1
        rows = dict(waiting.filter(place__gte=start, place__lt=end).values_list("id", "text"))
        try:
            with storing_in(collection.reply_set_id):
                done = with_names(list(annotated(tuned, rows.values())), entry.gold)
        except CapReached:
            if size == 1:
                raise
            # She may leave the cap as it is, so the texts that are paid for are kept one by one.
            size = 1
            continue
        start, fraction = end, (end - share.start) / (share.end - share.start)
        with claim.writing():
            _keep(list(rows), done)
            claim.update(saved=Now(), crashes=0, fraction=fraction)
    with claim.finishing():
        pass


def _batch_size(entry: Recommendation) -> int:
    """A service is slow, and no text of a batch is shown before its last one is answered."""
    at_once = [one.concurrency for one in entry.endpoints_used() if not one.built_in]
    return min(CALLS_A_CONNECTION * max(at_once, default=BATCH_TEXTS), BATCH_TEXTS)


def _keep(ids: Sequence[int], texts: Sequence[Annotated]) -> None:
    rows = [
        (
            State.FAILED.value if one.problem else State.DONE.value,
            _storable(one.problem),
            min((a.scores[SCORE] for a in one.labels if SCORE in a.scores), default=None),
            json.encode(one.labels).decode(),
            row,
        )
        for row, one in zip(ids, texts, strict=True)
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_UPDATE, rows)


def _storable(message: str) -> str:
    """PostgreSQL cannot store the NUL that a message may quote."""
    return message.replace("\0", "")
