"""What recommendations keep of language models: their prompts, and their cheapest settings."""

from collections.abc import Mapping

from django.db import transaction
from msgspec import msgpack
from msgspec.structs import replace

from annotators.core.annotator import Annotator
from annotators.core.errors import UserError
from annotators.services.chat.language_model import LanguageModel
from tuning.models.learned import FittedModel
from tuning.models.recommendation import Recommendation
from tuning.models.run import Tuning
from tuning.reports.prices import price_measure
from tuning.search.result import Gain


def keep_briefs(tuning: Tuning, fitted: Annotator) -> None:
    """The language models that a learner combines have to be asked in the same way later."""
    sources = fitted.sources.items()
    if briefs := {name: one.to_bytes() for name, one in sources if isinstance(one, LanguageModel)}:
        FittedModel.objects.filter(recommendation__tuning=tuning).update(
            briefs=msgpack.encode(briefs)
        )


@transaction.atomic
def with_cheapest_settings(entry: Recommendation) -> Recommendation:
    """A copy of the entry, not yet current, with the cheapest settings that its result names."""
    result = entry.tuning.result if entry.tuning else None
    if not result or not (prices := result.prices) or prices.cheapest is None:
        raise UserError("This recommendation's result names no cheaper settings.")
    cheapest = prices.settings[prices.cheapest]
    fitted = FittedModel.objects.get(recommendation=entry)
    made = Recommendation.objects.get(pk=entry.pk)
    made.pk, made.tuning, made.current, made.best = None, None, False, False
    # The test texts picked these settings, so they have no score, and rank below any that have.
    made.settings, made.held_out_texts = cheapest.parameters, 0
    made.gain = Gain(price_measure(result), 0, 0, 0, 0, "no clear difference")
    amount = cheapest.thousand_texts
    made.pace = made.pace and replace(made.pace, tokens=amount.tokens, cost=amount.cost)
    made.save()
    FittedModel.objects.create(recommendation=made, data=fitted.data)
    return made


def with_briefs(entry: Recommendation, sources: Mapping[str, Annotator]) -> dict[str, Annotator]:
    stored = FittedModel.objects.filter(recommendation=entry).values_list("briefs", flat=True)
    data = stored.first() if sources else None
    briefs = msgpack.decode(data, type=dict[str, bytes]) if data else {}
    return {
        name: LanguageModel.from_bytes(briefs[name], {name: one}) if name in briefs else one
        for name, one in sources.items()
    }
