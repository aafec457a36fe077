"""The studentized range for a whole table at once. SciPy's takes seconds for 20 annotators."""

from functools import cache

import numpy as np
from scipy.special import chdtri, ndtr

from tuning.comparison.significance import Floats

_RANGES = np.linspace(0, 14, 1401)


def range_p(q: Floats, means: int, freedom: Floats) -> Floats:
    """The chance that so many equal means span more than `q` estimated standard errors."""
    freedom = freedom[..., None]
    # Averages over the logarithm of the estimated standard error, whose density is smooth.
    first, last = (np.log(chdtri(freedom, tail) / freedom) / 2 for tail in (1 - 1e-9, 1e-9))
    logs = first + (last - first) * np.linspace(0, 1, 96)
    weights = np.exp(freedom * (logs - np.expm1(2 * logs) / 2))
    beyond = np.interp(q[..., None] * np.exp(logs), _RANGES, _beyond(means))
    p: Floats = (beyond * weights).sum(axis=-1) / weights.sum(axis=-1)
    return p


@cache
def _beyond(means: int) -> Floats:
    """For each of the ranges, the chance that so many standard normal values span more."""
    largest = np.linspace(-8, 8, 129)
    density = np.exp(-(largest**2) / 2)
    within = (ndtr(largest) - ndtr(largest - _RANGES[:, None])) ** (means - 1)
    beyond: Floats = (1 - means * within @ density / density.sum()).clip(0, 1)
    return beyond
