"""Findings in the words and the colours of a page."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from annotators.annotation import Annotation
from annotators.entities import NIL, entity_key, entity_name, page_id_url, split_key, title_url
from tuning.gold.document import Document
from tuning.mistakes.findings import Finding
from tuning.scoring.keys import Span, span_of
from tuning.scoring.pairing import Kind
from tuning.views.highlighting import Mark, Piece, highlight


class Wording(NamedTuple):
    name: str
    meaning: str
    # A class of the stylesheet.
    style: str


KINDS: dict[Kind, Wording] = {
    "matched": Wording("Matched", "a label that it found", "matched"),
    "missed": Wording("Missed", "a label that it passed over", "missed"),
    "wrong": Wording("Wrongly linked", "a label's words, with another entity", "wrong"),
    "boundary": Wording("Cut differently", "a label, with more or fewer words", "wrong"),
    "unknown": Wording("Unknown", "not in the gold standard; it may still be right", "unknown"),
    "incorrect": Wording("Known mistake", "an annotation that is labelled incorrect", "incorrect"),
    "repeated": Wording("Repeated", "a second annotation for one label", "unknown"),
}


class Marked(NamedTuple):
    pieces: list[Piece]
    # Findings whose words are not in the text: their style, words and note.
    elsewhere: list[tuple[str, str, str]]


def marked(document: Document, findings: Iterable[Finding]) -> Marked:
    """The labelled part of a text, with these findings on it."""
    marks, elsewhere = [], []
    for finding in findings:
        style = KINDS[finding.kind].style
        if document.has_text and (span := located(finding.annotation(), document.text)):
            marks.append(Mark(*span, style, note(finding)))
        else:
            elsewhere.append((style, finding.mention, note(finding)))
    if not document.has_text:
        return Marked([], elsewhere)
    first, last = document.labelled_range or (0, len(document.text))
    first, last = min([first, *(m.start for m in marks)]), max([last, *(m.end for m in marks)])
    moved = [mark._replace(start=mark.start - first, end=mark.end - first) for mark in marks]
    return Marked(highlight(document.text[first:last], moved), elsewhere)


def note(finding: Finding) -> str:
    entity = entity_name(finding.entity) if finding.entity not in (None, NIL) else ""
    if finding.kind == "wrong":
        return f"{entity}, not {entity_name(finding.expected or '')}"
    if finding.kind == "boundary":
        return f"labelled as “{finding.expected}”"
    return "" if entity.lower() == finding.mention.lower() else entity


def located(annotation: Annotation, text: str) -> Span | None:
    """Its offsets, or else the first place of its words, whatever their case and punctuation."""
    if span := span_of(annotation):
        return span
    words = r"\W+".join(re.findall(r"\w+", annotation.mention or ""))
    # Some scripts put no space between words.
    pattern = rf"\b{words}(?:e?s)?\b" if words.isascii() else words
    found = re.search(pattern, text, re.I) if words else None
    return found.span() if found else None


def entity_page(spelling: str, language: str) -> str | None:
    """Where a person can read about an entity."""
    scheme, wikipedia, name = split_key(entity_key(spelling, language))
    return {
        "title": title_url(name, wikipedia),
        "pageid": page_id_url(name, wikipedia),
        "wikidata": f"https://www.wikidata.org/wiki/{name}",
        "uri": name if name.startswith(("http://", "https://")) else None,
    }[scheme]
