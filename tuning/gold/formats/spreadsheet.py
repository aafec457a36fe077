"""Spreadsheets with a row per label, or a row per text with a list of entities or keywords."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.columns import UnclearColumns
from tuning.gold.document import Document, Label, missing_text
from tuning.gold.files import File
from tuning.gold.formats import cells, sheets
from tuning.gold.formats.header import Layout, lay_out
from tuning.gold.formats.lists import ListColumns
from tuning.gold.formats.records import is_json
from tuning.gold.formats.sheets import Row

SUFFIXES = (".csv", ".tsv", ".tab")


class Text(Struct, gc=False):
    place: str
    id: str | None
    text: str = ""
    bare: str = ""
    article: str | None = None
    labels: list[Label] = []
    places: list[str] = []


# By id, or by text where a row has no id.
Gathered = dict[tuple[str | None, str], Text]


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
    unclear: dict[str, UnclearColumns] = {}
    understood = False
    for name, rows in sheets.sheets(file):
        if not (top := list(islice(rows, sheets.TOP))):
            continue
        try:
            layout = lay_out(name, top, batch)
        except UnclearColumns as error:
            unclear[name] = error
            continue
        understood = True
        batch.table = batch.table or layout.table
        yield from _entries(chain(top[layout.first_row :], rows), layout, batch)
    if unclear and not understood:
        raise max(unclear.values(), key=lambda error: sum(map(len, error.table.rows)))
    for name in unclear:
        batch.note(name, "This sheet was not read: its columns are unclear.")


def _entries(rows: Iterable[Row], layout: Layout, batch: Batch) -> Iterator[Entry]:
    roles = layout.table.columns.roles
    texts: Gathered = {}
    current = None
    lists = ListColumns(layout)
    verdicts: dict[str, str] = {}
    for place, row in rows:
        if row == layout.header:
            continue
        if _is_total(row):
            batch.note(place, "This row was taken for a row of totals, and left out.")
            continue
        _check_width(place, row, len(roles))
        values = dict(zip(roles, row, strict=False))
        current = _text_of(values, place, texts, current)
        label = cells.label(values, place, batch.language or "en")
        found = list(lists.labels(label, place, row)) if lists.columns else []
        if label.start is not None or label.end is not None or label.mention or label.entity:
            found += cells.side_by_side(label, current.text)
        if found and "label" in values:
            verdicts.setdefault(values["label"], place)
        current.labels += found
        current.places += [place] * len(found)
    lists.check_commas()
    _check_ticks(verdicts)
    yield from _finished(texts, layout, batch)


def _finished(texts: Gathered, layout: Layout, batch: Batch) -> Iterator[Entry]:
    if layout.id_may_number_rows and (joined := _joined(texts)):
        batch.note(layout.name, "The column id was not used: it numbers rows, not texts.")
        texts = joined
    some_text = any(one.bare for one in texts.values())
    # Each text is let go as it is handed on, so that a large file is not held twice.
    for key in list(texts):
        one = texts.pop(key)
        if not one.bare and some_text and not batch.output:
            batch.note(one.place, f"No row gives the text of {quoted(one.id)}.")
        # Offsets may count the spaces before a text.
        counted = any(label.start is not None for label in one.labels)
        text = (one.text if counted else one.text.strip()) or missing_text(one.id)
        yield Entry(one.place, Document(text, tuple(one.labels), one.id, one.article), one.places)


def _joined(texts: Gathered) -> Gathered | None:
    """By text alone, if each id has one label and a text has other labels under another id."""
    if any(len(one.labels) > 1 or not one.bare for one in texts.values()):
        return None
    joined: Gathered = {}
    for one in texts.values():
        blank = replace(one, id=None, labels=[], places=[])
        first = joined.setdefault((None, one.bare), blank)
        first.labels += one.labels
        first.places += one.places
    several = any(label != one.labels[0] for one in joined.values() for label in one.labels)
    return joined if several else None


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
            f"this row has more cells than the {width} columns",
            "Name every column, and put quotation marks around any cell that holds the separator.",
        )


def _text_of(
    values: dict[str, str],
    place: str,
    texts: Gathered,
    above: Text | None,
) -> Text:
    """The text that a row belongs to. Without text and id, that is the one above it."""
    name, text = values.get("id", "").strip() or None, values.get("text", "")
    bare = above.bare if above and text == above.text else _bare(text)
    if not name and (not bare or (above and above.bare == bare)):
        if above is None:
            raise refusal(place, "this row has no text", "Fill it in and try again.")
        return above
    key = (name, "" if name else bare)
    if key not in texts:
        texts[key] = Text(place, name, article=values.get("article", "").strip() or None)
    found = texts[key]
    if bare and found.bare not in ("", bare):
        raise refusal(
            place,
            f"the id {quoted(name)} has another text at {found.place}",
            "Give each text an id of its own, or remove that column.",
        )
    if bare and not found.bare:
        found.text, found.bare = text, text if text == bare else bare
    return found


def _bare(text: str) -> str:
    """A text is the same when it was typed or pasted again with other spaces or accents."""
    return " ".join(normalize("NFC", text).split())


FORMAT = Format("Spreadsheet", has_header, read)
WITHOUT_HEADER = Format("Spreadsheet", is_table, read, last_resort=True)
