"""The share of unknown annotations that are right, and the fitness variant that assumes as much."""

from math import sqrt
from typing import NamedTuple

# Fewer judgements say too little to suggest anything.
FEWEST = 10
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
    share = correct / judged
    spread = _Z**2 / judged * (pool - judged) / max(pool - 1, 1)
    centre = (share + spread / 2) / (1 + spread)
    margin = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(judged, share, max(0.0, centre - margin), min(1.0, centre + margin))


def _variant(share: float) -> str:
    return "pessimistic" if share <= 1 / 3 else "optimistic" if share >= 2 / 3 else "stochastic"
