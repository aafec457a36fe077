"""The annotator of a recommendation, ready for new texts."""

from collections.abc import Callable
from datetime import datetime
from functools import lru_cache

from annotators.calling.caller import Caller
from annotators.calling.wikipedia_access import online
from annotators.core.annotator import Annotator
from annotators.core.errors import DeadEnd
from annotators.core.parameters import defaults
from annotators.local.learned_annotator import LearnedAnnotator, Opened, opened
from annotators.models import Endpoint
from annotators.services.chat.language_model import LanguageModel
from tuning.actions.language_models import with_briefs
from tuning.actions.sources import answering_sources
from tuning.gold.dataset import Dataset
from tuning.models.learned import FittedModel
from tuning.models.recommendation import Recommendation
from tuning.workflows.annotate import TunedAnnotator


def tuned_annotator(
    entry: Recommendation, on_progress: Callable[[], None] = lambda: None
) -> TunedAnnotator:
    """It answers for the entry's owner. This loads what was learned, so pages ask a worker."""
    endpoint = live_endpoint(entry)
    annotator: Annotator
    if entry.learned_texts:
        annotator = fitted_annotator(entry, None, on_progress)
    else:
        annotator = Caller(endpoint, entry.owner, on_progress, entry.language)
    return with_settings(entry, annotator)


def with_settings(entry: Recommendation, annotator: Annotator) -> TunedAnnotator:
    return TunedAnnotator(
        annotator,
        defaults(annotator.parameters) | entry.settings_now,
        type_mapping=entry.type_mapping,
    )


def live_endpoint(entry: Recommendation) -> Endpoint:
    if entry.is_recorded:
        raise DeadEnd(
            f"{entry} cannot annotate new texts, because it relies on a recorded output. Start a "
            "run without recorded outputs, and use its recommendation."
        )
    if not entry.endpoint:
        raise DeadEnd(f"The annotator of {entry} has been deleted. Choose another recommendation.")
    return entry.endpoint


def fitted_annotator(
    entry: Recommendation, gold: Dataset | None, on_progress: Callable[[], None]
) -> Annotator:
    """Recorded outputs among its sources answer for the texts of `gold`."""
    if entry.endpoint and entry.endpoint.is_language_model:
        caller = Caller(entry.endpoint, entry.owner, on_progress, entry.language)
        return LanguageModel.from_bytes(_learned(entry.pk), {caller.title: caller})
    sources = answering_sources(entry.sources, gold, entry.language, entry.owner, on_progress)
    sources = with_briefs(entry, sources)
    fitted = LearnedAnnotator.of(_opened(entry.pk, entry.created), sources, online)
    fitted.title = entry.title
    return fitted


@lru_cache(maxsize=2)
def _opened(entry_id: int, created: datetime) -> Opened:
    """A restored backup may give a number to another entry, so the time is part of the key."""
    return opened(_learned(entry_id))


def _learned(entry_id: int) -> bytes:
    data = (
        FittedModel.objects.filter(recommendation=entry_id).values_list("data", flat=True).first()
    )
    if data is None:
        raise DeadEnd("This recommendation has been deleted. Choose another.")
    return bytes(data)
