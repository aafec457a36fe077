"""Finds the spans that overlap a given one, without looking at the others."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

# With this few spans, a plain loop is faster than a search.
_FEW = 8


class Spans:
    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._spans = list(spans)

    def overlapping(self, span: tuple[int, int]) -> list[tuple[int, int]]:
        start, end = span
        near = self._spans
        if len(near) > _FEW:
            near = []
            for longest, own in self._by_length.items():
                near += own[bisect_left(own, (start - longest,)) : bisect_left(own, (end,))]
        return [one for one in near if one[0] < end and start < one[1]]

    @cached_property
    def _by_length(self) -> dict[int, list[tuple[int, int]]]:
        """Sorted, under the power of two above their length: one long span slows no other."""
        found: dict[int, list[tuple[int, int]]] = {}
        for start, end in sorted(self._spans):
            found.setdefault(1 << (end - start).bit_length(), []).append((start, end))
        return found
