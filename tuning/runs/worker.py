"""The one RQ job: claim the next piece of work from the database, and do it."""

import logging
from contextlib import suppress
from uuid import UUID, uuid4

from django.db import InterfaceError, InternalError, OperationalError
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from annotators.errors import Paused, UserError
from tuning.models.job import Job
from tuning.runs import queue, turns
from tuning.runs.claim import Claim, ClaimLost

# A handler takes a claim, can be run again after any interruption, and ends in `claim.finishing()`.
HANDLERS = {
    "tuning": "tuning.runs.tune.work",
    "comparison": "tuning.runs.compare.work",
    "import": "tuning.runs.importing.work",
    "judging": "tuning.runs.judging.work",
    "wikipedia-gold": "tuning.runs.wikipedia.cut_gold",
    "linker-index": "tuning.runs.wikipedia.build_index",
}

OWN_FAULT = "PTA met a fault of its own. Resume to try again; the server's log has the cause."

logger = logging.getLogger(__name__)


def work(token: UUID | None = None) -> bool:
    """Whether there was anything to do."""
    queue.end_waits()
    claim = claim_next(token or uuid4())
    if claim:
        with suppress(ClaimLost):
            _handle(claim)
    return claim is not None


def claim_next(token: UUID) -> Claim | None:
    for candidate in turns.waiting_in_order():
        queued = Job.objects.filter(pk=candidate.pk, status=Job.Status.QUEUED)
        times = dict.fromkeys(["started", "saved", "heartbeat"], Now())
        if queued.update(status=Job.Status.RUNNING, token=token, **times):
            job = Job.objects.held(token).first()
            return Claim(job) if job else None
    return None


def _handle(claim: Claim) -> None:
    try:
        import_string(HANDLERS[claim.job.kind])(claim)
    except (ClaimLost, InterfaceError, InternalError, OperationalError):
        # A database that is locked or restarting counts as a crash: the job is tried again.
        raise
    except Paused as pause:
        status = Job.Status.WAITING if pause.until else Job.Status.PAUSED
        claim.update(status=status, token=None, message=str(pause), not_before=pause.until)
    except UserError as error:
        claim.update(status=Job.Status.FAILED, token=None, message=str(error))
    except Exception:
        claim.update(status=Job.Status.FAILED, token=None, message=OWN_FAULT)
        logger.exception("%s failed", claim.job)
