"""The rows of a large xlsx file, one at a time. The usual reader holds a whole sheet in memory."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from functools import cached_property
from posixpath import join, normpath
from weakref import WeakKeyDictionary
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml import ElementTree

from annotators.core.spool import spooled
from tuning.gold import limits
from tuning.gold.files import File
from tuning.gold.formats import hyperlinks, workbook
from tuning.gold.formats.workbook import Row

LARGE = 2 * limits.MB
# The number formats that Excel knows by a number alone, as far as they show a date or time.
_KNOWN_FORMATS = dict.fromkeys(map(str, (*range(14, 23), 45, 47)), "d") | {"46": "[h]"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|;.*')
_CODED = re.compile(r"_x([0-9A-Fa-f]{4})_")
# Several passes over a file share its strings.
_STRINGS: WeakKeyDictionary[File, Sequence[str]] = WeakKeyDictionary()


def takes(file: File) -> bool:
    with workbook.opening(file):
        return (
            file.workbook and file.size > LARGE and "xl/workbook.xml" in hyperlinks.parts_of(file)
        )


def sheets(file: File) -> Iterator[tuple[str, str, Iterator[Row]]]:
    """As `workbook_sheets` gives them, but without the addresses behind cells."""
    with workbook.opening(file):
        book = _Book(file)
    for name, part in book.sheets.items():
        title = f"{file.name}, sheet {name}" if len(book.sheets) > 1 else file.name
        yield name, title, book.rows(part, title)


class _Book:
    def __init__(self, file: File) -> None:
        self._file, self._archive = file, ZipFile(file.open())
        relations = ElementTree.fromstring(self._archive.read("xl/_rels/workbook.xml.rels"))
        paths = {one.get("Id"): normpath(join("/xl", one.get("Target")))[1:] for one in relations}
        self._parts = {
            one.get("Type").rpartition("/")[2]: paths[one.get("Id")] for one in relations
        }
        root = ElementTree.fromstring(self._archive.read("xl/workbook.xml"))
        self.sheets = {
            sheet.get("name"): paths[key]
            for sheet in root.iterfind(".//{*}sheet")
            for attribute, key in sheet.items()
            if attribute.endswith("}id")
        }
        from_1904 = any(one.get("date1904") in ("1", "true") for one in root)
        self._day_zero = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        if file not in _STRINGS:
            _STRINGS[file] = spooled(map(_text, self._each(self._parts.get("sharedStrings"), "si")))
        self._strings = _STRINGS[file]

    def rows(self, part: str, title: str) -> Iterator[Row]:
        with workbook.opening(self._file):
            width, number = workbook.checked_width(self._file, self._archive.open(part)), 0
            for row in self._each(part, "row"):
                number = int(row.get("r", number + 1))
                cells: list[str] = []
                for cell in row:
                    letters = cell.get("r", "").rstrip("0123456789")[:3]
                    cells += [""] * (hyperlinks.column_number(letters.encode()) - 1 - len(cells))
                    cells.append(self._shown(cell))
                while len(cells) > width and not cells[-1]:
                    cells.pop()
                if any(map(str.strip, cells)):
                    yield f"{title}, row {number}", cells + [""] * (width - len(cells))

    def _each(self, part: str | None, name: str) -> Iterator[Element]:
        """Each element of this name, which is dropped when the next one is asked for."""
        if part is None:
            return
        parents = []
        for event, element in ElementTree.iterparse(self._archive.open(part), ("start", "end")):
            if event == "start":
                parents.append(element)
            elif parents.pop().tag.rpartition("}")[2] == name:
                yield element
                parents[-1].remove(element)

    def _shown(self, cell: Element) -> str:
        kind, inside = cell.get("t", "n"), {one.tag.rpartition("}")[2]: one for one in cell}
        if "is" in inside:
            return _text(inside["is"])
        value = inside["v"].text if "v" in inside else None
        if not value or kind == "e":
            return ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return str(value != "0")
        if kind != "n":
            return value
        return self._number(float(value), self._formats.get(cell.get("s", "0"), ""))

    def _number(self, number: float, form: str) -> str:
        if not re.search("[dmyhs]", form) or not 0 <= number < 2_900_000:
            return workbook.as_text(number)
        passed = timedelta(milliseconds=round(number * 86_400_000))
        moment = self._day_zero + passed
        if "[" in form:
            return str(passed)
        if number < 1:
            return str(moment.time())
        return str(moment.date() if moment.time() == time() else moment)

    @cached_property
    def _formats(self) -> dict[str, str]:
        """For each style, its number format without the characters that are only shown."""
        if "styles" not in self._parts:
            return {}
        root = ElementTree.fromstring(self._archive.read(self._parts["styles"]))
        codes = _KNOWN_FORMATS | {
            one.get("numFmtId"): _LITERAL.sub("", one.get("formatCode", "").lower())
            for one in root.iterfind("{*}numFmts/{*}numFmt")
        }
        styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
        return {str(at): codes.get(style.get("numFmtId"), "") for at, style in styles}


def _text(string: Element) -> str:
    """Its plain or formatted runs, without the hints on pronunciation."""
    runs = (run for run in string if not run.tag.endswith("rPh"))
    text = "".join(t.text or "" for run in runs for t in run.iter() if t.tag.endswith("}t"))
    decoded = _CODED.sub(lambda found: chr(int(found[1], 16)), text)
    # A rare character may be coded as two halves.
    return (
        text
        if decoded == text
        else decoded.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )
