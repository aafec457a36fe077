"""A text that is over an annotator's limit is sent in pieces, and the replies are joined."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from annotators.core.annotation import SCORE, Annotation, Answer, Rejection
from annotators.core.parameters import RANK

# No annotator's limit is lower, so a text that is refused at this length has another fault.
SHORTEST_PIECE = 40
# Where to cut, the best place first: after a sentence, after a line, after a word.
_BREAKS = (
    re.compile(r"\n\s*\n\s*|(?:\w\w\w|[^\w\s])[.!?…।؟][\"'”’»)\]]*\s+(?![a-z])|[。！？]\s*"),
    re.compile(r"[.!?…।؟][\"'”’»)\]]*\s+|\n\s*"),
    re.compile(r"\s+"),
)


class Piece(NamedTuple):
    start: int
    text: str


def pieces_of(text: str, refuses: Callable[[str], object]) -> list[Piece]:
    """The whole text if it is taken, or if shorter pieces would be refused too."""
    if not refuses(text):
        return [Piece(0, text)]
    pieces, start = [], 0
    while start < len(text):
        end = start + _longest_taken(text, start, refuses)
        if end < min(start + SHORTEST_PIECE, len(text)):
            return [Piece(0, text)]
        if end < len(text):
            end = _last_break(text, start, end)
        pieces.append(Piece(start, text[start:end]))
        start = end
    if refuses(pieces[-1].text) and len(pieces) > 1:
        # Some annotators refuse a very short text, so the last two share their words evenly.
        first = pieces[-2].start
        middle = _last_break(text, first, (first + len(text)) // 2)
        pieces[-2:] = [Piece(first, text[first:middle]), Piece(middle, text[middle:])]
    return pieces


def _longest_taken(text: str, start: int, refuses: Callable[[str], object]) -> int:
    left = len(text) - start
    if left < SHORTEST_PIECE:
        return left

    def too_long(size: int) -> bool:
        return bool(refuses(text[start : start + size]))

    # Doubling first makes the work depend on the piece's length, not on the whole text's.
    high = SHORTEST_PIECE
    while high < left and not too_long(high):
        high *= 2
    sizes = range(SHORTEST_PIECE, min(high, left) + 1)
    return SHORTEST_PIECE - 1 + bisect_left(sizes, True, key=too_long)


def _last_break(text: str, start: int, end: int) -> int:
    for pattern in _BREAKS:
        ends = [found.end() for found in pattern.finditer(text, start, end)]
        if ends and ends[-1] - start >= SHORTEST_PIECE // 2:
            return ends[-1]
    return end


def joined(pieces: Sequence[Piece], answers: Sequence[Answer]) -> Answer:
    """One unfiltered reply, ranked anew, so that a top N holds for the text as a whole."""
    if len(answers) == 1:
        return answers[0]
    found: list[Annotation] = []
    for piece, answer in zip(pieces, answers, strict=True):
        if isinstance(answer, Rejection):
            return answer
        found += [_moved(one, piece.start) for one in answer]
    if any(RANK in one.scores or one.start is None for one in found):
        found.sort(key=lambda one: (-one.scores.get(SCORE, 0), one.scores.get(RANK, 0)))
    distinct: dict[object, Annotation] = {}
    for one in found:
        distinct.setdefault((one.start, one.end, one.entity or one.mention, one.type), one)
    return [
        replace(one, scores=one.scores | {RANK: rank}) if RANK in one.scores else one
        for rank, one in enumerate(distinct.values(), 1)
    ]


def _moved(found: Annotation, by: int) -> Annotation:
    if found.start is None or found.end is None:
        return found
    return replace(found, start=found.start + by, end=found.end + by)
