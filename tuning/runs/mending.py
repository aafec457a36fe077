from annotators.models import Endpoint
from tuning.models.job import Job
from tuning.runs.queue import resume


def resume_paused(endpoint: Endpoint, **_: object) -> None:
    """An admin has mended an endpoint. Work that waits for another cause only stops again."""
    stalled = Job.objects.filter(status__in=[Job.Status.PAUSED, Job.Status.WAITING])
    for job in stalled.exclude(tuning__endpoint__in=Endpoint.objects.exclude(pk=endpoint.pk)):
        resume(job)
