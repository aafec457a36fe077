"""Writes an Excel file as a stream. Text is written as text, whatever it looks like.

The usual libraries give out nothing before the last row, which a browser or proxy may not wait for.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, count
from typing import NamedTuple
from xml.sax.saxutils import escape

from tuning.collection.rows import Row
from tuning.collection.zipping import Member, zipped

# Excel's limits. It counts a cell's length in UTF-16.
MOST_ROWS = 1_048_576
LONGEST_CELL = 32_767
CUT = " … [Excel takes no more in a cell. The CSV file has the whole of it.]"
# A plain zip file holds up to 2 GB of each sheet.
LARGEST_SHEET = 1_500_000_000

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FONT = '<sz val="11"/><name val="Calibri"/>'
_PLAIN, _BOLD = "", ' s="1"'
_STYLES = (
    f'<styleSheet {_MAIN}><fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)
# What XML cannot hold is written as _xHHHH_, and so is the start of what only looks like that.
_CODED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4})")


class Table(NamedTuple):
    name: str
    header: Sequence[str]
    rows: Iterator[Row]
    wide_column: int


def pieces(*tables: Table) -> Iterator[bytes]:
    return zipped(_members(tables))


def _members(tables: Iterable[Table]) -> Iterator[Member]:
    """A table goes on in a new sheet when one is full, so the list of sheets comes last."""
    names: list[str] = []
    for table in tables:
        rows = table.rows
        for part in count(1):
            names.append(table.name if part == 1 else f"{table.name} {part}")
            yield f"xl/worksheets/sheet{len(names)}.xml", _sheet(table, rows)
            if (following := next(table.rows, None)) is None:
                break
            rows = chain([following], table.rows)
    for name, content in _other_parts(names).items():
        yield name, [(_XML + content).encode()]


def _sheet(table: Table, rows: Iterator[Row]) -> Iterator[bytes]:
    widths = "".join(
        f'<col min="{at + 1}" max="{at + 1}" width="{60 if at == table.wide_column else 22}" '
        'customWidth="1"/>'
        for at in range(len(table.header))
    )
    yield f"{_XML}<worksheet {_MAIN}>{_FROZEN_HEADER}<cols>{widths}</cols><sheetData>".encode()
    yield _row(1, table.header, _BOLD)
    size = 0
    for number, row in zip(range(2, MOST_ROWS + 1), rows, strict=False):
        yield (written := _row(number, row, _PLAIN))
        if (size := size + len(written)) > LARGEST_SHEET:
            break
    yield b"</sheetData></worksheet>"


def _row(number: int, row: Row, style: str) -> bytes:
    cells = [
        f'<c r="{_letters(at)}{number}"{style} t="inlineStr">{_text(cell)}</c>'
        if isinstance(cell, str)
        else f'<c r="{_letters(at)}{number}"><v>{cell}</v></c>'
        for at, cell in enumerate(row)
        if cell is not None and cell != ""
    ]
    return f'<row r="{number}">{"".join(cells)}</row>'.encode()


@cache
def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


# A text is repeated in the rows of all its annotations.
@lru_cache(maxsize=16)
def _text(cell: str) -> str:
    coded = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", _fitted(cell))
    return f'<is><t xml:space="preserve">{escape(coded)}</t></is>'


def _fitted(cell: str) -> str:
    if len(cell) * 2 <= LONGEST_CELL or len(units := cell.encode("utf-16-le")) <= LONGEST_CELL * 2:
        return cell
    return units[: (LONGEST_CELL - len(CUT)) * 2].decode("utf-16-le", "ignore") + CUT


def _other_parts(names: Sequence[str]) -> dict[str, str]:
    parts = [("worksheet", f"worksheets/sheet{at}.xml") for at in range(1, len(names) + 1)]
    parts.append(("styles", "styles.xml"))
    sheets = "".join(
        f'<sheet name="{name}" sheetId="{at}" r:id="rId{at}"/>' for at, name in enumerate(names, 1)
    )
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{_MEDIA_TYPE}.{kind}+xml"/>'
        for kind, path in [("sheet.main", "workbook.xml"), *parts]
    )
    return {
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/styles.xml": _STYLES,
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "_rels/.rels": _relationships([("officeDocument", "xl/workbook.xml")]),
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
    }


def _relationships(parts: Iterable[tuple[str, str]]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{at}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for at, (kind, path) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'
