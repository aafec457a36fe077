"""Judgements as labels."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from annotators.annotation import Annotation
from annotators.entities import NIL, entity_key, page_id_url, split_key, title_url
from tuning.gold.document import Document, Label
from tuning.scoring.keys import Keys, is_part, span_of
from tuning.scoring.modes import Matching
from tuning.scoring.pairing import share_words


def as_label(annotation: Annotation, correct: bool, language: str, with_offsets: bool) -> Label:
    start, end = (annotation.start, annotation.end) if with_offsets else (None, None)
    entity = _spelling(annotation.entity, language) if annotation.entity else None
    return Label(start, end, annotation.mention, entity, incorrect=not correct)


def with_labels(
    document: Document, added: Iterable[Label], matching: Matching, known: Mapping[str, str]
) -> Document:
    """A second right answer for the same words must not become a second thing to find.

    `known` has the resolved form of entity keys.
    """

    def entity(label: Label) -> str:
        key = entity_key(label.entity or NIL, matching.language)
        return NIL if label.incorrect else known.get(key, key)

    def stands_in(new: Label, old: Label) -> bool:
        if NIL in (entity(new), entity(old)) or not (old.mention or span_of(old)):
            return False
        if entity(new) == entity(old):
            return share_words(keys, new, old)
        if span_of(new) and span_of(old):
            return span_of(new) == span_of(old)
        return keys.phrase(new) == keys.phrase(old)

    keys, labels = Keys(document, matching), list(document.labels)
    for new in added:
        parent = next((place for place, old in enumerate(labels) if stands_in(new, old)), None)
        if parent is not None and is_part(new, labels[parent]):
            head = labels[parent]
            # Parts are required together, so this one goes under a copy of the head, on its own.
            if any(one.parent == parent and is_part(one, head) for one in labels):
                labels.append(replace(head, parent=parent))
                parent = len(labels) - 1
        labels.append(replace(new, parent=parent))
    return replace(document, labels=tuple(labels))


def _spelling(entity: str, language: str) -> str:
    """As a file would have it, rather than as a key."""
    scheme, wikipedia, name = split_key(entity_key(entity, language))
    if scheme == "title":
        return title_url(name, wikipedia)
    return page_id_url(name, wikipedia) if scheme == "pageid" else name
