"""A token a line: AIDA's columns, ZELDA's, or plain B- and I- tags. Tokens are joined by spaces."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File
from tuning.gold.names import from_title

_START = "-DOCSTART-"
_TAG = re.compile(r"([BIESLU])-(.+)")
_TAGGED_LINE = re.compile(r"\S+(?:[\t ]\S+)*[\t ](O|[BIESLU]-.+)\s*")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


class _Text:
    def __init__(self, place: str, name: str | None = None) -> None:
        self.place, self.name = place, name
        self.tokens: list[str] = []
        self.labels: list[Label] = []
        self.places: list[str] = []
        self.end = -1
        self.open: Label | None = None

    def add(self, place: str, token: str, begins: bool, label: Label | None) -> None:
        start, self.end = self.end + 1, self.end + 1 + len(token)
        self.tokens.append(token)
        if label and (begins or label != self.open):
            self.labels.append(replace(label, start=start, end=self.end))
            self.places.append(place)
        elif label:
            self.labels[-1] = replace(self.labels[-1], end=self.end)
        self.open = label

    def entries(self) -> Iterator[Entry]:
        if self.tokens:
            document = Document(" ".join(self.tokens), tuple(self.labels), self.name)
            yield Entry(self.place, document, self.places)


def read(file: File, batch: Batch) -> Iterator[Entry]:
    # Without document marks, each sentence is a text.
    marked = _START in file.head
    typed = _tags_are_types(file)
    text = _Text(file.line(1))
    for place, line in file.lines():
        if line.startswith(_START) or not (marked or line.strip()):
            yield from text.entries()
            named = re.search(r"\((.+)\)", line[:300])
            text = _Text(place, named[1] if named else None)
        elif not line.strip():
            text.open = None
        elif line.startswith("# ") and not text.tokens and not _TAGGED_LINE.fullmatch(line):
            text.name = text.name or (line[2:].partition("\t")[0].strip() if marked else None)
        else:
            cells = [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)]
            text.add(place, cells[0], *_tag(cells, place, typed, batch.language))
    yield from text.entries()


def _tag(
    cells: list[str], place: str, typed: bool, language: str | None
) -> tuple[bool, Label | None]:
    """Whether a token begins a label, and that label without its offsets."""
    if len(cells) == 1 or (cells[-1] == "O" and cells[1] not in ("B", "I")):
        return False, None
    if cells[1] in ("B", "I") and len(cells) > 2:
        title = _unescaped(cells[3]) if len(cells) > 3 else ""
        return cells[1] == "B", Label(entity=from_title(title, language))
    if not (found := _TAG.fullmatch(cells[-1])):
        raise refusal(place, f"{quoted(cells[-1])} is not a tag such as O, B-Berlin or I-Berlin")
    name = found[2]
    # ZELDA's second column is a page id, so its third is a title whatever that looks like.
    titled = len(cells) == 3 and cells[1][2:].isdecimal()
    if typed and not titled:
        return found[1] in "BSU", Label(type=name)
    return found[1] in "BSU", Label(entity=from_title(name, language) if titled else name)


def _tags_are_types(file: File) -> bool:
    """PER and LOC are types; Berlin and Q64 are entities."""
    tags = re.findall(
        r"[\t ][BIESLU]-(\S+)[\t ]*$", file.head.rpartition("\n")[0] or file.head, re.M
    )
    return all(re.fullmatch(r"[A-Z_-]+|[a-z_-]+", tag) for tag in tags)


def _unescaped(title: str) -> str:
    """YAGO writes UTF-16 units as \\uXXXX."""
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), title)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def recognises(file: File) -> bool:
    if file.head.startswith(_START):
        return True
    lines = [line for line in file.head.split("\n")[:40] if line.strip() and line[:2] != "# "]
    tagged = all(len(line) < 300 and _TAGGED_LINE.fullmatch(line) for line in lines)
    return len(lines) > 1 and tagged


FORMAT = Format("AIDA or CoNLL TSV", recognises, read)
