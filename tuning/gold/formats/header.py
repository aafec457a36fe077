"""Finds a spreadsheet's header, and settles what each column holds."""

from statistics import median_high
from typing import NamedTuple

from annotators.core.english import counted
from annotators.knowledge.entities import entity_key
from tuning.gold.batch import quoted
from tuning.gold.columns import LABELLING, LISTS, Columns, Table, fault, guess_roles
from tuning.gold.formats.cells import NOTHING, VERDICTS, verdict_word
from tuning.gold.formats.sheets import filled, is_header, known_columns, row_number
from tuning.gold.formats.workbook import Row
from tuning.gold.names import identifiers_in

SHOWN_ROWS, SHOWN_CHARACTERS = 6, 200


class Layout(NamedTuple):
    name: str
    table: Table
    header: list[str] | None
    # Where the table starts, among the top rows.
    start: int
    # The user said what the columns hold.
    chosen: bool
    # Why the sheet cannot be read like this.
    doubt: str | None
    notes: list[str]

    @property
    def first_row(self) -> int:
        return self.start + self.table.columns.header

    @property
    def header_may_be_a_title(self) -> bool:
        """Whether the next row has a few words where all later ones have a text."""
        roles, (first, *rows) = self.table.columns.roles, self.table.rows
        if not self.header or is_header(first) or "text" not in roles or len(rows) < 2:
            return False
        name, *texts = (row[roles.index("text")].strip() for row in rows)
        short = 0 < len(name.split()) < 4 and name[-1].isalnum() and not has_prose([name])
        return short and filled(rows[0]) >= filled(first) and all(has_prose([t]) for t in texts)

    @property
    def id_may_number_rows(self) -> bool:
        """Unless the column's name says what it is the id of, as "text id" does."""
        pairs = zip(self.table.columns.roles, self.header or (), strict=False)
        names = [name.strip().lower() for role, name in pairs if role == "id"]
        return names == ["id"] or guess_roles(names) != ("id",)


def lay_out(name: str, top: list[Row], chosen: Columns | None, first: str | None) -> Layout:
    """`first` is the number of the row where the user says that the table starts."""
    numbers = list(map(row_number, top))
    if first in numbers:
        start = numbers.index(first)
    else:
        start = _table_start(top, headed=not chosen or chosen.header)
    rows = [row for _, row in top[start:]]
    columns = chosen or _guess(rows)
    width = max(len(rows[0]), len(columns.roles)) if columns.header else max(map(len, rows))
    columns = Columns((*columns.roles, *[""] * (width - len(columns.roles))), columns.header)
    shown = [
        [cell[:SHOWN_CHARACTERS].replace("\0", " ") for cell in (row + [""] * width)[:width]]
        for row in rows[:SHOWN_ROWS]
    ]
    cause = fault(columns.roles)
    if any(columns.roles[max(map(len, rows)) :]):
        cause = "there are fewer columns than were named"
    if not chosen:
        unused = [
            column_name(rows[0] if columns.header else None, i)
            for i, role in enumerate(columns.roles)
            if not role and any(cell.strip() for row in rows[1:] for cell in row[i : i + 1])
        ]
        cause = cause or _doubt(columns.roles, rows, unused)
    notes = []
    if "cost" in columns.roles:
        notes.append("PTA assumed that lower scores are better.")
    if start and not (first or columns.header):
        notes.append(f"PTA skipped {counted(start, 'row')} above the table.")
    if chosen and columns.header and not first and has_prose(rows[0]) and not is_header(rows[0]):
        notes.append(
            f"Row {numbers[start]} was read as the column names, but it seems to contain a text."
        )
    header = rows[0] if columns.header else None
    doubt = cause and f"{top[start][0]}: {cause}."
    return Layout(name, Table(shown, columns), header, start, bool(chosen), doubt, notes)


def column_name(header: list[str] | None, index: int) -> str:
    name = "".join((header or [])[index : index + 1]).strip()
    return quoted(name) if name else f"number {index + 1}"


