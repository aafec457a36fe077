"""A workbook with both kinds of rows."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

from msgspec import json

from tuning.collection import xlsx
from tuning.collection.rows import ANNOTATION_HEADER, Frame, OwnSheet, Row, annotation_rows
from tuning.collection.texts import Annotated

_decode = json.Decoder(Annotated).decode


def pieces(frame: Frame, texts: Iterable[Annotated]) -> Iterator[bytes]:
    """The texts pass only once, so they wait in a file for the second sheet."""
    own = OwnSheet(frame)
    with TemporaryFile(prefix="pta-") as waiting:

        def by_text() -> Iterator[Row]:
            for one in texts:
                waiting.write(json.encode(one) + b"\n")
                yield own.row(one)

        def by_annotation() -> Iterator[Row]:
            waiting.seek(0)
            for number, line in enumerate(waiting, 1):
                yield from annotation_rows(_decode(line), number)

        yield from xlsx.pieces(
            xlsx.Table("Texts", own.header, by_text(), frame.sheet.text_column),
            xlsx.Table("Annotations", ANNOTATION_HEADER, by_annotation(), 1),
        )
