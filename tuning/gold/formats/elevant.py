"""ELEVANT's JSON Lines, in which a line may hold both gold labels and a system's output."""

import re
from collections.abc import Iterator

from msgspec import Struct

from annotators.core.annotation import SCORE
from annotators.knowledge.entities import NIL
from tuning.gold.batch import Batch, Entry, Format, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File
from tuning.gold.formats.records import Id, has, records, sample, text_id

_OUTPUT = '"entity_mentions"'
_VALUES = ("QUANTITY", "DATETIME")
_NO_ENTITY = re.compile(r"<NIL>|<NO_MAPPING>|Unknown\d*|QUANTITY|DATETIME")


class Gold(Struct, gc=False):
    span: tuple[int, int]
    entity_id: str | None = None
    id: int | None = None
    parent: int | None = None
    children: list[int] = []
    optional: bool = False
    # A description, such as "the capital", which is optional too.
    desc: bool = False
    type: str | None = None
    name: str | None = None


class Found(Struct, gc=False):
    span: tuple[int, int]
    id: str | None = None
    score: float | None = None


class Article(Struct, gc=False):
    text: str
    id: Id = None
    evaluation_span: tuple[int, int] | None = None
    labels: list[Gold] = []
    # Left out where the system found nothing.
    entity_mentions: list[Found] = []


def recognises(file: File) -> bool:
    labels = [line["labels"] for line in sample(file) if isinstance(line.get("labels"), list)]
    spanned = any(isinstance(one, dict) and "span" in one for some in labels for one in some)
    return spanned or has(file, "evaluation_span") or has(file, "entity_mentions")


def read(file: File, batch: Batch) -> Iterator[Entry]:
    has_output = "linked_articles" in file.base or any(_OUTPUT in one for _, one in file.lines())
    as_output = has_output and (batch.output or not has(file, "labels"))
    if has_output and not as_output:
        batch.note(file.name, "Its gold labels were read, not the system's output beside them.")
    if batch.output and not has_output:
        batch.note(
            file.name, "It contains no system's output, so its gold labels were read as the output."
        )
    for place, article in records(file, Article):
        labels = map(_found, article.entity_mentions) if as_output else _gold(article, place, batch)
        part = article.evaluation_span
        part = None if part == (0, len(article.text)) else part
        yield Entry(place, Document(article.text, tuple(labels), text_id(article.id), None, part))


def _gold(article: Article, place: str, batch: Batch) -> Iterator[Label]:
    places = {label.id: index for index, label in enumerate(article.labels)}
    for label in article.labels:
        if not {label.parent, *label.children} - {None} <= places.keys():
            raise refusal(place, "a label names a parent or a child that is not there")
        yield _label(label, None if label.parent is None else places[label.parent])
    # ELEVANT follows `children`, so a child that two labels list stands in for either.
    for index, label in enumerate(article.labels):
        for child in (article.labels[places[number]] for number in label.children):
            if child.parent != label.id:
                batch.note(place, f"Label {child.id} has two parents, and was put under both.")
                yield _label(child, index)


def _label(label: Gold, parent: int | None) -> Label:
    value = next((kind for kind in _VALUES if kind in (label.type, label.entity_id)), None)
    optional = label.optional or label.desc or bool(value)
    entity = _entity(label.entity_id)
    name = None if entity == NIL or label.name == "Unknown" else label.name
    return Label(
        *label.span, entity=entity, optional=optional, parent=parent, type=value, name=name
    )


def _found(found: Found) -> Label:
    scores = {} if found.score is None else {SCORE: found.score}
    return Label(*found.span, entity=_entity(found.id), scores=scores)


def _entity(name: str | None) -> str:
    return NIL if not name or _NO_ENTITY.fullmatch(name) else name


FORMAT = Format("ELEVANT JSON Lines", recognises, read, exact_text=True)
