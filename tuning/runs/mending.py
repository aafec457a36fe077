from django.db.models import Q

from annotators.models import Endpoint
from tuning.models.comparison import Comparison
from tuning.models.job import Job
from tuning.runs.queue import resume


def resume_paused(endpoint: Endpoint, **_: object) -> None:
    """An admin has mended an endpoint. Its jobs that wait for another cause only stop again."""
    stalled = Job.objects.filter(status__in=[Job.Status.PAUSED, Job.Status.WAITING])
    compared = Comparison.objects.filter(job__in=stalled).values_list("job", "systems")
    comparing = [job for job, systems in compared if [endpoint.name] in systems.values()]
    using = Q(tuning__endpoint=endpoint) | Q(judging__endpoints=endpoint) | Q(pk__in=comparing)
    for job in stalled.filter(using):
        resume(job)
