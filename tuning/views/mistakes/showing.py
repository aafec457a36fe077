"""Findings in the words and the colours of a page."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from annotators.knowledge.entities import NIL, entity_address
from tuning.gold.document import Document
from tuning.gold.placing import Span
from tuning.mistakes.findings import Finding
from tuning.scoring.modes import Mode
from tuning.scoring.pairing import Kind
from tuning.views.highlighting import Mark, Piece
from tuning.views.text_parts import Part


class Wording(NamedTuple):
    name: str
    meaning: str
    # A class of the stylesheet.
    style: str


KINDS: dict[Kind, Wording] = {
    "matched": Wording("Matched", "an annotation that matches a label", "matched"),
    "wrong": Wording("Wrong link", "the right words, linked to the wrong entity", "wrong"),
    "boundary": Wording(
        "Different boundaries", "overlaps a label, but has more or fewer words", "wrong"
    ),
    "missed": Wording("Overlooked", "any other missed label", "missed"),
    "unknown": Wording("Extra", "any other unmatched annotation; it may be right", "unknown"),
    "incorrect": Wording(
        "Known mistake", "an annotation that you marked as incorrect", "incorrect"
    ),
    "repeated": Wording("Repeated", "a second annotation for one label", "unknown"),
}
_WRONG_TYPE = Wording("Wrong type", "the right words, with the wrong type", "wrong")


def wordings(mode: Mode) -> dict[Kind, Wording]:
    return {**KINDS, "wrong": _WRONG_TYPE} if mode == "typed" else KINDS


class Marked(NamedTuple):
    pieces: list[Piece]
    # Findings whose words are not in the text: their style, words and note.
    elsewhere: list[tuple[str, str, str]]


def marked(
    document: Document,
    part: Part,
    findings: Iterable[tuple[Finding, Span | None]],
    names: Mapping[str, str],
) -> Marked:
    marks, elsewhere = [], []
    for finding, span in findings:
        style = KINDS["matched" if finding.kind == "part" else finding.kind].style
        if document.has_text and span:
            marks.append(Mark(*span, style, note(finding, names)))
        else:
            elsewhere.append((style, finding.mention, note(finding, names)))
    return Marked(part.pieces(document.text, marks) if document.has_text else [], elsewhere)


def note(finding: Finding, names: Mapping[str, str]) -> str:
    """`names` are those of its entities."""
    meaning = names[finding.entity] if finding.entity not in (None, NIL) else finding.type or ""
    if finding.kind == "wrong":
        expected = finding.expected or "without a type"
        return f"{meaning or 'No type'}, not {names.get(expected, expected)}"
    if finding.kind == "boundary":
        return f"labelled as “{finding.expected}”"
    return "" if meaning.lower() == finding.mention.lower() else meaning


def entity_page(spelling: str, language: str) -> str | None:
    """Where a person can read about an entity."""
    address = entity_address(spelling, language)
    return address if address.startswith(("http://", "https://")) else None
