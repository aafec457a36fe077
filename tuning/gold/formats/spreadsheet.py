"""Spreadsheets with a row per label, or a row per text with a list of entities or keywords."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from annotators.core.english import counted
from annotators.knowledge.entities import is_identifier
from tuning.gold.batch import Batch, Entry, Format, refusal
from tuning.gold.choices import UnclearColumns
from tuning.gold.columns import LABELLING, LISTS
from tuning.gold.files import File
from tuning.gold.formats import cells, sheets
from tuning.gold.formats.choosing_sheets import sheets_to_read
from tuning.gold.formats.gathering import Gathering
from tuning.gold.formats.header import Layout, column_name
from tuning.gold.formats.hyperlinks import Linked
from tuning.gold.formats.lists import ListColumns
from tuning.gold.formats.plain import linked_text
from tuning.gold.formats.records import is_json
from tuning.gold.formats.unread import check_table
from tuning.gold.formats.workbook import Row

SUFFIXES = (".csv", ".tsv", ".tab")


def has_header(file: File) -> bool:
    if file.workbook:
        return True
    rows = [] if is_json(file) else sheets.first_rows(file, sheets.separator(file))
    if file.suffix in SUFFIXES:
        return any(map(sheets.is_header, rows))
    # Prose has commas too. Only a title may stand above a header, whose cells are short.
    for row in rows:
        if sheets.is_header(row) and max(map(len, row)) < 40:
            return True
        if sheets.filled(row) > 2:
            break
    return False


def is_table(file: File) -> bool:
    lines = [line for line in file.head.split("\n")[: sheets.TOP] if line.strip()]
    tabbed = sum("\t" in line.strip() for line in lines) * 2 > len(lines)
    return bool(lines) and (file.suffix in SUFFIXES or tabbed)


def read(file: File, batch: Batch) -> Iterator[Entry]:
    for sheet, layout in sheets_to_read(file, batch):
        check_table(layout)
        if layout.doubt:
            raise UnclearColumns(
                f"{layout.doubt} Say what the columns contain, or give them names such as text, "
                "mention, entity and keywords.",
                layout.table,
            )
        for note in layout.notes:
            batch.note(layout.name, note)
        rows = _data(chain(sheet.top[layout.first_row :], sheet.rest), layout, batch)
        yield from _entries(rows, layout, file, batch)


def _data(rows: Iterable[Row], layout: Layout, batch: Batch) -> Iterator[Row]:
    """The rows that hold texts or labels, with the address in place of a linked entity."""
    roles = layout.table.columns.roles
    linking = [index for index, role in enumerate(roles) if role.startswith("entit")]
    spare = [index for index, role in enumerate(roles) if not (role or layout.chosen)]
    unused: set[int] = set()
    for place, row in rows:
        if row == layout.header:
            continue
        if _is_total(row):
            batch.note(place, "This row looks like a row of totals, so it was left out.")
            continue
        _check_width(place, row, len(roles))
        row = row + [""] * (len(roles) - len(row))
        for index in linking:
            cell = row[index]
            if isinstance(cell, Linked) and not is_identifier(cell) and ";" not in cell:
                row[index] = cell.address
        if spare:
            unused.update(index for index in spare if row[index].strip())
        yield place, row
    if unused:
        names = ", ".join(column_name(layout.header, index) for index in sorted(unused)[:20])
        batch.note(layout.name, f"These columns were not used: {names}.")


def _entries(rows: Iterable[Row], layout: Layout, file: File, batch: Batch) -> Iterator[Entry]:
    roles = layout.table.columns.roles
    texts = Gathering()
    lists = None
    if LISTS & set(roles):
        rows = list(rows)
        lists = ListColumns(layout, rows, batch)
    details = [index for index, role in enumerate(roles) if role in ("", "article")]
    verdicts: dict[str, str] = {}
    for place, row in rows:
        values = dict(zip(roles, row, strict=False))
        current = texts.text_of(values, [row[index] for index in details], place)
        label = cells.label(values, place, batch.language or "en")
        found = list(lists.labels(label, place, row, current.text)) if lists else []
        if label.start is not None or label.end is not None or label.mention or label.entity:
            found += cells.side_by_side(label, current.text)
        elif not found and (label.type or label.scores) and not lists:
            batch.note(place, "This row has a type or a score, but no mention or entity.")
        texts.has_lists |= len(found) > max(len(lists.separators) if lists else 0, 1)
        if found and "label" in values:
            verdicts.setdefault(values["label"], place)
        current.add(cells.with_alternatives(found[0]) if len(found) == 1 else found, place)
    _check_ticks(verdicts)
    texts.find_titles()
    if "id" in roles and layout.id_may_number_rows and texts.drop_row_numbers():
        batch.note(layout.name, "The column id was not used: it numbers rows, not texts.")
    texts.fill_down(batch)
    batch.omits_empty_answers |= not texts.has_lists
    for entry in texts.entries(file, batch):
        text = entry.document.text
        if "[[" in text and not LABELLING & set(roles):
            linked = linked_text(entry.place, text, entry.document.id, batch).document
            entry = Entry(entry.place, replace(linked, article=entry.document.article))
        yield entry


def _check_ticks(verdicts: dict[str, str]) -> None:
    """An empty cell means correct, but among ticks it may well mean the opposite."""
    words = {cells.verdict_word(cell): place for cell, place in verdicts.items()}
    blank = words.pop("", None)
    if blank and words and "correct" not in words and not any(map(cells.VERDICTS.get, words)):
        advice = "Write correct or incorrect in every row."
        raise refusal(blank, "other labels are ticked as correct, but this one is not", advice)


def _is_total(row: list[str]) -> bool:
    first = row[0].strip(" :").lower()
    return first in ("total", "totals", "sum") and not any(c.isalpha() for c in "".join(row[1:]))


def _check_width(place: str, row: list[str], width: int) -> None:
    if any(map(str.strip, row[width:])):
        raise refusal(
            place,
            f"this row has more cells than the table's {counted(width, 'column')}",
            "Name every column, and put quotation marks around any cell that contains the "
            "separator.",
        )


FORMAT = Format("Spreadsheet", has_header, read)
WITHOUT_HEADER = Format("Spreadsheet", is_table, read, last_resort=True)
