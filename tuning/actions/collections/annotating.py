"""Starting, pausing and watching the annotating of a collection."""

from math import ceil, log2
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from annotators.core.errors import UserError
from annotators.core.spending import USUAL_CAP, Cap
from annotators.models import Endpoint, ReplySet, StoredReply
from annotators.services.service import Service
from tuning.actions import applying
from tuning.actions.caps import new_cap
from tuning.actions.collections import workbooks
from tuning.actions.costs import Cost, cost
from tuning.models.collection import Collection, CollectionText, Share
from tuning.models.job import Job, SpendingCap
from tuning.models.recommendation import Recommendation
from tuning.queueing import queue

# A share is worth a job of its own from about this size, or with a slow annotator this time.
CHARACTERS_A_SHARE = 2_000_000
SECONDS_A_SHARE = 10
MOST_SHARES = 32
State = CollectionText.State
# Of a collection's jobs, its page shows the first by this order.
_TELLING = ("running", "queued", "waiting", "paused", "failed", "cancelled", "finished")


class Progress(NamedTuple):
    # The one that says most about the work as a whole.
    job: Job
    fraction: float


class Counts(NamedTuple):
    done: int
    failed: int
    unread: int
    waiting: int


def costs(collection: Collection, entry: Recommendation) -> dict[Endpoint, Cost]:
    """For each annotator that is asked. A text over a limit costs a call for each piece."""
    found = {}
    for endpoint in entry.endpoints_used():
        calls, made = collection.size - collection.unread, endpoint.annotator()
        if isinstance(made, Service) and made.limit:
            beyond = Sum((F("length") - 1) / made.limit.size, default=0)
            calls += collection.texts.filter(length__gt=0).aggregate(more=beyond)["more"]
        found[endpoint] = cost(endpoint, calls, endpoint.calls_left_today())
    return found


def seconds_inside(collection: Collection, entry: Recommendation) -> float | None:
    """How long one worker takes, from the speed in its run. None if it calls a service."""
    endpoints, pace = entry.endpoints_used(), entry.pace
    if not all(one.built_in for one in endpoints):
        return None
    if pace and pace.seconds is not None and pace.characters:
        return pace.seconds * collection.characters / pace.characters
    return sum(one.seconds_for(collection.size - collection.unread) for one in endpoints)


@transaction.atomic
def start(collection: Collection, entry: Recommendation, cap: Cap = USUAL_CAP) -> None:
    """Any earlier annotations of the collection are replaced."""
    collection = collection.locked()
    if not collection.sheet or collection.size == collection.unread:
        raise UserError("This collection has no texts that could be annotated.")
    applying.check_usable(entry)
    collection.recommendation, collection.started = entry, timezone.now()
    collection.title, collection.language = str(entry), entry.language
    collection.reply_set = collection.reply_set or ReplySet.objects.create(owner=collection.owner)
    collection.save()
    collection.endpoints.set(entry.endpoints_used())
    collection.parts.all().delete()
    # The earlier jobs go first, so that none of them writes after the texts are reset.
    _share_out(collection, new_cap(collection.owner, cap, entry.endpoints_used()))
    earlier = collection.texts.filter(state__in=[State.DONE, State.FAILED])
    earlier.update(state=State.WAITING, labels=[], problem="", lowest_score=None)


@transaction.atomic
def retry(collection: Collection) -> None:
    """Asks again about the texts that an annotator refused."""
    collection = collection.locked()
    if not collection.started or not collection.recommendation:
        raise UserError("Its recommendation has been deleted. Annotate it again with another.")
    _share_out(collection, cap_of(collection))
    failed = collection.texts.filter(state=State.FAILED)
    own = Q(reply_set=collection.reply_set_id) | Q(text_digest__in=failed.values("digest"))
    refusals = StoredReply.objects.filter(endpoint__in=collection.endpoints.all())
    refusals.filter(own).exclude(expires=None).delete()
    failed.update(state=State.WAITING, problem="")


def cap_of(collection: Collection) -> SpendingCap | None:
    return SpendingCap.objects.filter(pk__in=_jobs(collection).values("cap")).first()


def _share_out(collection: Collection, cap: SpendingCap | None) -> None:
    _jobs(collection).delete()
    workbooks.discard(collection)
    size = ceil(collection.size / _share_count(collection))
    for first in range(0, collection.size, size):
        job = queue.enqueue(collection.owner, "annotating", cap)
        end = min(first + size, collection.size)
        Share.objects.create(collection=collection, job=job, start=first, end=end)


def _share_count(collection: Collection) -> int:
    entry = collection.recommendation
    # One worker already sends a service as many calls at once as it allows.
    if not entry or (seconds := seconds_inside(collection, entry)) is None:
        return 1
    worth = max(collection.characters / CHARACTERS_A_SHARE, seconds / SECONDS_A_SHARE, 1)
    # A power of two, so that two or four workers end together.
    return min(1 << int(log2(worth)), MOST_SHARES)


@transaction.atomic
def pause(collection: Collection) -> None:
    for job in _jobs(collection):
        queue.cancel(job)


@transaction.atomic
def resume(collection: Collection) -> None:
    for job in _jobs(collection):
        queue.resume(job)


def progress(collection: Collection) -> Progress | None:
    if not (shares := list(collection.shares.select_related("job"))):
        return None
    job = min((share.job for share in shares), key=lambda job: _TELLING.index(job.status))
    passed = sum(share.job.fraction * (share.end - share.start) for share in shares)
    return Progress(job, passed / collection.size)


def counts(collection: Collection) -> Counts:
    found = dict(collection.texts.order_by().values_list("state").annotate(Count("id")))
    return Counts(*(found.get(state, 0) for state in Counts._fields))


def _jobs(collection: Collection) -> QuerySet[Job]:
    return Job.objects.filter(share__collection=collection)
