"""Judgements as labels."""

from collections.abc import Iterable

from msgspec.structs import replace

from annotators.annotation import Annotation
from annotators.entities import NIL, entity_key, page_id_url, split_key, title_url
from tuning.gold.document import Document, Label
from tuning.scoring.keys import overlap, span_of
from tuning.scoring.modes import POSITIONAL, Matching


def with_judgements(
    document: Document, judged: Iterable[tuple[Annotation, bool]], matching: Matching
) -> Document:
    """The text's own labels, then one for each annotation, with whether it is correct."""
    labels = list(document.labels)
    for annotation, correct in judged:
        # Offsets among labels that have none would change the mode that fits the gold standard.
        span = span_of(annotation) if matching.mode in POSITIONAL else None
        start, end = span or (None, None)
        entity = _spelling(annotation.entity, matching.language) if annotation.entity else None
        label = Label(start, end, annotation.mention, entity, incorrect=not correct)
        parent = _stands_in_for(label, labels, matching.language) if correct else None
        labels.append(replace(label, parent=parent))
    return replace(document, labels=tuple(labels))


def _stands_in_for(new: Label, labels: list[Label], language: str) -> int | None:
    """A second right answer for the same words must not become a second thing to find."""
    span = span_of(new)
    if not span or not new.entity:
        return None
    for place, label in enumerate(labels):
        other = span_of(label)
        if other and label.entity and label.entity != NIL and not label.incorrect:
            same_entity = entity_key(label.entity, language) == entity_key(new.entity, language)
            if other == span or (same_entity and overlap(span, other)):
                return place
    return None


def _spelling(entity: str, language: str) -> str:
    """As a file would have it, rather than as a key."""
    scheme, wikipedia, name = split_key(entity_key(entity, language))
    if scheme == "title":
        return title_url(name, wikipedia)
    return page_id_url(name, wikipedia) if scheme == "pageid" else name
