"""Each user's recommended settings, per domain and annotator."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from msgspec import to_builtins

from annotators.parameters import request_values
from tuning.models.recommendation import Recommendation
from tuning.models.run import Run, Tuning
from tuning.search.result import Result
from tuning.sources import Choice, choice_fields, choice_key

LONGEST_DOMAIN = 100


def usual_spelling(owner: User, domain: str) -> str:
    """So that "news" and "News " are one domain."""
    domain = " ".join(domain.split())[:LONGEST_DOMAIN]
    used = Run.objects.filter(owner=owner).order_by().values_list("domain", flat=True)
    saved = Recommendation.objects.filter(owner=owner).order_by().values_list("domain", flat=True)
    return next((one for one in used.union(saved) if one.casefold() == domain.casefold()), domain)


def current(owner: User, domain: str, choice: Choice) -> Recommendation | None:
    found = Recommendation.objects.filter(owner=owner, domain=domain, **choice_fields(choice))
    return found.filter(current=True).first()


def history(entry: Recommendation) -> QuerySet[Recommendation]:
    """All entries for its domain and annotator, the newest first."""
    same = choice_fields(entry.annotator) if entry.annotator else {"title": entry.title}
    return Recommendation.objects.filter(owner=entry.owner_id, domain=entry.domain, **same)


def record(tuning: Tuning, result: Result) -> None:
    """Settings that did worse than the default enter the history, but do not become current."""
    entry = Recommendation.objects.create(
        owner=tuning.run.owner,
        domain=tuning.run.domain,
        endpoint=tuning.endpoint,
        output=tuning.output,
        title=tuning.title,
        tuning=tuning,
        parameters=tuning.parameters,
        settings=result.recommended.parameters,
        gain=result.gain,
        gold_name=str(tuning.run.gold),
        held_out_texts=result.held_out_texts,
        shaped_by=result.shaped_by,
    )
    if result.gain.verdict != "worse":
        make_current(entry)


def make_current(entry: Recommendation) -> None:
    with transaction.atomic():
        # Two runs that end together take turns.
        User.objects.select_for_update(no_key=True).get(pk=entry.owner_id)
        history(entry).update(current=False)
        Recommendation.objects.filter(pk=entry.pk).update(current=True)


def as_json(entry: Recommendation) -> dict[str, Any]:
    """What the download and the API give."""
    return {
        "domain": entry.domain,
        "annotator": choice_key(entry.annotator) if entry.annotator else None,
        "title": entry.title,
        "parameters": entry.settings,
        "request": request_values(entry.parameters, entry.settings),
        "filters": [
            {"field": p.rule.field, "keep": p.rule.comparison, "value": entry.settings[p.name]}
            for p in entry.parameters
            if p.rule
        ],
        "evidence": to_builtins(entry.gain)
        | {"gold_standard": entry.gold_name, "held_out_texts": entry.held_out_texts},
        "created": entry.created.isoformat(timespec="seconds"),
    }
