"""The file formats for annotated texts. No writer keeps all the texts in memory."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple
from urllib.parse import quote

from annotators.knowledge.nif import NIF_PREFIXES, nif_text
from tuning.collection import label_studio, workbook
from tuning.collection.rows import ANNOTATION_HEADER, Frame, OwnSheet, annotation_rows
from tuning.collection.texts import Annotated
from tuning.gold.csv_writer import csv_lines
from tuning.gold.document import Document, missing_text
from tuning.gold.formats import pta
from tuning.gold.formats.nif import NAMED, UNNAMED

Lines = Callable[[Frame, Iterable[Annotated]], Iterator[str]]
LINES_A_PIECE = 100


class Writer(NamedTuple):
    title: str
    extension: str
    media_type: str
    # None for the workbook, which is not text.
    lines: Lines | None = None

    def pieces(self, frame: Frame, texts: Iterable[Annotated]) -> Iterator[bytes]:
        if not self.lines:
            yield from workbook.pieces(frame, texts)
            return
        lines = self.lines(frame, texts)
        while piece := list(islice(lines, LINES_A_PIECE)):
            yield "".join(piece).encode()

    def write(self, target: IO[bytes], frame: Frame, texts: Iterable[Annotated]) -> None:
        target.writelines(self.pieces(frame, texts))


def _own_sheet(frame: Frame, texts: Iterable[Annotated]) -> Iterator[str]:
    own = OwnSheet(frame)
    return csv_lines(chain([own.header], map(own.row, texts)))


def _by_annotation(frame: Frame, texts: Iterable[Annotated]) -> Iterator[str]:
    rows = (row for number, one in enumerate(texts, 1) for row in annotation_rows(one, number))
    return csv_lines(chain([ANNOTATION_HEADER], rows))


def _json_lines(frame: Frame, texts: Iterable[Annotated]) -> Iterator[str]:
    """Like NIF, this leaves out a text that failed, since it would seem to have no annotations."""
    for one in texts:
        if not one.problem:
            text = one.text.text or missing_text(one.text.id)
            yield pta.line_of(Document(text, tuple(one.labels), one.text.id), frame.language)


def _nif(frame: Frame, texts: Iterable[Annotated]) -> Iterator[str]:
    yield NIF_PREFIXES
    used: set[str | None] = {None}
    for number, one in enumerate(texts, 1):
        name = one.text.id
        uri = f"{UNNAMED}{number}" if name in used else NAMED + quote(str(name), safe="")
        used.add(name)
        if one.text.text and not one.problem:
            yield nif_text(uri, one.text.text, one.labels, frame.language)


WRITERS = {
    "xlsx": Writer(
        "Excel workbook",
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
    "csv": Writer("CSV, a row per text", "csv", "text/csv", _own_sheet),
    "csv-annotations": Writer("CSV, a row per annotation", "csv", "text/csv", _by_annotation),
    "jsonl": Writer("PTA JSON Lines", "jsonl", "application/jsonl", _json_lines),
    "nif": Writer("NIF", "ttl", "text/turtle", _nif),
    "label-studio": Writer("Label Studio", "json", "application/json", label_studio.lines),
}
