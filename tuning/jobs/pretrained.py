"""The job that downloads a pretrained model, tests it, and offers it to users."""

from django.contrib.auth.models import User
from django.db import transaction

from annotators import registry
from annotators.core.errors import DeadEnd, Paused, UserError
from annotators.core.pinned import ModelName
from annotators.endpoints import pretrained
from tuning.models.job import Job
from tuning.models.pretrained import ModelDownload
from tuning.queueing.claim import Claim
from tuning.queueing.queue import enqueue


@transaction.atomic
def start(admin: User, name: ModelName, *, update: bool = False) -> None:
    registry.pretrained(name.kind).check_installed()
    earlier = Job.objects.filter(modeldownload__source=name.source)
    if earlier.filter(status__in=Job.ACTIVE).exists():
        raise UserError(f"{name.source} is being added already.")
    earlier.delete()
    ModelDownload.objects.create(job=enqueue(admin, "model"), update=update, **name._asdict())


def add(claim: Claim) -> None:
    download, admin = ModelDownload.objects.filter(job=claim.job).first(), claim.job.owner
    if download is None:
        return
    if not admin.is_staff:
        raise DeadEnd("Only an admin can add a model.")
    name = ModelName(download.kind, download.source, download.revision)
    try:
        model = pretrained.fetched(name, claim.report, update=download.update)
    except Paused as cause:
        # Nothing would ever wake this job.
        raise UserError(str(cause)) from None
    with claim.finishing():
        pretrained.offer(name.kind, model, admin.username, update=download.update)
        download.delete()
