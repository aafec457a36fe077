"""The rows of an xlsx, xls or ods workbook, as text."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING

from annotators.core.errors import UserError
from tuning.gold import limits
from tuning.gold.batch import refusal
from tuning.gold.files import File
from tuning.gold.formats import hyperlinks

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

# A row's place and its cells.
Row = tuple[str, list[str]]

# Cells that are only formatted close at once, and take no room.
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,9})(\d{1,15})"[^>/]*>')


def workbook_sheets(file: File) -> Iterator[tuple[str, str, Iterator[Row]]]:
    from python_calamine import CalamineWorkbook

    with _opening(file):
        _check_extent(file)
        book = CalamineWorkbook.from_filelike(file.open())
    for name in book.sheet_names:
        title = f"{file.name}, sheet {name}" if len(book.sheet_names) > 1 else file.name
        yield name, title, _rows(file, book, name, title)


def _rows(file: File, book: "CalamineWorkbook", name: str, title: str) -> Iterator[Row]:
    with _opening(file):
        parts = hyperlinks.parts_of(file)
        is_xlsx = "xl/workbook.xml" in parts
        sheet = book.get_sheet_by_name(name, load_merged_cells=False, load_hyperlinks=is_xlsx)
        if sheet.start is None:
            return
        addresses = hyperlinks.in_xlsx(file, sheet) if is_xlsx else {}
        if "content.xml" in parts:
            addresses = hyperlinks.in_ods(file, sheet)
        # Rows come from the first on, but columns only from the first filled one.
        margin = [""] * sheet.start[1]
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = margin + list(map(_text, row))
            if addresses:
                behind = (addresses.get((number - 1, column)) for column in range(len(cells)))
                cells = list(map(hyperlinks.linked, cells, behind))
            if any(map(str.strip, cells)):
                yield f"{title}, row {number}", cells


@contextmanager
def _opening(file: File) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in the library's Rust is not an Exception.
        damaged = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if isinstance(error, UserError) or not damaged:
            raise
        raise refusal(
            file.name,
            "this cannot be opened as a workbook: it is damaged, has a password or is not a "
            "workbook",
            "Save it again as .xlsx or CSV.",
        ) from error


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _check_extent(file: File) -> None:
    parts = hyperlinks.parts_of(file)
    if not parts:
        return
    archive = zipfile.ZipFile(file.open())
    for name in parts:
        if name.startswith("xl/worksheets/") and _extent(archive.open(name)) > limits.MAX_CELLS:
            raise refusal(
                file.name,
                f"a sheet spans more than {limits.MAX_CELLS:,} cells, which is PTA's limit",
                "Delete stray cells far from the table, or save it as CSV.",
            )


def _extent(sheet: IO[bytes]) -> int:
    """How many cells lie between A1 and the last filled row and column."""
    columns: set[bytes] = set()
    height, overlap = 0, b""
    while piece := sheet.read(limits.MB):
        cells = _FILLED_CELL.findall(overlap + piece)
        columns.update(column for column, _ in cells)
        height = max([height, *(int(row) for _, row in cells)])
        overlap = piece[-1_000:]
    last = max(columns, key=lambda letters: (len(letters), letters), default=b"")
    return height * hyperlinks.column_number(last)
