"""Spreadsheets, with a text in each row."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from annotators.core.errors import UserError
from tuning.collection.texts import Choices, Sheet, Source, Text
from tuning.gold.batch import quoted, refusal
from tuning.gold.columns import guess_roles
from tuning.gold.document import plain_id
from tuning.gold.files import File
from tuning.gold.formats import sheets
from tuning.gold.formats.header import has_prose, lay_out
from tuning.gold.formats.workbook import Row

NO_HEADER = "none"


class _Table(NamedTuple):
    name: str
    title: str
    header: list[str] | None
    # The index of its first row. Empty rows are not counted.
    start: int
    rows: list[list[str]]


def sources(file: File, choices: Choices, notes: list[str]) -> list[Source]:
    """The sheet with the most text, and those with the same columns."""
    tables = [
        _table(name, title, top, choices.header_row)
        for name, title, rows in sheets.sheets(file)
        if (top := list(islice(rows, sheets.TOP)))
    ]
    if choices.sheet and file.workbook:
        names = ", ".join(quoted(table.name) for table in tables)
        if not (tables := [table for table in tables if table.name == choices.sheet]):
            raise UserError(f"{file.name} has no sheet {quoted(choices.sheet)}. It has {names}.")
    if not tables:
        return []
    main = max(tables, key=lambda table: sum(len(cell) for row in table.rows for cell in row))
    width = len(main.header) if main.header else max(map(len, main.rows))
    columns = main.header or [f"column {number}" for number in range(1, width + 1)]
    sheet = sheet_of(columns, main.rows, choices.text_column, main.title)
    found = []
    for table in tables:
        if table is main or (table.header and table.header == main.header):
            found.append(Source(sheet, partial(_texts, file, table, sheet)))
            if table.start:
                notes.append(f"{table.title}: the rows above the table were not read.")
        else:
            notes.append(f"{table.title} was not read. To annotate it, choose that sheet instead.")
    return found


def sheet_of(columns: list[str], rows: Sequence[Sequence[str]], chosen: str, place: str) -> Sheet:
    """The texts are in the chosen column, one with a name such as "text", or the longest."""
    if chosen:
        names = [name.strip().casefold() for name in columns]
        names += [str(number) for number in range(1, len(columns) + 1)]
        if chosen.strip().casefold() not in names:
            known = ", ".join(map(quoted, columns[:20]))
            raise UserError(f"{place} has no column {quoted(chosen)}. It has {known}.")
        return Sheet(columns, names.index(chosen.strip().casefold()) % len(columns))
    roles = guess_roles(columns)

    def merit(at: int) -> tuple[bool, int, int]:
        cells = [row[at] for row in rows if at < len(row)]
        words = sum(len(cell.split()) for cell in cells)
        # Addresses and codes are long too, but have no letters or no spaces.
        letters = sum(sum(map(str.isalpha, cell)) for cell in cells if "://" not in cell[:12])
        return roles[at] == "text", letters, words

    return Sheet(columns, max(range(len(columns)), key=merit))


def text_in(cells: list[str], sheet: Sheet, id_column: int | None, place: str) -> Text:
    at = sheet.text_column
    name = None if id_column is None else plain_id(cells[id_column].strip()) or None
    return Text(cells[at], place, name, [*cells[:at], "", *cells[at + 1 :]])


def id_column(sheet: Sheet) -> int | None:
    roles = enumerate(guess_roles(sheet.columns))
    return next((at for at, role in roles if role == "id" and at != sheet.text_column), None)


def _table(name: str, title: str, top: list[Row], header_row: str) -> _Table:
    rows = [cells for _, cells in top]
    if header_row == NO_HEADER:
        return _Table(name, title, None, 0, rows)
    if header_row and header_row not in map(sheets.row_number, top):
        raise UserError(
            f"{title}: the header row has to be one of the first {sheets.TOP} rows that are not "
            f"empty, or “{NO_HEADER}”."
        )
    start = lay_out(title, top, None, header_row or None).start
    if not header_row:
        start = _below_titles(rows, start)
    first, *rest = rows[start:]
    if header_row or sheets.is_header(first) or _names_columns(first, rest):
        return _Table(name, title, first, start, rest)
    # Without a header, the rows above may be texts too.
    return _Table(name, title, None, 0, rows)


def _below_titles(rows: list[list[str]], start: int) -> int:
    """In a sheet with one column, only a name such as "text" tells the header from a title."""
    for at, row in enumerate(rows[:5]):
        if at > start and sheets.filled(row) == 1 and "text" in guess_roles(row):
            return at if all(sheets.filled(other) == 1 for other in rows) else start
    return start


def _names_columns(first: list[str], rest: list[list[str]]) -> bool:
    if "text" in guess_roles(first):
        return True
    if any(cell.strip().isdecimal() and len(cell) != 4 for cell in first):
        return False
    if has_prose(first):
        # A survey's questions are long, but its other columns have usual names.
        return sheets.known_columns(first) > 0 or any(c.strip().endswith("?") for c in first[1:])
    longest = sorted(max(map(len, row)) for row in rest)
    ends_a_sentence = max(first, key=len).strip().endswith((".", "!", "。"))
    shorter = bool(rest) and max(map(len, first)) < longest[len(longest) // 2]
    return sheets.known_columns(first) > 0 or (shorter and not ends_a_sentence)


def _texts(file: File, table: _Table, sheet: Sheet) -> Iterator[Text]:
    rows = next(rows for name, _, rows in sheets.sheets(file) if name == table.name)
    width, named_by = len(sheet.columns), id_column(sheet)
    for place, cells in islice(rows, table.start + bool(table.header), None):
        if any(map(str.strip, cells[width:])):
            raise refusal(
                place,
                f"this row has more cells than the {width} columns",
                "Name every column, and put quotation marks around any cell with the separator.",
            )
        if cells != table.header:
            yield text_in([*map(str, cells), *[""] * width][:width], sheet, named_by, place)
