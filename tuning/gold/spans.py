"""Checks each span against its mention, and repairs what can be repaired with certainty."""

import re
from collections.abc import Callable, Container, Iterable
from unicodedata import normalize

from msgspec.structs import replace

from annotators.core.english import counted
from tuning.gold.batch import quoted
from tuning.gold.document import Document, Label
from tuning.gold.offsets import LINE_ENDS, UNITS, Move, cuts_word, moved, on_word_edges, other_units

# How far a mention is looked for: this near at first, and at most this far.
NEAR, FAR = 3, 2_000
# The share of spans without mentions that must lie on word edges for another unit to be believed.
CONVINCING = 0.9
FEWEST_TO_SHIFT = 3
# The ways in which people count by hand, and the correction for the start and the end.
_SHIFTS = {"from 1": (-1, -1), "from 1, end included": (-1, 0), "the end too": (0, 1)}


def is_sound(text: str, label: Label) -> bool:
    start, end = label.start, label.end
    if start is None or end is None:
        return start is end
    return 0 <= start < end <= len(text) and label.mention in (None, "", text[start:end])


def recounted(document: Document) -> tuple[Document, str | None]:
    """The document in code points, and the unit in which more of its mentions fit, if any."""

    def fits(move: Move) -> int:
        return sum(
            document.text[move(label.start) : move(label.end)] == label.mention
            for label in document.labels
            if label.start is not None and label.end is not None
        )

    unit, move = max([(None, int), *other_units(document.text)], key=lambda pair: fits(pair[1]))
    return (moved(document, move, move) if unit else document), unit


def lack_mentions(document: Document) -> bool:
    """Whether it has spans, and no mention tells how their offsets are counted."""
    spans = [label for label in document.labels if label.start is not None]
    return bool(spans) and document.has_text and not any(label.mention for label in spans)


def recounted_together(documents: list[Document]) -> tuple[list[Document], str | None]:
    """One file's texts in code points, if another count clearly puts their spans on word edges."""
    spans, fitting = _count(documents), _fitting(documents)
    if spans >= FEWEST_TO_SHIFT and fitting * 2 < spans:
        for way, (start, end) in _SHIFTS.items():
            shifted = [moved(d, start.__add__, end.__add__) for d in documents]
            if _fitting(shifted) >= CONVINCING * spans:
                return shifted, way
    # Only the texts that the units count differently can decide.
    telling = [d for d in documents if not d.text.isascii() or "\r" in d.text]
    spans, fitting = _count(telling), _fitting(telling)
    if fitting < spans:
        fits = {unit: _fitting(_in_unit(d, unit) for d in telling) for unit in UNITS}
        unit = max(fits, key=fits.__getitem__)
        if fits[unit] * 2 > spans + fitting and fits[unit] >= CONVINCING * spans:
            return [_in_unit(d, unit) for d in documents], unit
    return documents, None


def _in_unit(document: Document, unit: str) -> Document:
    move = next((move for name, move in other_units(document.text) if name == unit), None)
    return moved(document, move, move) if move else document


def _count(documents: Iterable[Document]) -> int:
    return sum(label.start is not None for document in documents for label in document.labels)


def _fitting(documents: Iterable[Document]) -> int:
    return sum(
        on_word_edges(document.text, label.start, label.end)
        for document in documents
        for label in document.labels
        if label.start is not None and label.end is not None
    )


def look_shifted(document: Document) -> bool:
    """Whether most spans without a mention cut through words, in a script that uses spaces."""
    text, labels = document.text, document.labels
    if not labels or labels[0].start is None or labels[0].mention or not document.has_text:
        return False
    spaced = text.count(" ") * 15 > len(text)
    cut = sum(cuts_word(text, label.start) or cuts_word(text, label.end) for label in labels)
    return spaced and cut > 1 and cut * 2 > len(labels)


def report_unit(unit: str | None, note: Callable[[str], None]) -> None:
    # Editors change line ends unasked, and the result is that of the unchanged file.
    if unit and unit != LINE_ENDS:
        note(f"The file's offsets (positions in the text) count {unit}. PTA has converted them.")


def mended(text: str, label: Label, taken: Container[int | None]) -> tuple[Label, str]:
    """A label whose span is not sound, as it can be used, and what was done to it.

    Sound labels start at `taken`. A mention that is far away there is theirs, not this one's.
    """
    start, end, mention = label.start, label.end, label.mention
    if start is None or end is None:
        return replace(
            label, start=None, end=None
        ), "This label has only a start or only an end, so its position was ignored."
    inside = 0 <= start < end <= len(text)
    found = text[start:end] if inside else ""
    at = None if found == (mention or "").strip() else _nearest(text, mention, start, NEAR)
    if at is None and letters(found) != letters(mention or ""):
        at = _near_in_any_case(text, mention, start)
    if at is None and not (inside and letters(found) == letters(mention or "")):
        at = _nearest(text, mention, start, FAR)
        at = None if at in taken else at
    if mention and at is not None:
        stop = at + len(mention)
        return replace(label, start=at, end=stop), (
            f"{quoted(mention)} is not at {start}–{end} but at {at}–{stop}. The label was moved."
        )
    if inside:
        return replace(label, mention=found), (
            f"The mention is {quoted(mention)}, but the text at {start}–{end} is "
            f"{quoted(found)}. The offsets were kept."
        )
    return replace(label, start=None, end=None), (
        f"The offsets {quoted(f'{start}–{end}')} mark nothing in this text of "
        f"{counted(len(text), 'character')}, so they were ignored."
    )


def _nearest(text: str, mention: str | None, start: int, reach: int) -> int | None:
    if not mention or not -reach <= start <= len(text) + reach:
        return None
    start = max(start, 0)
    after = text.find(mention, start, start + reach + len(mention))
    before = text.rfind(mention, max(start - reach, 0), start + len(mention))
    places = [place for place in (before, after) if place >= 0]
    return min(places, key=lambda place: abs(place - start), default=None)


def _near_in_any_case(text: str, mention: str | None, start: int) -> int | None:
    if not mention or not 0 <= start <= len(text):
        return None
    first = max(start - NEAR, 0)
    at = text[first : start + NEAR + len(mention)].lower().find(mention.lower())
    fits = at >= 0 and text[first + at : first + at + len(mention)].lower() == mention.lower()
    return first + at if fits else None


def letters(text: str) -> str:
    """What is left of a phrase without case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", text).casefold())
