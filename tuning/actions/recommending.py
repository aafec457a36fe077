"""Each user's recommended settings, per domain and annotator."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from msgspec import to_builtins
from msgspec.structs import replace

from annotators.core.parameters import Settings, defaults, request_values
from annotators.knowledge.type_mapping import TypeMapping
from tuning.actions.sources import Choice, choice_fields
from tuning.actions.type_corrections import corrections_for, with_corrections
from tuning.models.learned import FittedModel
from tuning.models.recommendation import Recommendation
from tuning.models.run import Run, Tuning
from tuning.search.decision import Current
from tuning.search.problem import Saved
from tuning.search.result import Gain, Result
from tuning.workflows.pace import Pace

LONGEST_DOMAIN = 100


def usual_spelling(owner: User, domain: str) -> str:
    """The spelling that the user already has, so that "news" and "News " are one domain."""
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


def current_for(tuning: Tuning) -> Recommendation | None:
    run, annotator = tuning.run, tuning.annotator
    return current(run.owner, run.domain, annotator) if annotator else None


def saved(tuning: Tuning) -> Saved | None:
    """The settings that this tuning's result would replace, unless they are the default.

    A fitted annotator's settings say nothing about another fit.
    """
    if not tuning.annotator or not (entry := current_for(tuning)) or entry.learned_texts:
        return None
    described = tuning.annotator.annotator()
    described.look_for(tuning.run.gold.profile.types)
    usual = defaults(described.parameters)
    settings = usual | entry.settings_now
    proven = entry.gain.verdict == "better"
    return (
        Saved(settings, proven, entry.shaped_by, entry.type_mapping) if settings != usual else None
    )


def against_current(tuning: Tuning, result: Result) -> Result:
    """The user or another run may have changed the current settings since they were tested."""
    if result.learning:
        entry = current_for(tuning)
        # A run without recorded outputs is how she gets an annotator that takes new texts.
        freed = entry and entry.is_recorded and not any(one.output for one in tuning.sources)
        if not entry or not entry.learned_texts or freed:
            return replace(result, current=None)
        enough = result.learning.texts >= entry.learned_texts
        gives_way = enough and _supersedes(tuning, result, entry)
        return replace(result, current=None if gives_way else Current(entry.settings, True))
    now, tested = saved(tuning), result.current
    if now and tested and now.parameters == tested.parameters:
        return result
    return replace(result, current=Current(now.parameters, now.proven) if now else None)


def _supersedes(tuning: Tuning, result: Result, entry: Recommendation) -> bool:
    """A fit cannot be tested on texts that it learned from, so what each learned from decides."""
    if not set(result.shaped_by) >= set(entry.shaped_by):
        return False
    same_test = (tuning.run.gold_id, result.gain.measure) == (entry.gold_id, entry.gain.measure)
    return bool(result.target) or not same_test or result.gain.recommended >= entry.gain.recommended


def record(
    tuning: Tuning, result: Result, learned: bytes | None = None, pace: Pace | None = None
) -> Result:
    """Enters the search's choice in the history, and carries out the decision.

    `learned` is the fitted annotator, if there is one. Returns the result as it stands against
    the settings that are current by now.
    """
    with transaction.atomic():
        _take_turns(tuning.run.owner_id)
        result = against_current(tuning, result)
        decision = result.decision
        entry = _entry(tuning, result, result.recommended.parameters, result.gain)
        entry.tuning, entry.pace = tuning, pace
        entry.save()
        if learned:
            FittedModel.objects.create(recommendation=entry, data=learned)
        if decision.action == "use":
            make_current(entry)
        elif decision.action == "keep default" and (result.current or _outdated(tuning, entry)):
            if entry.settings != decision.parameters:
                score = result.gain.default
                level = Gain(result.gain.measure, score, score, 0, 0, "no clear difference")
                entry = _entry(tuning, result, decision.parameters, level)
                entry.save()
            make_current(entry)
    return result


def _outdated(tuning: Tuning, new: Recommendation) -> bool:
    """Whether default settings have to be entered: there are none, or their types are not these."""
    old = current_for(tuning)
    if not old or not new.type_choices:
        return not old
    return new.type_choices != old.type_choices or not old.types_tested


def _entry(tuning: Tuning, result: Result, settings: Settings, gain: Gain) -> Recommendation:
    run, learning = tuning.run, result.learning
    combination = learning.combination if learning else None
    used = {one.name for one in combination.sources if one.used} if combination else set()
    # She may have corrected a type while this ran.
    corrections = corrections_for(run.gold, current_for(tuning))
    types = with_corrections(result.type_choices, corrections)
    return Recommendation(
        owner=run.owner,
        domain=run.domain,
        endpoint=tuning.endpoint,
        output=tuning.output,
        title=tuning.title,
        parameters=tuning.parameters,
        settings=settings,
        gain=gain,
        gold=run.gold,
        language=run.gold.language,
        gold_name=str(run.gold),
        held_out_texts=result.held_out_texts,
        shaped_by=result.shaped_by,
        learned_texts=learning.texts if learning else 0,
        sources=[one for one in tuning.sources if one.name in used],
        type_choices=types,
        types_tested=types == result.type_choices,
    )


def make_current(entry: Recommendation) -> None:
    with transaction.atomic():
        _take_turns(entry.owner_id)
        best = history(entry).filter(best=True).exists()
        history(entry).update(current=False, best=False)
        Recommendation.objects.filter(pk=entry.pk).update(current=True, best=best)


@transaction.atomic
def correct_types(entry: Recommendation, corrections: TypeMapping) -> Recommendation:
    """Texts that are being annotated keep the old entry. The run's page leads to the new one."""
    Recommendation.objects.filter(pk=entry.pk).update(tuning=None)
    entry.type_choices = with_corrections(entry.type_choices, corrections)
    entry.pk, entry.current, entry.best, entry.types_tested = None, False, False, False
    entry._state.adding = True
    entry.save()
    make_current(entry)
    return entry


def _take_turns(owner_id: int) -> None:
    """Locks until the transaction ends, in case two runs finish at the same time."""
    User.objects.select_for_update(no_key=True).get(pk=owner_id)


def as_json(entry: Recommendation) -> dict[str, Any]:
    """What the download and the API give."""
    gain = to_builtins(entry.gain)
    return {
        "domain": entry.domain,
        "annotator": entry.annotator.choice_key if entry.annotator else None,
        "title": entry.title,
        "current": entry.current,
        "parameters": entry.settings,
        "request": request_values(entry.parameters, entry.settings),
        "filters": [
            {"field": p.rule.field, "keep": p.rule.comparison, "value": entry.settings[p.name]}
            for p in entry.parameters
            if p.rule
        ],
        "type_mapping": entry.type_mapping,
        "evidence": (gain if entry.held_out_texts else dict.fromkeys(gain))
        | {"gold_standard": entry.gold_name, "held_out_texts": entry.held_out_texts},
        "created": entry.created.isoformat(timespec="seconds"),
    }
