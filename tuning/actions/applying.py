"""A recommendation at work on new texts, and as a file. The web server loads no model for it."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from time import monotonic

from django.conf import settings
from django.contrib.auth.models import User

from annotators.calling.asking import ask_worker
from annotators.core.errors import Paused, UserError
from annotators.core.spending import USUAL_CAP, Cap, Purse, paying_from
from annotators.models import Endpoint
from tuning.actions.collections.naming import with_names
from tuning.actions.recommended import (
    fitted_annotator,
    live_endpoint,
    tuned_annotator,
    with_settings,
)
from tuning.actions.recommending import history
from tuning.collection.texts import Text
from tuning.gold.document import Label
from tuning.models.recommendation import Recommendation
from tuning.workflows.annotate import TunedAnnotator
from tuning.workflows.collections import annotated
from tuning.workflows.saved.contents import Origin

PATIENCE_SECONDS = 20
# A text's annotations, and why it has none if it failed.
Outcome = tuple[list[Label], str]


def usable(owner: User) -> list[Recommendation]:
    """The user's recommendations for new texts, the newest first."""
    allowed = set(Endpoint.objects.usable_by(owner).values_list("pk", flat=True))
    entries = Recommendation.objects.filter(owner=owner, current=True, endpoint__in=allowed)
    return [
        entry
        for entry in map(stand_in, entries.select_related("endpoint").defer("shaped_by"))
        if all(source.endpoint in allowed for source in entry.sources)
    ]


def stand_in(entry: Recommendation) -> Recommendation:
    """For a combination with recorded outputs, the newest one without them, if there is one."""
    earlier = history(entry).defer("shaped_by") if entry.is_recorded else ()
    return next((one for one in earlier if not one.is_recorded), entry)


def needing_outputs(owner: User) -> list[Recommendation]:
    entries = Recommendation.objects.filter(owner=owner, current=True).defer("shaped_by")
    return [entry for entry in entries if entry.is_recorded]


def check_usable(entry: Recommendation) -> None:
    endpoint = live_endpoint(entry)
    allowed = set(Endpoint.objects.usable_by(entry.owner).values_list("pk", flat=True))
    used = entry.endpoints_used() if entry.sources else [endpoint]
    if closed := [one for one in used if one.pk not in allowed]:
        raise Paused(
            f"{closed[0]} is switched off, or you may no longer use it. Ask an admin to change "
            "that under Admin, Annotators."
        )


def for_new_texts(entry: Recommendation, on_progress: Callable[[], None]) -> TunedAnnotator:
    """A built-in annotator is asked directly: its replies cost nothing, so none are stored."""
    endpoint = live_endpoint(entry)
    if endpoint.built_in and not entry.learned_texts:
        return with_settings(entry, endpoint.annotator(entry.language))
    return tuned_annotator(entry, on_progress)


def annotate_now(entry: Recommendation, texts: list[str], cap: Cap = USUAL_CAP) -> list[Outcome]:
    endpoint = live_endpoint(entry)
    # The usual case needs no further query.
    if entry.sources or not (endpoint.enabled and endpoint.everyone):
        check_usable(entry)
    if settings.IS_WEB_SERVER and endpoint.built_in:
        setup = [getattr(endpoint, name) for name in Endpoint.SETUP]
        state = repr([entry.created, entry.settings, entry.type_mapping, setup])
        return ask_worker(outcomes_for_a_page, entry.pk, state, texts, cap)
    return _outcomes(entry, texts, cap)


def outcomes_for_a_page(entry_id: int, state: str, texts: list[str], cap: Cap) -> list[Outcome]:
    return _outcomes(_remembered(entry_id, state), texts, cap)


@lru_cache(maxsize=16)
def _remembered(entry_id: int, state: str) -> Recommendation:
    """Its row is read again only when `state` changes, as that takes longer than a short text."""
    return _entry(entry_id)


def _outcomes(entry: Recommendation, texts: list[str], cap: Cap) -> list[Outcome]:
    deadline = monotonic() + PATIENCE_SECONDS

    def watch_the_clock() -> None:
        if monotonic() > deadline:
            raise Paused("The annotator is busy or does not answer. Try again later.")

    tuned = for_new_texts(entry, watch_the_clock)
    with paying_from(Purse(cap)):
        found = with_names(list(annotated(tuned, (Text(text, "") for text in texts))), entry.gold)
    return [(list(one.labels), one.problem) for one in found]


def saved_file(entry: Recommendation) -> bytes:
    """What `pta annotate` and `pta.load` take."""
    if settings.IS_WEB_SERVER and entry.learned_texts:
        return ask_worker(file_of, entry.pk)
    return file_of(entry.pk)


def file_of(entry_id: int) -> bytes:
    entry, target = _entry(entry_id), BytesIO()
    if entry.output:
        tuned = TunedAnnotator(entry.output.annotator(), entry.settings)
    elif entry.is_recorded:
        fitted = fitted_annotator(entry, entry.gold.dataset() if entry.gold else None, lambda: None)
        tuned = TunedAnnotator(fitted, entry.settings)
    else:
        tuned = tuned_annotator(entry)
    run = entry.tuning.run if entry.tuning else None
    origin = Origin(
        gold_name=entry.gold_name,
        gold_checksum=entry.gold.profile.checksum if entry.gold else "",
        match=run.matching.mode if run else "",
        seed=run.options.seed if run else None,
        language=entry.language,
        shaped_by=entry.shaped_by,
    )
    replace(tuned, origin=origin, type_mapping=entry.type_mapping).write(target)
    return target.getvalue()


def _entry(entry_id: int) -> Recommendation:
    entries = Recommendation.objects.select_related("endpoint", "owner").defer("shaped_by")
    if entry := entries.filter(pk=entry_id).first():
        return entry
    raise UserError("This recommendation has been deleted. Choose another.")
