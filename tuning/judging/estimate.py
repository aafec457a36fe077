"""The share of unknown annotations that are right, and the fitness variant that assumes as much."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

# Fewer judgements say too little to suggest anything.
FEWEST = 10
FEWEST_TEXTS = 5
_Z = 1.959964


class Estimate(NamedTuple):
    judged: int
    share: float
    low: float
    high: float

    @property
    def variant(self) -> str:
        return _variant(self.share)

    @property
    def settled(self) -> bool:
        """Whether every value in the interval would suggest the same variant."""
        return _variant(self.low) == _variant(self.high)


def estimate(correct: int, judged: int, pool: int) -> Estimate | None:
    """Wilson's 95% interval, narrowed by the part of the pool that has been judged."""
    if not judged or judged < min(FEWEST, pool):
        return None
    return _wilson(correct, judged, _Z**2 / judged * (pool - judged) / max(pool - 1, 1))


def estimate_from_texts(finished: Sequence[tuple[int, int]], texts: int) -> Estimate | None:
    """From how many were correct and how many were judged in some of the `texts`, drawn at random.

    A text's annotations tend to be right or wrong together, so they count as fewer, as Korn and
    Graubard (1998) propose for samples of clusters.
    """
    from scipy.special import stdtrit

    count = len(finished)
    correct, judged = sum(one[0] for one in finished), sum(one[1] for one in finished)
    if count < FEWEST_TEXTS or judged < FEWEST:
        return None
    share, effective = correct / judged, float(judged)
    squares = sum((right - share * of) ** 2 for right, of in finished)
    if variance := squares / judged**2 * count / (count - 1):
        effective = min(effective, share * (1 - share) / variance)
    quantile = float(stdtrit(count - 1, 0.975))
    return _wilson(correct, judged, quantile**2 / effective * (texts - count) / (texts - 1))


def _wilson(correct: int, judged: int, spread: float) -> Estimate:
    share = correct / judged
    centre = (share + spread / 2) / (1 + spread)
    margin = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(judged, share, max(0.0, centre - margin), min(1.0, centre + margin))


def _variant(share: float) -> str:
    return "pessimistic" if share <= 1 / 3 else "optimistic" if share >= 2 / 3 else "stochastic"
