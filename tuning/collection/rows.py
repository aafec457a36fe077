"""Annotated texts as rows: the user's own sheet with added columns, or a row per annotation."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from annotators.core.annotation import SCORE
from annotators.knowledge.entities import NIL
from tuning.collection.texts import Annotated, Sheet
from tuning.gold.document import Label

Row = Sequence[str | float | None]
ANNOTATION_HEADER = (
    "text_id",
    "text",
    "start",
    "end",
    "mention",
    "entity",
    "name",
    "type",
    "score",
    "problem",
)
# A longer text is written only in the first of its rows.
LONGEST_REPEATED = 1_000


class Gives(Struct, frozen=True):
    """What an annotator's annotations have."""

    offsets: bool = False
    entities: bool = False
    types: bool = False


class Frame(NamedTuple):
    """What a writer needs to know before the first text."""

    sheet: Sheet
    gives: Gives
    # The annotator's title, and the language of the texts.
    title: str
    language: str


def shown(label: Label) -> str:
    """The label's most readable name."""
    return label.name or label.mention or label.entity or ""


def entity_of(label: Label) -> str | None:
    return "NIL" if label.entity == NIL else label.entity


def _score(label: Label) -> str:
    return f"{label.scores[SCORE]:.3g}" if SCORE in label.scores else ""


class OwnSheet:
    """The user's sheet with added columns. Each added cell lists annotations in the same order."""

    def __init__(self, frame: Frame) -> None:
        gives, self._text_column = frame.gives, frame.sheet.text_column
        self._added: dict[str, Callable[[Label], str | None]] = {}
        if gives.entities:
            self._added |= {"entity names": shown, "entities": entity_of}
        else:
            self._added["found in the text" if gives.offsets else "keywords"] = shown
        if gives.types:
            self._added["types"] = lambda label: label.type
        taken = {name.strip().lower() for name in frame.sheet.columns}
        self.header = list(frame.sheet.columns)
        for name in (*self._added, "scores", "problem"):
            while name.lower() in taken:
                name += " (PTA)"
            self.header.append(name)

    def row(self, one: Annotated) -> Row:
        cells = list(one.text.cells)
        cells[self._text_column] = one.text.text or cells[self._text_column]
        # An annotation that is found several times is listed once, with its best score.
        best: dict[tuple[str, ...], Label] = {}
        for label in one.labels:
            key = tuple(" ".join((value(label) or "").split()) for value in self._added.values())
            if key not in best or label.scores.get(SCORE, 0) > best[key].scores.get(SCORE, 0):
                best[key] = label
        lists = [[key[at] for key in best] for at in range(len(self._added))]
        lists.append(list(map(_score, best.values())))
        return [*cells, *map(_listed, lists), one.problem]


def _listed(items: list[str]) -> str:
    return "; ".join(item.replace(";", ",") for item in items) if any(items) else ""


def annotation_rows(one: Annotated, number: int) -> Iterator[Row]:
    """A text without annotations has a row too."""
    name, text = one.text.id or str(number), one.text.text
    if not one.labels:
        yield name, text, *[None] * 7, one.problem
    for label in one.labels:
        facts = label.mention, entity_of(label), label.name, label.type, label.scores.get(SCORE)
        yield name, text, label.start, label.end, *facts, None
        text = text if len(text) < LONGEST_REPEATED else ""
