"""One token per line, with any columns: CoNLL, AIDA, ZELDA, HIPE and the exports of tools."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tuning.gold.batch import Batch, Entry, Format
from tuning.gold.files import File
from tuning.gold.formats.records import is_json
from tuning.gold.formats.tags import is_tag
from tuning.gold.formats.token_columns import NUMBER, cell, is_header, tag_columns
from tuning.gold.formats.token_layout import Layout, lay_out
from tuning.gold.formats.tokens import Token, labelled_text, not_a_tag
from tuning.gold.language import named_language

# The columns are worked out from so many lines.
SAMPLE = 100_000
_START = "-DOCSTART-"
# Means that tabs or spaces separate the columns, and not a CSV separator.
_SPACE = " "
_SETTING = re.compile(r"#+ *(?:\w+:)?([\w. -]+?) = ?(.*)")


def read(file: File, batch: Batch) -> Iterator[Entry]:
    separator = _separator(file) or _SPACE
    lines = ((place, line, _cells(line, separator)) for place, line in file.lines())
    top = list(islice(lines, SAMPLE))
    header, rows = _table((line, cells) for _, line, cells in top)
    layout = lay_out(rows, header, file.name, batch)
    texts = _Texts(layout, _marks_documents([line for _, line, _ in top]), batch)
    # AIDA gives no tag to a token outside its labels. Other files do.
    dense = sum(len(row) > 1 for row in rows) * 10 > len(rows) * 9
    numbered = layout.token > 0 and _has_word_ranges(rows)
    widths = set(map(len, rows))
    for place, line, cells in chain(top, lines):
        if not cells:
            yield from texts.end_sentence()
        elif line.startswith(_START):
            named = re.search(r"\((.+)\)", line[:300])
            yield from texts.end_text(named[1] if named else None)
        elif line.startswith("#") and not _is_token(line, cells, layout, dense, widths):
            yield from texts.comment(line)
        elif cells != header and not (numbered and not cells[0].isdecimal()):
            if line.startswith(" ") and len(cells) + 1 == max(widths, default=0):
                # The token is a space.
                cells.insert(0, "")
            if len(cells) > 1 and not layout.layers:
                raise not_a_tag(place, cells[-1])
            if len(cells) == 1 and dense:
                batch.note(place, "This token has no tag, and was read as outside all labels.")
            if layout.sentence is not None and texts.begins_sentence(cells):
                yield from texts.end_sentence()
            texts.sentences[-1].append((place, cells))
    yield from texts.end_text()


class _Texts:
    """Gathers tokens into texts. Without marks for documents, each sentence is a text."""

    def __init__(self, layout: Layout, marked: bool, batch: Batch) -> None:
        self.layout, self.marked, self.batch = layout, marked, batch
        self.name: str | None = None
        self.sentences: list[list[Token]] = [[]]

    def begins_sentence(self, cells: list[str]) -> bool:
        column, above = self.layout.sentence, self.sentences[-1]
        return bool(above) and cell(cells, column) not in ("", cell(above[0][1], column))

    def comment(self, line: str) -> Iterator[Entry]:
        setting = _SETTING.match(line)
        key, value = (setting[1], setting[2].strip()) if setting else ("", "")
        if key == "document_id":
            yield from self.end_text(value)
        elif key == "language":
            self.batch.language = self.batch.language or named_language(value)
        elif not setting and self.marked and not any(self.sentences):
            # ZELDA names a document below its mark.
            self.name = self.name or line[1:].partition("\t")[0].strip()

    def end_sentence(self) -> Iterator[Entry]:
        if self.marked:
            self.sentences.append([])
        elif any(self.sentences):
            yield from self.end_text()

    def end_text(self, next_name: str | None = None) -> Iterator[Entry]:
        if sentences := [sentence for sentence in self.sentences if sentence]:
            yield labelled_text(sentences, self.name, self.layout, self.batch)
        self.name, self.sentences = next_name, [[]]


def _cells(line: str, separator: str) -> list[str]:
    if separator != _SPACE or ('"\t"' in line and line.startswith('"') and line.endswith('"')):
        delimiter = "\t" if separator == _SPACE else separator
        cells = [one.strip() for one in next(csv.reader([line], delimiter=delimiter), [])]
        return cells if any(cells) else []
    cells = list(map(str.strip, line.split("\t"))) if "\t" in line.strip() else line.split()
    if len(cells) == 1 and line.lstrip(" ").startswith("\t"):
        # The token is a space.
        return ["", *cells]
    return cells


def _table(lines: Iterable[tuple[str, list[str]]]) -> tuple[list[str], list[list[str]]]:
    """The header, if there is one, and the rows that are surely tokens."""
    rows = [cells for line, cells in lines if cells and not line.startswith(("#", _START))]
    header = rows[0] if rows and is_header(rows[0]) else []
    return header, [row for row in rows if row != header]


def _is_token(line: str, cells: list[str], layout: Layout, dense: bool, widths: set[int]) -> bool:
    """Whether a line that begins with # is a hashtag or the like, and no comment."""
    if len(cells) == 1:
        return not dense
    tagged = all(is_tag(cell(cells, one.tags)) or one.plain for one in layout.layers)
    fits = len(cells) in widths or "\t" in line or cells[0] != "#"
    return tagged and fits and " " not in cells[0] and not _SETTING.match(line)


def _marks_documents(lines: list[str]) -> bool:
    """Label Studio and others write one -DOCSTART- above all their texts, and name none."""
    marks = [number for number, line in enumerate(lines) if line.startswith(_START)]
    if len(marks) == 1:
        following = next(filter(str.strip, lines[marks[0] + 1 :]), "")
        return "(" in lines[marks[0]] or following.startswith("# ")
    return bool(marks) or any(one[:1] == "#" and "document_id =" in one for one in lines)


def _has_word_ranges(rows: list[list[str]]) -> bool:
    """CoNLL-U has a line such as "3-4 zum" above those of the words that it stands for."""
    numbers = [row[0] for row in rows]
    whole = sum(map(str.isdecimal, numbers))
    return whole * 2 > len(numbers) and all(map(NUMBER.fullmatch, numbers))


def _separator(file: File) -> str | None:
    """The one by which the first lines are tokens with tags, if any."""
    lines = [] if is_json(file) else file.head.split("\n")[:500]
    for separator in (",", ";", _SPACE):
        if separator not in file.head + _SPACE:
            continue
        _, rows = _table((line, _cells(line, separator)) for line in lines)
        # A spreadsheet of labels may have tags too, but no row for the words between them.
        if _are_tagged(rows) and (separator == _SPACE or any("O" in row for row in rows)):
            return separator
    return None


def _are_tagged(rows: list[list[str]]) -> bool:
    words = [row for row in rows if 1 < len(row) < 30 and all(one.count(" ") < 4 for one in row)]
    for layer in tag_columns(words):
        tags = [cell(row, layer.tags) for row in words]
        tagged = sum(is_tag(tag) or (layer.plain and bool(tag)) for tag in tags)
        if tagged > 1 and tagged * 3 > len(rows) * 2:
            return True
    return False


def recognises(file: File) -> bool:
    return file.head.startswith(_START) or bool(_separator(file))


FORMAT = Format("AIDA or CoNLL TSV", recognises, read)
HIPE = Format("HIPE TSV", lambda file: bool(re.match(r"TOKEN\s+NE-", file.head)), read)
