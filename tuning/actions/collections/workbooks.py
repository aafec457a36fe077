"""A large collection's workbook takes too long for a request, so a worker makes and stores it."""

from django.db import transaction

from tuning.models.collection import Collection, Workbook
from tuning.models.job import Job
from tuning.queueing import queue

# The workbook of a collection up to this size takes a few seconds at most.
MOST_TEXTS = 2_000
MOST_CHARACTERS = 1_000_000


def is_large(collection: Collection) -> bool:
    return collection.size > MOST_TEXTS or collection.characters > MOST_CHARACTERS


def current(collection: Collection) -> Workbook | None:
    """The one that is made or being made, unless more texts have been annotated since."""
    found = Workbook.objects.filter(collection=collection).select_related("job").first()
    return found if found and found.waiting == collection.texts.waiting().count() else None


@transaction.atomic
def ask_for(collection: Collection) -> Workbook:
    """Has it made, if it is not yet."""
    collection = collection.locked()
    if found := current(collection):
        queue.resume(found.job)
        return found
    discard(collection)
    return Workbook.objects.create(
        collection=collection,
        job=queue.enqueue(collection.owner, "workbook"),
        waiting=collection.texts.waiting().count(),
    )


def discard(collection: Collection) -> None:
    """Call with the collection locked."""
    jobs = Job.objects.filter(workbook__collection=collection)
    # This waits for a worker that is storing a part, and keeps it from storing another.
    jobs.update(token=None)
    jobs.delete()
