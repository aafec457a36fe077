"""JSON as scripts and language models write it: a text with a list of keywords or entities."""

import re
from collections.abc import Iterator

from msgspec import Struct

from annotators.core.annotation import SCORE
from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import Document, Label, missing_text
from tuning.gold.files import File
from tuning.gold.formats.records import Id, has, items, lists, records, sample, text_id

# A name, or a name and its score in either order.
Item = str | tuple[str | float, str | float]
Items = list[Item] | dict[str, float] | None
_NUMBER = re.compile(r"-?\d*\.\d+(e-?\d+)?|\d")
_KEYS = ("keywords", "keyphrases", "entities")


class Line(Struct, gc=False):
    id: Id = None
    text: str | None = None
    abstract: str | None = None
    keywords: Items = None
    keyphrases: Items = None
    entities: Items = None


def read(file: File, batch: Batch) -> Iterator[Entry]:
    for place, line in records(file, Line):
        name = text_id(line.id)
        text = line.abstract if line.text is None else line.text
        if text is None and not name:
            raise refusal(place, 'the field "text" is missing')
        # A failed call must not be mistaken for an empty answer.
        if all(getattr(line, key) is None for key in _KEYS):
            raise refusal(place, 'there is no list of "keywords" or "entities"')
        keywords = [*_scored(line.keywords, place), *_scored(line.keyphrases, place)]
        labels = (
            *(Label(mention=one, scores=scores) for one, scores in keywords),
            *(Label(entity=one, scores=scores) for one, scores in _scored(line.entities, place)),
        )
        yield Entry(place, Document(missing_text(name) if text is None else text, labels, name))


def _scored(listed: Items, place: str) -> Iterator[tuple[str, dict[str, float]]]:
    for item in listed.items() if isinstance(listed, dict) else listed or ():
        match item:
            case str():
                yield item, {}
            case (str(name), float(score)) | (float(score), str(name)):
                yield name, {SCORE: score}
            case (str(name), str(written)) if _NUMBER.fullmatch(written):
                yield name, {SCORE: float(written)}
            case (str(written), str(name)) if _NUMBER.fullmatch(written):
                yield name, {SCORE: float(written)}
            case _:
                raise refusal(place, f"{quoted(list(item))} is not a name with its score")


def recognises(file: File) -> bool:
    # doccano keeps a text's own fields beside its labels.
    if has(file, "relations") or any(isinstance(i, list) for i in items(file, "label", "labels")):
        return False
    keyed = [one[key] for one in sample(file) for key in _KEYS if isinstance(one.get(key), dict)]
    if any(isinstance(score, float) for some in keyed for score in some.values()):
        return True
    if not (listed := items(file, *_KEYS)):
        return bool(lists(file, *_KEYS)) and not any(
            value and isinstance(value, list) for one in sample(file) for value in one.values()
        )
    first = listed[0]
    return isinstance(first, str) or (isinstance(first, list) and len(first) == 2)


FORMAT = Format("Lists in JSON", recognises, read, exact_text=True)
