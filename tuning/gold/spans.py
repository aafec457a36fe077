"""Checks each span against its mention, and repairs what can be repaired with certainty."""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from unicodedata import normalize

from msgspec.structs import replace

from tuning.gold.batch import quoted
from tuning.gold.document import Document, Label
from tuning.gold.offsets import LINE_ENDS, Move, cuts_word, moved, on_word_edges, other_units

# How far a mention is looked for: this near at first, and at most this far.
NEAR, FAR = 3, 2_000
# The share of spans without mentions that must lie on word edges for another unit to be believed.
CONVINCING = 0.9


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


def unit_is_open(document: Document) -> bool:
    """Whether no mention tells how offsets are counted, in a text where that matters."""
    spans = [label for label in document.labels if label.start is not None]
    return (
        bool(spans)
        and all(label.mention is None for label in spans)
        and (not document.text.isascii() or "\r" in document.text)
    )


def likeliest_unit(documents: Sequence[Document]) -> str | None:
    """The unit, if not code points, that clearly puts one file's spans on the edges of words."""
    gains: Counter[str] = Counter()
    fitting = spans = 0
    for document in documents:
        plain = _on_edges(document, int)
        fitting += plain
        spans += sum(label.start is not None for label in document.labels)
        for unit, move in _units(document).items():
            gains[unit] += _on_edges(document, move) - plain
    for unit, gain in gains.most_common(1):
        if gain * 2 > spans - fitting and fitting + gain >= CONVINCING * spans:
            return unit
    return None


def in_unit(document: Document, unit: str) -> Document:
    move = _units(document).get(unit)
    return moved(document, move, move) if move else document


def _units(document: Document) -> dict[str, Move]:
    return dict(reversed(list(other_units(document.text))))


def _on_edges(document: Document, move: Move) -> int:
    return sum(
        on_word_edges(document.text, move(label.start), move(label.end))
        for label in document.labels
        if label.start is not None and label.end is not None
    )


def look_shifted(document: Document) -> bool:
    """Whether spans that no mention vouches for mostly cut words, in a script that has spaces."""
    text, labels = document.text, document.labels
    if not labels or labels[0].start is None or labels[0].mention or not document.has_text:
        return False
    spaced = text.count(" ") * 15 > len(text)
    cut = sum(cuts_word(text, label.start) or cuts_word(text, label.end) for label in labels)
    return spaced and cut > 1 and cut * 2 > len(labels)


def report_unit(unit: str | None, note: Callable[[str], None]) -> None:
    # Editors change line ends unasked, and the result is that of the unchanged file.
    if unit and unit != LINE_ENDS:
        note(f"Offsets count {unit}, not characters. They were repaired.")


def mended(text: str, label: Label, taken: Container[int | None]) -> tuple[Label, str]:
    """A label whose span is not sound, as it can be used, and what was done to it.

    Sound labels start at `taken`. A mention that is far away there is theirs, not this one's.
    """
    start, end, mention = label.start, label.end, label.mention
    if start is None or end is None:
        return replace(label, start=None, end=None), "It has only one offset, which was left out."
    inside = 0 <= start < end <= len(text)
    found = text[start:end] if inside else ""
    at = None if found == (mention or "").strip() else _nearest(text, mention, start, NEAR)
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
        f"The offsets {quoted(f'{start}–{end}')} mark nothing in this text of {len(text):,} "
        "characters, and were left out."
    )


def _nearest(text: str, mention: str | None, start: int, reach: int) -> int | None:
    if not mention or not -reach <= start <= len(text) + reach:
        return None
    start = max(start, 0)
    after = text.find(mention, start, start + reach + len(mention))
    before = text.rfind(mention, max(start - reach, 0), start + len(mention))
    places = [place for place in (before, after) if place >= 0]
    return min(places, key=lambda place: abs(place - start), default=None)


def letters(text: str) -> str:
    """What is left of a phrase without case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", text).casefold())
