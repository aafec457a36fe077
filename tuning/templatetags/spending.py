from collections.abc import Iterable
from typing import Any

from django.template import Library

from annotators.core.spending import USUAL_CAP
from tuning.actions.caps import language_models
from tuning.models.job import Job
from tuning.views.spending import CapForm

register = Library()
register.filter(language_models)


@register.inclusion_tag("parts/cap.html")
def cap_fields(asked: Iterable[object], form: CapForm | None = None) -> dict[str, Any]:
    """Nothing unless a language model is among the annotators."""
    return {"models": language_models(asked), "fields": (form or CapForm()).cap_fields}


@register.inclusion_tag("parts/cap_reached.html", takes_context=True)
def cap_reached(context: Any, job: Job) -> dict[str, Any]:
    """Nothing unless the job has stopped at its cap."""
    if not (job.cap and job.at_its_cap):
        return {}
    now = {"max_cost": job.cap.most_cost, "max_tokens": job.cap.most_tokens}
    form = CapForm(initial=now, auto_id=f"job-{job.pk}-%s")
    return {"job": job, "fields": list(form), "csrf_token": context.get("csrf_token")}


@register.simple_tag
def usual_cap() -> str:
    return str(USUAL_CAP)
