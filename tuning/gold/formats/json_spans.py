"""JSON with a text and a list of spans under any name, as spaCy and many scripts write it."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from annotators.core.annotation import SCORE
from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import Document, Label, missing_text
from tuning.gold.files import File
from tuning.gold.formats.naming import are_titles, is_link
from tuning.gold.formats.records import Record, converted, name_of, objects, sample
from tuning.gold.formats.tags import is_tag
from tuning.gold.names import entity_or_type

_TEXTS = ("text", "sentence", "content", "document", "abstract")
# Their items need no offsets.
_LISTS = ("entities", "ents", "keywords", "keyphrases")
# spaCy gives these offsets too.
_NOT_LABELS = ("tokens", "sents", "sentences")
_SPELLINGS = {
    "start": "start_char start_offset start begin char_start",
    "end": "end_char end_offset end char_end",
    "mention": "mention text surface word keyword keyphrase phrase name",
    "link": "kb_id kb_id_ uri url link wikidata_id wikidata qid entity_id wikipedia",
    "entity": "entity",
    "type": "label label_ type entity_group entity_type tag",
    "score": "score confidence",
}
_FIELDS = {field: names.split() for field, names in _SPELLINGS.items()}
_PLACE = {"start", "end", "mention"}
_KNOWN = {"id", *(name for names in _FIELDS.values() for name in names)}


class Span(Struct, gc=False):
    start: int | None = None
    end: int | None = None
    mention: str | None = None
    link: str | None = None
    # Some programs give the type under this name.
    entity: str | None = None
    type: str | int | None = None
    score: float | None = None


def read(file: File, batch: Batch) -> Iterator[Entry]:
    keys = _keys(file)
    question = f"{file.name} has several lists of spans. Choose the one that contains the labels."
    key = batch.choose("layer", {k: k for k in keys}, keys[0] if len(keys) == 1 else None, question)
    typed = _entities_are_types(file, key)
    unused: set[str] = set()
    for place, record in objects(file):
        name, text = name_of(record), _text(record)
        if text is None and not name:
            raise refusal(place, 'the field "text" is missing')
        # A failed call must not be mistaken for an empty answer.
        if (listed := _lists(record).get(key)) is None:
            raise refusal(place, f"there is no list of {quoted(key)}")
        unused.update(field for item in listed if isinstance(item, dict) for field in item)
        labels = tuple(_label(_span(item, place), typed) for item in listed)
        yield Entry(place, Document(missing_text(name) if text is None else text, labels, name))
    if fields := ", ".join(map(quoted, sorted(unused - _KNOWN)[:10])):
        batch.note(file.name, f"Annotations have fields that were not used: {fields}.")


def _text(record: Record) -> str | None:
    return next((text for key in _TEXTS if isinstance(text := record.get(key), str)), None)


def _lists(record: Record) -> dict[str, list[Any]]:
    """By their names. spaCy keeps groups of spans one level down."""
    groups = record["spans"] if isinstance(record.get("spans"), dict) else {}
    named = record | {f"spans.{name}": group for name, group in groups.items()}
    return {k: v for k, v in named.items() if isinstance(v, list) and k not in _NOT_LABELS}


def _fields(item: Any) -> dict[str, Any]:
    """A span's fields under our names. A list has offsets, a type, a link and a score."""
    if isinstance(item, dict):
        given = ((f, item.get(name)) for f, names in _FIELDS.items() for name in reversed(names))
        return {field: value for field, value in given if value not in (None, "")}
    if not (isinstance(item, list) and 3 <= len(item) <= 5):
        return {}
    # The offsets may stand before the names or after them.
    numbers = [value for value in item if not isinstance(value, str)]
    names = [value for value in item if isinstance(value, str)]
    if not (1 <= len(names) <= 2 and 2 <= len(numbers) <= 3):
        return {}
    fields = dict(zip(("start", "end", "score"), numbers, strict=False))
    if len(names) == 1:
        return fields | {"entity": names[0]}
    if is_link(names[1]) or names[1] == "NIL":
        return fields | {"type": names[0], "link": names[1]}
    return fields | {"mention": names[0], "entity": names[1]} if item[0] == names[0] else {}


def _span(item: Any, place: str) -> Span:
    if not (fields := _fields(item)):
        raise refusal(place, f'{quoted(item)} is not a span such as [0, 4, "LOC"]')
    return converted(fields, Span, place)


def _label(span: Span, typed: bool) -> Label:
    entity, kind = entity_or_type(str(span.type)) if span.type is not None else (None, None)
    if span.entity and typed and not is_link(span.entity):
        kind = kind or span.entity
    elif span.entity:
        entity = span.entity
    scores = {} if span.score is None else {SCORE: span.score}
    return Label(span.start, span.end, span.mention, span.link or entity, scores=scores, type=kind)


def _entities_are_types(file: File, key: str) -> bool:
    named = []
    for record in sample(file):
        for span in (
            _span(item, file.name)
            for item in _lists(record).get(key, ())
            if "entity" in _fields(item)
        ):
            placed = (_text(record) or "")[span.start : span.end] if span.end else ""
            if span.entity and span.type is None and (placed or span.mention or span.end):
                named.append((span.entity, span.mention or placed))
    return bool(named) and not are_titles(named)


def _is_span(item: Any, key: str) -> bool:
    fields = _fields(item)
    named = [fields[field] for field in ("mention", "link", "entity", "type") if field in fields]
    if not all(isinstance(name, str | int) for name in named):
        return False
    if "-" in str(fields.get("entity")) and is_tag(str(fields["entity"])):
        # A tagger's word pieces, which nobody has joined into spans.
        return False
    placed = "start" in fields and "end" in fields
    return (placed or bool(named)) if key in _LISTS else placed and bool(fields.keys() - _PLACE)


def _keys(file: File) -> list[str]:
    # Spans beside tokens, with no text, may count tokens.
    usable = [r for r in sample(file) if _text(r) is not None or (name_of(r) and "tokens" not in r)]
    lists = [one for record in usable for one in _lists(record).items()]
    if not any(some for _, some in lists):
        # An annotator that found nothing at all.
        return [key for key, _ in lists if key in ("ents", "spans")][:1]
    return list(dict.fromkeys(key for key, some in lists if some and _is_span(some[0], key)))


FORMAT = Format("Spans in JSON", lambda file: bool(_keys(file)), read, exact_text=True)
