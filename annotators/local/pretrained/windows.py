"""Overlapping windows over a text that is too long for a model."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Cut(NamedTuple):
    # Of the window.
    start: int
    # The tokens that are taken from it, the last excluded.
    first: int
    last: int


def cuts(tokens: int, window: int) -> Iterator[Cut]:
    margin, first = window // 8, 0
    while first < tokens:
        start = max(0, min(first - margin, tokens - window))
        last = tokens if start + window >= tokens else start + window - margin
        yield Cut(start, first, last)
        first = last


def whole_characters(text: str) -> str:
    """Tokenizers fail on half of a character. Its replacement keeps every offset."""
    return _HALF_CHARACTER.sub("\ufffd", text)
