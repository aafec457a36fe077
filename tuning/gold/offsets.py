"""The ways in which files count offsets, and how to bring them to code points."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate

from msgspec.structs import replace

from tuning.gold.document import Document

Move = Callable[[int], int]

LINE_ENDS = "line ends differently"
# For each unit: the characters that do not count as one, and what they count as.
_UNITS: list[tuple[str, str, Callable[[str], int]]] = [
    ("UTF-16 units", "[\U00010000-\U0010ffff]", lambda _: 2),
    ("bytes", "[^\0-\x7f]", lambda character: len(character.encode())),
    (LINE_ENDS, "\r(?=\n)", lambda _: 0),
    (LINE_ENDS, "(?<!\r)\n", lambda _: 2),
]
UNITS = tuple(dict.fromkeys(unit for unit, _, _ in _UNITS))


def other_units(text: str) -> Iterator[tuple[str, Move]]:
    """Each unit that counts this text differently from code points, and how to convert from it."""
    for unit, pattern, width in _UNITS:
        if odd := list(re.finditer(pattern, text)):
            yield unit, _way_back([m.start() for m in odd], [width(m[0]) - 1 for m in odd])


def _way_back(places: list[int], extras: list[int]) -> Move:
    before = [0, *accumulate(extras)]
    counted = [place + extra for place, extra in zip(places, before, strict=False)]
    return lambda offset: offset - before[bisect_left(counted, offset)]


def moved(document: Document, start: Move, end: Move) -> Document:
    labels = tuple(
        label
        if label.start is None or label.end is None
        else replace(label, start=start(label.start), end=end(label.end))
        for label in document.labels
    )
    part = document.labelled_range
    return replace(document, labels=labels, labelled_range=part and (start(part[0]), end(part[1])))


def respaced(document: Document, text: str) -> Document:
    """The document on a text that differs from its own in white space only."""
    if not document.labelled_range and all(label.start is None for label in document.labels):
        return replace(document, text=text)
    old, new = ([m.start() for m in re.finditer(r"\S", one)] for one in (document.text, text))
    starts, ends = [*new, len(text)], [0, *(place + 1 for place in new)]
    result = moved(
        document, lambda at: starts[bisect_left(old, at)], lambda at: ends[bisect_left(old, at)]
    )
    labels = tuple(
        label if label.start is None else replace(label, mention=text[label.start : label.end])
        for label in result.labels
    )
    return replace(result, text=text, labels=labels)


def on_word_edges(text: str, start: int, end: int) -> bool:
    """Whether a span looks intended: it cuts no word, and has no space at either end."""
    return (
        0 <= start < end <= len(text)
        and not (text[start].isspace() or text[end - 1].isspace())
        and not (cuts_word(text, start) or cuts_word(text, end))
    )


def cuts_word(text: str, offset: int | None) -> bool:
    return offset is not None and 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()
