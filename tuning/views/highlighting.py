"""Marks on a text, for parts/highlighted.html. However they overlap, the text stays whole."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple


class Mark(NamedTuple):
    start: int
    end: int
    # A class of the stylesheet: label, matched, missed, wrong, unknown or incorrect.
    kind: str
    # Shown after the marked words, such as the entity.
    note: str = ""


class Piece(NamedTuple):
    text: str
    # The kind of the shortest mark over this piece; empty between marks.
    kind: str
    ending: list[Mark]


def highlight(text: str, marks: Iterable[Mark]) -> list[Piece]:
    starting: defaultdict[int, list[Mark]] = defaultdict(list)
    cuts = {0, len(text)}
    for mark in marks:
        if 0 <= mark.start < mark.end <= len(text):
            starting[mark.start].append(mark)
            cuts |= {mark.start, mark.end}
    pieces = []
    over: list[Mark] = []
    for start, end in pairwise(sorted(cuts)):
        over = [mark for mark in over if mark.end > start] + starting[start]
        kind = min(over, key=lambda mark: mark.end - mark.start).kind if over else ""
        pieces.append(Piece(text[start:end], kind, [mark for mark in over if mark.end == end]))
    return pieces
