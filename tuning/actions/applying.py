"""A recommendation at work on new texts, and as a file. The web server loads no model for it."""

from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from time import monotonic

from django.conf import settings
from django.contrib.auth.models import User

from annotators.calling.asking import ask_worker
from annotators.calling.caller import Caller
from annotators.core.errors import Paused, UserError
from annotators.models import Endpoint
from tuning.actions.recommended import fitted_annotator, live_endpoint, tuned_annotator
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
    """Her current recommendations that can take new texts, the newest first."""
    allowed = set(Endpoint.objects.usable_by(owner).values_list("pk", flat=True))
    entries = Recommendation.objects.filter(owner=owner, current=True, endpoint__in=allowed)
    return [
        entry
        for entry in entries.select_related("endpoint").defer("shaped_by")
        if all(source.endpoint in allowed for source in entry.sources)
    ]


def check_usable(entry: Recommendation) -> None:
    live_endpoint(entry)
    allowed = Endpoint.objects.usable_by(entry.owner)
    if closed := [one for one in entry.endpoints_used() if one not in allowed]:
        raise Paused(
            f"{closed[0]} is switched off, or you may no longer use it. Ask an admin to change "
            "that under Admin, Annotators."
        )


def for_new_texts(entry: Recommendation, on_progress: Callable[[], None]) -> TunedAnnotator:
    """A built-in annotator is asked directly: its replies cost nothing, so none are stored."""
    check_usable(entry)
    tuned = tuned_annotator(entry, on_progress)
    if isinstance(tuned.annotator, Caller) and tuned.annotator.endpoint.built_in:
        return replace(tuned, annotator=tuned.annotator.inner)
    return tuned


def annotate_now(entry: Recommendation, texts: list[str]) -> list[Outcome]:
    if settings.IS_WEB_SERVER and entry.endpoint and entry.endpoint.built_in:
        return ask_worker(outcomes, entry.pk, texts)
    return outcomes(entry.pk, texts)


def outcomes(entry_id: int, texts: list[str]) -> list[Outcome]:
    deadline = monotonic() + PATIENCE_SECONDS

    def watch_the_clock() -> None:
        if monotonic() > deadline:
            raise Paused("The annotator is busy or does not answer. Try again later.")

    tuned = for_new_texts(_entry(entry_id), watch_the_clock)
    found = annotated(tuned, (Text(text, "") for text in texts))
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
