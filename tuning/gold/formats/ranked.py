"""A line for each text: its id, a tab, and keywords between semicolons, best first."""

import re
from collections.abc import Iterator

from tuning.gold.batch import Batch, Entry, Format, refusal
from tuning.gold.document import Document, Label, missing_text
from tuning.gold.files import File

_LINE = re.compile(r"(\S+)(?:\t([^\t]*))?\s*")


def read(file: File, batch: Batch) -> Iterator[Entry]:
    for place, line in file.lines():
        if not line.strip():
            continue
        if not (found := _LINE.fullmatch(line)):
            raise refusal(place, "this is not an id, a tab and keywords between semicolons")
        name = re.sub(r"\.(abstr|txt)$", "", found[1])
        phrases = filter(str.strip, (found[2] or "").split(";"))
        labels = tuple(Label(mention=phrase) for phrase in phrases)
        source = batch.companion(file, found[1], f"{name}.txt")
        yield Entry(place, Document(source.text() if source else missing_text(name), labels, name))


def recognises(file: File) -> bool:
    lines = [line for line in file.head.split("\n")[:20] if line.strip()]
    listed = sum("\t" in line and ";" in line for line in lines)
    return listed * 2 > len(lines) and all(map(_LINE.fullmatch, lines[:-1] or lines))


FORMAT = Format("Ranked keywords", recognises, read, last_resort=True)
