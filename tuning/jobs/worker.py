"""What a worker does with a job: claim its row, call its handler, and record why it stopped."""

import gc
import logging
from contextlib import suppress
from functools import partial
from uuid import UUID, uuid4

from django.conf import settings
from django.db import Error, InterfaceError, InternalError, OperationalError, connection
from django.db.models.functions import Now
from django.dispatch import Signal
from django.utils.module_loading import import_string
from redis import RedisError

from annotators.calling.reservations import reserving_for_job
from annotators.core import disk
from annotators.core.errors import DeadEnd, Paused, UserError
from annotators.core.spending import paying_from
from tuning.models.job import Job
from tuning.queueing import queue, turns
from tuning.queueing.claim import Claim, ClaimLost
from tuning.queueing.dispatch import dispatch
from tuning.queueing.spending import JobPurse

# A handler takes a claim, can be run again after any interruption, and ends in `claim.finishing()`.
HANDLERS = {
    "tuning": "tuning.jobs.tune.work",
    "comparison": "tuning.jobs.compare.work",
    "import": "tuning.jobs.importing.work",
    "vocabulary": "tuning.jobs.vocabularies.read",
    "attachment": "tuning.jobs.vocabularies.attach",
    "collection": "tuning.jobs.collections.read",
    "annotating": "tuning.jobs.collections.annotate",
    "workbook": "tuning.jobs.workbooks.make",
    "judging": "tuning.jobs.judging.work",
    "wikipedia-gold": "tuning.jobs.wikipedia.cut_gold",
    "linker-index": "tuning.jobs.wikipedia.build_index",
    "model": "tuning.jobs.pretrained.add",
}

OWN_FAULT = (
    "Something went wrong inside PTA. Press Resume to try again. An admin can find the cause in "
    "the server's log."
)

# Tells the process that sends heartbeats which job is running. It is sent with `token` before a job
# is claimed, and with None afterwards.
token_changed = Signal()

logger = logging.getLogger(__name__)


def run(job_id: int) -> None:
    """The RQ job. One that was delivered twice, or cancelled, finds nothing to claim."""
    token = uuid4()
    token_changed.send(None, token=token)
    try:
        if claim := claim_job(job_id, token):
            # Whose turn it is changes when a job starts, and again when it ends.
            dispatch()
            _handle(claim)
        dispatch()
    except Exception:
        # Not passed on to RQ, which would show admins a message that may quote a text.
        logger.exception("Job %s was interrupted", job_id)
        connection.close()
        # Without a database, the sweeper will do this later.
        with suppress(Error):
            queue.recover(token)
    finally:
        token_changed.send(None, token=None)
        connection.close()
        gc.collect()


def work() -> bool:
    """Does the next job in this process, without RQ. False if there is none."""
    queue.end_waits()
    claim = claim_next(uuid4())
    if claim:
        _handle(claim)
    return claim is not None


def claim_next(token: UUID) -> Claim | None:
    waiting = (job for lane in (turns.QUICK, turns.LONG) for job in turns.waiting_in_order(lane))
    return next(filter(None, (claim_job(job.pk, token) for job in waiting)), None)


def claim_job(job_id: int, token: UUID) -> Claim | None:
    queued = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED)
    times = dict.fromkeys(["started", "saved", "heartbeat"], Now())
    queued.update(status=Job.Status.RUNNING, token=token, **times)
    job = Job.objects.held(token).first()
    return Claim(job) if job else None


def _handle(claim: Claim) -> None:
    try:
        with reserving_for_job(claim.job.pk), paying_from(JobPurse(claim.job)):
            import_string(HANDLERS[claim.job.kind])(claim)
    except ClaimLost:
        pass
    except Exception as error:
        with suppress(ClaimLost):
            _stop(claim, error)


def _stop(claim: Claim, error: Exception) -> None:
    stop = partial(claim.update, token=None)
    if disk.is_full(settings.PTA_HOME):
        queue.wait_for_space(claim.job.token)
    elif disk.caused(error):
        # The job may have filled the disk itself, and would do so again and again.
        stop(status=Job.Status.PAUSED, message=disk.DISK_FULL)
    elif isinstance(error, InterfaceError | InternalError | OperationalError | RedisError):
        # A locked or restarting database counts as a crash, so the job is tried again. The same
        # goes for a lost Redis, which RQ's stop signal handler may notice in the middle of a job.
        raise error
    elif isinstance(error, Paused):
        status = Job.Status.WAITING if error.until else Job.Status.PAUSED
        stop(status=status, message=str(error), not_before=error.until)
    elif isinstance(error, UserError):
        resumable = not isinstance(error, DeadEnd)
        stop(status=Job.Status.FAILED, message=str(error), resumable=resumable)
    else:
        stop(status=Job.Status.FAILED, message=OWN_FAULT)
        logger.error("%s failed", claim.job, exc_info=error)
