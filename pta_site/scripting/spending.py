"""Caps for scripts."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager

from annotators.core.spending import Purse, cap_of, current_purse, paying_from

logger = logging.getLogger("pta")


def spending(
    max_cost: float | None = None,
    max_tokens: int | None = None,
    tell: Callable[[str], None] = logger.warning,
) -> AbstractContextManager[Purse]:
    """Caps all that language models use within the block, in US dollars, in tokens or in both.

    The block gets an object whose `spent` has `cost` and `tokens`.
    """
    return paying_from(Purse(cap_of(max_cost, max_tokens), tell))


def capped() -> AbstractContextManager[Purse]:
    """The caller's cap, or else the usual one."""
    return paying_from(purse) if (purse := current_purse()) else spending()
