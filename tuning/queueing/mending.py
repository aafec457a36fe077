"""Jobs and the annotators that they need, which an admin can correct, switch off or delete."""

from django.db.models import Q, QuerySet

from annotators.models import Endpoint
from tuning.models.comparison import Comparison
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.run import Tuning
from tuning.queueing import queue


def resume_paused(endpoint: Endpoint, **_: object) -> None:
    """Called after an admin changes an endpoint. Its jobs continue, or pause again and say why."""
    stalled = Job.objects.filter(status__in=[Job.Status.PAUSED, Job.Status.WAITING])
    asking = Q(judging__endpoints=endpoint) | Q(share__collection__endpoints=endpoint)
    for job in stalled.filter(_needing(endpoint, stalled) | asking):
        queue.resume(job)


def end_jobs_of(instance: Endpoint | Corpus, **_: object) -> None:
    """Called before an annotator is deleted. A judging can continue without it."""
    if isinstance(instance, Corpus) and instance.kind != Corpus.Kind.OUTPUT:
        return
    unfinished = Job.objects.exclude(status=Job.Status.FINISHED)
    unfinished.filter(_needing(instance, unfinished)).update(
        status=Job.Status.FAILED,
        token=None,
        resumable=False,
        message=f"{instance} has been deleted. Start again with another annotator.",
    )
    if isinstance(instance, Endpoint):
        resume_paused(instance)


def waits_for_an_admin(job: Job) -> list[Endpoint]:
    """The endpoints that the job needs and that its owner may not use at present."""
    if job.kind not in ("tuning", "comparison"):
        return []
    closed = Endpoint.objects.exclude(pk__in=Endpoint.objects.usable_by(job.owner))
    systems = Comparison.objects.filter(job=job).values_list("systems", flat=True).first() or {}
    compared = Q(name__in=[keys[0] for keys in systems.values()])
    tuned = Q(pk__in=Tuning.objects.filter(job=job).values("endpoint"))
    sources = Tuning.objects.filter(job=job).values_list("sources", flat=True).first() or []
    combined = Q(pk__in=[one.endpoint for one in sources if one.endpoint])
    return list(closed.filter(compared | tuned | combined))


def _needing(annotator: Endpoint | Corpus, jobs: QuerySet[Job]) -> Q:
    key = annotator.choice_key
    compared = Comparison.objects.filter(job__in=jobs).values_list("job", "systems")
    comparing = [job for job, systems in compared if any(key in keys for keys in systems.values())]
    field = "endpoint" if isinstance(annotator, Endpoint) else "output"
    tuned = Tuning.objects.filter(job__in=jobs).values_list("job", "sources")
    combining = [
        job for job, sources in tuned if any(getattr(one, field) == annotator.pk for one in sources)
    ]
    return Q(**{f"tuning__{field}": annotator}) | Q(pk__in=comparing + combining)