def _table_start(top: list[Row], headed: bool) -> int:
    """A header in known words, or else the fullest row above the first text."""
    rows = [row for _, row in top]
    for index, row in enumerate(rows):
        if is_header(row):
            return index
    usual = median_high(map(filled, rows))
    # A title has one cell, or is a caption and its value.
    titles = [filled(row) < min(usual, 2) or _is_caption(row) for row in rows]
    inside = [index for index, title in enumerate(titles) if not title] or [0]
    texts = [index for index in inside if has_prose(rows[index]) and filled(rows[index]) >= usual]
    above = [index for index in inside if not texts or index < texts[0]]
    if not (headed and above):
        return inside[0]

    def merit(index: int) -> tuple[int, bool]:
        # pandas leaves the name of its first column empty.
        width = filled(rows[index]) + (not rows[index][0].strip())
        gap = index > 0 and int(row_number(top[index])) > int(row_number(top[index - 1])) + 1
        return (width, gap and index == above[-1]) if texts else (min(width, usual), False)

    return max(above, key=merit)


def _is_caption(row: list[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    return cells[0].endswith(":") and len(cells[0]) < 30 and not cells[-1].endswith(":")


def has_prose(row: list[str]) -> bool:
    return any(len(cell) > 60 or len(cell.split()) > 5 for cell in row)


def _guess(rows: list[list[str]]) -> Columns:
    roles = _by_addresses(guess_roles(rows[0]), rows)
    # "Entity 1" and "Entity 2" are a list; a title beside a Wikidata id is the same entity twice.
    named = [cell.strip() for cell, role in zip(rows[0], roles, strict=True) if role == "entity"]
    listed = len(named) == 1 or all(name[-1].isdigit() for name in named)
    if listed and not {"mention", "start"} & set(roles):
        roles = tuple("entities" if role == "entity" else role for role in roles)
    if "mention" in roles and not {"entity", "page_id"} & set(roles):
        # Beside a mention, these are not the text's own title or address.
        names = [cell.strip().lower() for cell in rows[0]]
        roles = tuple(
            "entity" if name in ("title", "url") else role
            for name, role in zip(names, roles, strict=True)
        )
    if any(roles):
        return Columns(roles)
    # Only a suggestion for the user: the longest cells are likely to be the texts.
    sizes = [sum(len(row[i]) for row in rows if i < len(row)) for i in range(len(roles))]
    longest = sizes.index(max(sizes))
    headed = len(rows[0][longest]) * len(rows) * 3 < sizes[longest]
    return Columns(tuple("text" if i == longest else "" for i in range(len(roles))), headed)


def _by_addresses(roles: tuple[str, ...], rows: list[list[str]]) -> tuple[str, ...]:
    """Addresses under "Subjects" are entities. A "Link" beside keywords may be the record's own."""

    def corrected(at: int, role: str) -> str:
        name, *cells = ("".join(row[at : at + 1]).strip() for row in rows)
        cells = [cell for cell in cells if cell not in NOTHING and cell]
        if not cells or not all("://" in cell and identifiers_in(cell) for cell in cells):
            return role
        if role == "keywords":
            return "entities"
        of_record = name.lower() == "link" and "keywords" in roles and "mention" not in roles
        return "" if of_record and all("://" in entity_key(cell) for cell in cells) else role

    return tuple(corrected(at, role) if role else "" for at, role in enumerate(roles))


def _doubt(roles: tuple[str, ...], rows: list[list[str]], unused: list[str]) -> str | None:
    """Why a guess that could be read should not be trusted."""
    if not known_columns(rows[0]):
        return "PTA did not recognise any row as the column names"
    if unused and not ({"entity", "page_id"} | LISTS) & set(roles):
        what = "entities" if LABELLING & set(roles) else "labels"
        return f"the column {unused[0]} may contain the {what}"
    for at, role in enumerate(roles):
        if not role and (doubt := _doubt_unused(roles, at, rows)):
            return doubt
    if "label" in roles:
        at = roles.index("label")
        words = {verdict_word(cell) for row in rows[1:] for cell in row[at : at + 1]} - {""}
        if words and not words & VERDICTS.keys():
            return f"the label {quoted(min(words))} is neither correct nor incorrect"
    return None


def _doubt_unused(roles: tuple[str, ...], at: int, rows: list[list[str]]) -> str | None:
    """Why leaving a column out would change the labels."""
    words = {verdict_word(cell) for row in rows[1:] for cell in row[at : at + 1]} - {""}
    name = rows[0][at].strip()
    if words and not name and at and roles[at - 1] in LISTS:
        return f"column {at + 1} has no name, and may contain more {roles[at - 1]}"
    # Words that all mean "correct" change nothing, and 0 and 1 may be anything.
    against = {word for word in words if VERDICTS.get(word, True)} - {"0", "-1"}
    if against and words <= {*VERDICTS, "x"} and not {"label", "wrong"} & set(roles):
        return f"the column {quoted(name or at + 1)} may say which labels are correct"
    return None
