"""A service has one budget for a run: its first round, its tuning and the learner share it."""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from annotators.core.annotator import Annotator
from annotators.core.errors import DeadEnd
from annotators.core.set_up import SetUp
from tuning.search.budget import total_calls
from tuning.search.options import SMALLEST_BUDGET, Options
from tuning.search.screened import Screened
from tuning.search.space import Space


def for_tuning(
    options: Options, annotator: Annotator, texts: int, screened: Screened | None, combined: bool
) -> Options:
    """Lowers the budget by the first round's calls and, if it is `combined`, the learner's."""
    if _cannot_exceed(options, annotator, texts):
        return options
    taken = screened.texts if screened else 0
    if combined:
        taken += min(texts, _half(options, annotator))
    return replace(options, budget=int(total_calls(options)) - taken) if taken else options


def for_combining(options: Options, tuned_sources: Iterable[Annotator], texts: int) -> Options:
    """The learner gets half the budget if it asks a service that the run also tunes."""
    for source in tuned_sources:
        if not _cannot_exceed(options, source, texts):
            return replace(options, budget=_half(options, source))
    return options


def _half(options: Options, annotator: Annotator) -> int:
    half = int(total_calls(options)) // 2
    if half < SMALLEST_BUDGET:
        raise DeadEnd(
            f"{annotator.title} is both tuned and combined, which takes a budget of at least "
            f"{2 * SMALLEST_BUDGET} calls. Raise the budget."
        )
    return half


def _cannot_exceed(options: Options, annotator: Annotator, texts: int) -> bool:
    """An endpoint's replies are stored, so it is never asked the same thing twice."""
    if annotator.free or total_calls(options) == math.inf:
        return True
    stored = isinstance(annotator, SetUp) and not annotator.learns
    requests = Space(annotator.parameters, options.start).request_count
    return stored and requests * texts <= total_calls(options)
