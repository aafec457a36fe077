"""One JSON object of keywords: for each id, keywords, each with its spellings or score."""

import re
from collections.abc import Iterator

from annotators.core.annotation import SCORE
from tuning.gold.batch import Batch, Entry, Format, quoted
from tuning.gold.document import Document, Label, missing_text
from tuning.gold.files import File
from tuning.gold.formats.records import records, sample

References = dict[str, list[str | list[str | float]]]


def read(file: File, batch: Batch) -> Iterator[Entry]:
    # Nothing in the file says so, and such files are all named alike.
    stemmed = "stem" in re.split(r"[\W_]", file.stem.lower().replace("stemmed", "stem"))
    if better := _preferred(file, batch):
        batch.note(file.name, f"It was left out because {better.base} labels the same texts.")
        return
    for _, references in records(file, References):
        for name, keywords in references.items():
            labels: list[Label] = []
            for keyword in keywords:
                head = len(labels)
                parts: list[str | float] = [keyword] if isinstance(keyword, str) else keyword
                numbers = [part for part in parts if not isinstance(part, str)]
                scores = {SCORE: numbers[0]} if numbers else {}
                for spelling in (part for part in parts if isinstance(part, str)):
                    parent = head if head < len(labels) else None
                    labels.append(
                        Label(mention=spelling, scores=scores, stemmed=stemmed, parent=parent)
                    )
            source = batch.companion(file, f"{name}.txt", f"{name}.abstr")
            text = source.text() if source else missing_text(name)
            yield Entry(f"{file.name}, text {quoted(name)}", Document(text, tuple(labels), name))


def _preferred(file: File, batch: Batch) -> File | None:
    """Keywords as they were written go before stemmed ones, and free before controlled."""
    name = file.base.lower()
    return batch.nearest(file, name.replace(".stem.", "."), name.replace(".contr.", ".uncontr."))


def _is_keyword(item: object) -> bool:
    match item:
        case str() | [str(), int() | float()] | [int() | float(), str()]:
            return True
    return isinstance(item, list) and all(isinstance(spelling, str) for spelling in item)


def recognises(file: File) -> bool:
    return len(found := sample(file)) == 1 and all(
        isinstance(value, list)
        and key not in ("annotations", "labels", "tokens")
        and all(map(_is_keyword, value))
        for key, value in found[0].items()
    )


FORMAT = Format("Keyword references in JSON", recognises, read, last_resort=True)
