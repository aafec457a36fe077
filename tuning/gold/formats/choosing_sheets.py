"""Which sheets of a workbook hold the labelled texts."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tuning.gold.batch import Batch
from tuning.gold.columns import LABELLING
from tuning.gold.files import File
from tuning.gold.formats import sheets
from tuning.gold.formats.header import Layout, lay_out
from tuning.gold.formats.workbook import Row

EVERY = "*"


class Sheet(NamedTuple):
    name: str
    title: str
    top: list[Row]
    rest: Iterator[Row]


def sheets_to_read(file: File, batch: Batch) -> list[tuple[Sheet, Layout]]:
    """The main sheet, and those that belong with it. The user's mapping is of the main one."""
    found = [
        Sheet(name, title, top, rows)
        for name, title, rows in sheets.sheets(file)
        if (top := list(islice(rows, sheets.TOP)))
    ]
    options = {sheet.name: sheet.name for sheet in found} | {EVERY: "Every sheet"}
    chosen = batch.chosen("sheet", options) if file.workbook else None
    if chosen not in (None, EVERY):
        found = [sheet for sheet in found if sheet.name == chosen]
    if not found:
        return []
    start = batch.choices.get("header_row")
    guessed = [(sheet, lay_out(sheet.title, sheet.top, None, start)) for sheet in found]
    main, guess = max(guessed, key=lambda pair: _promise(pair[0].top, pair[1], batch))
    layout = lay_out(main.title, main.top, batch.columns, start)
    read = []
    for sheet, own in guessed:
        alike = own.table.rows[0] == guess.table.rows[0] and layout.header
        if sheet is main or alike or chosen == EVERY:
            read.append((sheet, lay_out(sheet.title, sheet.top, batch.columns, start)))
        elif _belongs(own, layout):
            read.append((sheet, own))
        else:
            batch.note(
                sheet.title, "This sheet was not read. To read it, choose it as the sheet to read."
            )
    if file.workbook:
        for name in [chosen] if chosen else [sheet.name for sheet, _ in read]:
            batch.report("sheet", name)
    batch.table = batch.table or layout.table
    number = sheets.row_number(main.top[layout.start])
    sure = layout.doubt or not layout.header_may_be_a_title
    question = f"{main.title}: row {number} may be the header or a title. Choose the header row."
    batch.choose("header_row", _row_options(main.top), number if sure else None, question)
    return read


def _promise(top: list[Row], guess: Layout, batch: Batch) -> tuple[bool, bool, int]:
    roles = guess.table.columns.roles
    wide = not batch.columns or len(roles) >= len(batch.columns.roles)
    size = sum(len(cell) for _, row in top for cell in row)
    return wide, not guess.doubt and bool(LABELLING & set(roles)), size


def _belongs(other: Layout, main: Layout) -> bool:
    """Whether a sheet has labels too, or has the texts that the main one only names."""
    roles, wanted = set(other.table.columns.roles), set(main.table.columns.roles)
    if other.doubt:
        return False
    return bool(LABELLING & roles) or ("id" in roles & wanted and "text" not in wanted)


def _row_options(top: list[Row]) -> dict[str, str]:
    options = {}
    for row in top:
        cells = " ".join(" · ".join(filter(str.strip, row[1])).replace("\0", " ").split())
        number = sheets.row_number(row)
        options[number] = f"Row {number}: {cells[:50]}{'…' * (len(cells) > 50)}"
    return options
