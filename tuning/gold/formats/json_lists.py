"""JSON as scripts and language models write it: a text with a list of keywords or entities."""

from collections.abc import Iterator

from msgspec import Struct

from tuning.gold.batch import Batch, Entry, Format, refusal
from tuning.gold.document import SCORE, Document, Label, missing_text
from tuning.gold.files import File
from tuning.gold.formats.records import Id, has, records, sample, text_id

# A name, or a name and its score.
Item = str | tuple[str, float]
_KEYS = ("keywords", "keyphrases", "entities")


class Line(Struct, gc=False):
    id: Id = None
    text: str | None = None
    keywords: list[Item] | None = None
    keyphrases: list[Item] | None = None
    entities: list[Item] | None = None


def read(file: File, batch: Batch) -> Iterator[Entry]:
    for place, line in records(file, Line):
        name = text_id(line.id)
        if line.text is None and not name:
            raise refusal(place, 'the field "text" is missing')
        # A failed call must not pass for an empty answer.
        if all(getattr(line, key) is None for key in _KEYS):
            raise refusal(place, 'there is no list of "keywords" or "entities"')
        keywords = _scored([*(line.keywords or ()), *(line.keyphrases or ())])
        labels = (
            *(Label(mention=one, scores=scores) for one, scores in keywords),
            *(Label(entity=one, scores=scores) for one, scores in _scored(line.entities or [])),
        )
        text = missing_text(name) if line.text is None else line.text
        yield Entry(place, Document(text, labels, name))


def _scored(items: list[Item]) -> list[tuple[str, dict[str, float]]]:
    return [(item, {}) if isinstance(item, str) else (item[0], {SCORE: item[1]}) for item in items]


def recognises(file: File) -> bool:
    # doccano keeps a text's own fields beside its labels.
    if any(has(file, key) for key in ("label", "labels", "relations")):
        return False
    lists = [line.get(key) for line in sample(file) for key in _KEYS]
    firsts = [some[0] for some in lists if some and isinstance(some, list)]
    return any(isinstance(one, str) or (isinstance(one, list) and len(one) == 2) for one in firsts)


FORMAT = Format("Lists in JSON", recognises, read, exact_text=True)
