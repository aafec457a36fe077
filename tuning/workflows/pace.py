"""What a thousand more texts will cost."""

from collections.abc import Sequence
from time import monotonic

from msgspec import Struct

from annotators.core.annotator import Annotator
from annotators.core.fitted import Fitted
from annotators.core.parameters import defaults
from annotators.core.set_up import SetUp
from annotators.core.spending import Amount
from tuning.search.priced import Prices

TEXTS = 1_000
# What has been learned is timed on so many texts.
TIMED = 20


class Pace(Struct, frozen=True):
    """For a thousand texts like the gold standard's. This is stored."""

    # By the title of each annotator whose calls are not free.
    calls: dict[str, int]
    # None where no call has been timed, as with a recorded output.
    seconds: float | None
    tokens: int = 0
    # In US dollars, of language models that have prices.
    cost: float = 0
    # How long the thousand texts are together. 0 where that is not known.
    characters: int = 0


def pace(annotator: Annotator, texts: Sequence[str]) -> Pace:
    """From what the annotator has used so far. `texts` are some that its sources have answered."""
    asked = list(annotator.sources.values()) or [annotator]
    times = [_seconds(one) for one in annotator.sources.values()]
    if isinstance(annotator, Fitted):
        times.append(_own_seconds(annotator, texts[:TIMED]))
    else:
        times = times or [_seconds(annotator)]
    known = [seconds for seconds in times if seconds is not None]
    return Pace(
        calls={one.title: TEXTS for one in asked if not one.free},
        seconds=sum(known) if len(known) == len(times) else None,
        tokens=sum(TEXTS * one.usage.tokens // max(one.usage.calls, 1) for one in asked),
        cost=sum(TEXTS * one.usage.cost / max(one.usage.calls, 1) for one in asked),
        characters=_characters(texts),
    )


def priced_pace(endpoint: Annotator, prices: Prices, texts: Sequence[str]) -> Pace:
    """A language model's, at the recommended settings."""
    amount = prices.settings[0].thousand_texts if prices.settings else Amount()
    calls = {endpoint.title: TEXTS}
    return Pace(calls, _seconds(endpoint), amount.tokens, amount.cost, _characters(texts))


def _characters(texts: Sequence[str]) -> int:
    return TEXTS * sum(map(len, texts)) // max(len(texts), 1)


def _seconds(annotator: Annotator) -> float | None:
    if isinstance(annotator, SetUp):
        return annotator.seconds_for(TEXTS)
    usage = annotator.usage
    return TEXTS * usage.seconds / usage.calls if usage.calls else None


def _own_seconds(fitted: Fitted, texts: Sequence[str]) -> float | None:
    if fitted.recorded or not texts:
        return None
    calls = [fitted.call(text, defaults(fitted.parameters)) for text in texts]
    # The first call may load what later ones need.
    fitted.answer(calls[:1])
    sources = fitted.sources.values()
    began = monotonic() - sum(one.usage.seconds for one in sources)
    fitted.answer(calls)
    own = monotonic() - sum(one.usage.seconds for one in sources) - began
    return TEXTS * max(own, 0) / len(calls)
