"""Cuts a text into parts, so that a page stays light however long or densely marked it is."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from tuning.gold.placing import Span
from tuning.gold.profile import Profile
from tuning.views.highlighting import Mark, Piece, highlight

MOST_TEXTS = 10
# The limits for all the texts on one page together.
CHARACTERS = 40_000
MARKS = 800
# Roughly how many words are read for one page, including those that are not shown.
WORDS = 50_000
# A part may be this much longer, so that it does not end inside a word or a mark.
OVERHANG = 200


class Part(NamedTuple):
    start: int
    end: int
    # Each by its number among the spans.
    marks: list[int]

    def pieces(self, text: str, marks: Iterable[Mark]) -> list[Piece]:
        moved = (
            mark._replace(start=mark.start - self.start, end=min(mark.end, self.end) - self.start)
            for mark in marks
        )
        return highlight(text[self.start : self.end], moved)


class _Placed(NamedTuple):
    start: int
    end: int
    number: int


def texts_a_page(profile: Profile, asked: QueryDict) -> int:
    if "whole" in asked:
        return 1
    return min(MOST_TEXTS, max(1, WORDS * profile.texts // max(profile.words, 1)))


def chosen_part(parts: Sequence[Part], asked: QueryDict) -> "Page[Part]":
    return Paginator(parts, 1).get_page(str(asked.get("part", 1)))


def parts_of(text: str, spans: Sequence[Span | None], shown: Span, texts: int) -> list[Part]:
    """For a page of so many `texts`. Each mark is in one part, even if it has no span."""
    most = MARKS // texts
    placed = sorted(_Placed(*span, number) for number, span in enumerate(spans) if span)
    unplaced = [number for number, span in enumerate(spans) if not span]
    lists = (unplaced[first : first + most] for first in range(0, len(unplaced), most))
    stretches = _stretches(text, placed, shown, CHARACTERS // texts, most)
    return [
        Part(one.start, one.end, one.marks + (listed or [])) if one else Part(0, 0, listed or [])
        for one, listed in zip_longest(stretches, lists)
    ]


def _stretches(
    text: str, placed: Sequence[_Placed], shown: Span, length: int, most: int
) -> Iterator[Part]:
    start = min([shown[0], *(one.start for one in placed)])
    last = max([shown[1], *(one.end for one in placed)])
    done = 0
    while True:
        cut = start + length
        cut = min(last, max(cut, text.find(" ", cut, cut + OVERHANG) + 1))
        own = [one for one in placed[done : done + most] if one.start < cut or cut == last]
        if len(own) == most and done + most < len(placed):
            # Marks on the same words stay together, or one side would seem to have none there.
            own = [one for one in own if one.start < placed[done + most].start] or own
        done += len(own)
        following = placed[done].start if done < len(placed) else last
        end = max([min(cut, following), *(one.end for one in own)])
        end = min(end, start + length + 2 * OVERHANG)
        yield Part(start, end, [one.number for one in own])
        if done == len(placed) and end == last:
            return
        # Where marks overlap, some words are in both parts.
        start = min(end, following)
