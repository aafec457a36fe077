"""The one RQ job: claim the next piece of work from the database, and do it."""

import logging
from contextlib import suppress
from uuid import uuid4

from django.utils import timezone
from django.utils.module_loading import import_string

from annotators.errors import Paused, UserError
from tuning.models.job import Job
from tuning.runs.claim import Claim, ClaimLost

# A handler takes a claim, can be run again after any interruption, and ends in `claim.finishing()`.
HANDLERS = {
    "tuning": "tuning.runs.tune.work",
    "comparison": "tuning.runs.compare.work",
    "import": "tuning.runs.importing.work",
    "mistakes": "tuning.runs.mistakes.work",
    "wikipedia-gold": "tuning.runs.wikipedia.cut_gold",
    "linker-index": "tuning.runs.wikipedia.build_index",
}

logger = logging.getLogger(__name__)


def work() -> bool:
    """Whether there was anything to do."""
    for job in Job.objects.filter(status=Job.Status.QUEUED).order_by("id"):
        job.token = uuid4()
        queued = Job.objects.filter(pk=job.pk, status=Job.Status.QUEUED)
        if queued.update(status=Job.Status.RUNNING, token=job.token, heartbeat=timezone.now()):
            with suppress(ClaimLost):
                _handle(Claim(job))
            return True
    return False


def _handle(claim: Claim) -> None:
    try:
        import_string(HANDLERS[claim.job.kind])(claim)
    except ClaimLost:
        raise
    except Paused as pause:
        status = Job.Status.WAITING if pause.until else Job.Status.PAUSED
        claim.update(status=status, token=None, message=str(pause), not_before=pause.until)
    except UserError as error:
        claim.update(status=Job.Status.FAILED, token=None, message=str(error))
    except Exception:
        logger.exception("%s failed", claim.job)
        message = "PTA met a fault of its own. Resume to try again; the server's log has the cause."
        claim.update(status=Job.Status.FAILED, token=None, message=message)
