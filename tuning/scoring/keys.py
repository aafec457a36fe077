"""What a match mode sees of an annotation or a label. Those with equal keys are duplicates."""

from collections.abc import Iterable
from functools import cached_property

from annotators.core.annotation import Annotation
from annotators.knowledge import phrases
from annotators.knowledge.entities import NIL, entity_key, entity_name
from annotators.knowledge.type_keys import type_key
from tuning.gold.document import Document, Label
from tuning.scoring.modes import LINKING, POSITIONAL, Matching
from tuning.scoring.spans import Spans

Span = tuple[int, int]
# What has to be equal (an entity, a phrase, both, a type or nothing), and where it is.
Key = tuple[str, Span]
# The place of everything in a mode that compares sets.
ANYWHERE: Span = (-1, -1)


class Keys:
    """Makes the keys for one text."""

    def __init__(self, document: Document, matching: Matching) -> None:
        self.document, self.matching = document, matching
        self.positional = matching.mode in POSITIONAL
        self.linking = matching.mode in LINKING

    def of(self, item: Annotation) -> Key:
        what, mode = "", self.matching.mode
        if self.linking:
            what = entity_key(item.entity, self.matching.language) if item.entity else NIL
        elif mode == "typed":
            what = type_key(item.type or "")
        if self.positional:
            return what, self._span(item)
        if mode == "keyword":
            what = self.phrase(item)
        elif mode == "mention" and what != NIL:
            # The entity tells C++ from C, and wiki-annot30's mentions have lost such signs.
            what = f"{what}\n{self.phrase(item).rstrip('+#')}"
        return what, ANYWHERE

    def counted(self, annotations: Iterable[Annotation]) -> dict[Key, list[Annotation]]:
        """An annotator's answers by key, without those in a part that was never labelled."""
        found: dict[Key, list[Annotation]] = {}
        for annotation in annotations:
            if not self.document.labelled_range or self._within(annotation):
                found.setdefault(self.of(annotation), []).append(annotation)
        found.pop((NIL, ANYWHERE), None)
        return found

    def phrase(self, item: Annotation) -> str:
        words = mention_of(item, self.document.text)
        if isinstance(item, Label) and item.stemmed:
            return phrases.plain(words)
        return phrases.stemmed(words, self.matching.language)

    def _span(self, item: Annotation) -> Span:
        text = self.document.text
        if item.start is not None and item.end is not None:
            start, end = item.start, item.end
        elif self.matching.mode != "overlap" and item.mention and item.mention in text:
            start = text.index(item.mention)
            end = start + len(item.mention)
        else:
            return 0, len(text)
        return widened(text, start, end) if self.matching.whole_words else (start, end)

    def _within(self, annotation: Annotation) -> bool:
        text, span = self.document.text, span_of(annotation)
        first, last = self.document.labelled_range or (0, len(text))
        if not span:
            words, (labelled, whole) = (annotation.mention or "").lower(), self._lowered
            return words in labelled or words not in whole
        return (first <= span[0] and span[1] <= last) or bool(self._spans.overlapping(span))

    @cached_property
    def _lowered(self) -> tuple[str, str]:
        """The labelled part, and the whole text."""
        text = self.document.text
        first, last = self.document.labelled_range or (0, len(text))
        return text[first:last].lower(), text.lower()

    @cached_property
    def _spans(self) -> Spans:
        return Spans(filter(None, map(span_of, self.document.labels)))


def span_of(item: Annotation) -> Span | None:
    return None if item.start is None or item.end is None else (item.start, item.end)


def is_part(child: Label, parent: Label) -> bool:
    """Whether it is a part of its parent, rather than an alternative for the same words."""
    return span_of(child) not in (None, span_of(parent))


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def mention_of(item: Annotation, text: str) -> str:
    """Its words: as given, else as its offsets say, else its entity's name."""
    if item.mention:
        return item.mention
    span = span_of(item)
    return text[span[0] : span[1]] if span else entity_name(item.entity or "")


def widened(text: str, start: int, end: int) -> Span:
    while 0 < start <= len(text) and _in_word(text[start - 1]):
        start -= 1
    while end < len(text) and _in_word(text[end]):
        end += 1
    return start, end


def _in_word(character: str) -> bool:
    return character.isalnum() or character in "'\"_"
