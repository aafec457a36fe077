"""Finds the words that a model names in the text, since models count characters badly."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# The score of a mention that the model listed, and of its other occurrences in the text.
SURE, UNSURE = 1.0, 0.5
# A letter or digit of a script that has spaces between its words.
_LETTER = "[^\\W_\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]"
_APOSTROPHES = "['’]"

Span = tuple[int, int]


class Placed(NamedTuple):
    start: int
    end: int
    # The mention's place in the model's list.
    number: int
    score: float


def place(mentions: Sequence[str], text: str) -> tuple[list[Placed], int]:
    """Takes them to be in the text's order. Also counts those that the text does not have.

    Many models list a repeated mention once, so its other places are given too, as unsure.
    """
    places = {mention: _places(mention, text) for mention in set(mentions)}
    placed: dict[Span, Placed] = {}
    covered, cursor = bytearray(len(text)), 0

    def take(span: Span, number: int, score: float) -> None:
        placed[span] = Placed(*span, number, score)
        covered[span[0] : span[1]] = b"\1" * (span[1] - span[0])

    def clear(span: Span) -> bool:
        return not any(covered[span[0] : span[1]])

    seen = set()
    for number, mention in enumerate(mentions):
        free = [span for span in places[mention] if span not in placed]
        apart = list(filter(clear, free))
        overlapping = [] if mention in seen else free
        if options := [span for span in apart if span[0] >= cursor] or apart or overlapping:
            take(options[0], number, SURE)
            cursor = options[0][1]
        seen.add(mention)
    for number in sorted(range(len(mentions)), key=lambda number: -len(mentions[number])):
        for span in filter(clear, places[mentions[number]]):
            take(span, number, UNSURE)
    return sorted(placed.values()), sum(not places[mention] for mention in mentions)


def _places(mention: str, text: str) -> list[Span]:
    """Whole words, as they are written if the text has them so."""
    words = r"\s*".join(re.sub(_APOSTROPHES, _APOSTROPHES, re.escape(w)) for w in mention.split())
    before = f"(?<!{_LETTER})" if re.match(_LETTER, mention[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, mention[-1]) else ""
    for flags in (re.NOFLAG, re.IGNORECASE):
        if found := [one.span() for one in re.finditer(before + words + after, text, flags)]:
            return found
    return []
