"""A workbook with a sheet of texts and a sheet of annotations. No text becomes a formula."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from tuning.collection.rows import ANNOTATION_HEADER, Frame, OwnSheet, Row, annotation_rows
from tuning.collection.texts import Annotated

# Excel's limits. It counts a cell's length in UTF-16.
MOST_ROWS = 1_048_576
LONGEST_CELL = 32_767
CUT = " … [Excel takes no more in a cell. The CSV file has the whole of it.]"
PIECE_BYTES = 2**20


def pieces(frame: Frame, texts: Iterable[Annotated]) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    own = OwnSheet(frame)
    with TemporaryDirectory(prefix="pta-") as folder, TemporaryFile(dir=folder) as target:
        book = Workbook(target, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        by_text = _Sheets(book, "Texts", own.header, frame.sheet.text_column)
        by_annotation = _Sheets(book, "Annotations", ANNOTATION_HEADER, 1)
        for number, one in enumerate(texts, 1):
            by_text.add(own.row(one))
            for row in annotation_rows(one, number):
                by_annotation.add(row)
        book.close()
        target.seek(0)
        yield from iter(partial(target.read, PIECE_BYTES), b"")


class _Sheets:
    """Writes rows, and continues in a new sheet when one is full."""

    def __init__(self, book: Any, name: str, header: Sequence[str], text_column: int) -> None:
        self._book, self._name, self._header, self._text_column = book, name, header, text_column
        self._count = 0
        self._begin()

    def _begin(self) -> None:
        self._count += 1
        name = self._name if self._count == 1 else f"{self._name} {self._count}"
        self._sheet, self._row = self._book.add_worksheet(name), 0
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_column(0, len(self._header) - 1, 22)
        self._sheet.set_column(self._text_column, self._text_column, 60)
        self.add(self._header, self._book.add_format({"bold": True}))

    def add(self, row: Row, style: object = None) -> None:
        if self._row == MOST_ROWS:
            self._begin()
        for column, cell in enumerate(row):
            if isinstance(cell, int | float):
                self._sheet.write_number(self._row, column, cell)
            elif cell:
                self._write_text(column, _fitted(cell), style)
        self._row += 1

    def _write_text(self, column: int, text: str, style: object) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy this into the file as XML.
            self._sheet.write_rich_string(self._row, column, text[:1], text[1:2], text[2:])
        else:
            self._sheet.write_string(self._row, column, text, style)


def _fitted(cell: str) -> str:
    if len(cell) * 2 <= LONGEST_CELL or len(units := cell.encode("utf-16-le")) <= LONGEST_CELL * 2:
        return cell
    return units[: (LONGEST_CELL - len(CUT)) * 2].decode("utf-16-le", "ignore") + CUT
