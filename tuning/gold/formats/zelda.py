"""ZELDA's JSON Lines, as WNED-wiki comes: parallel lists of spans, page ids and titles."""

from collections.abc import Iterator

from msgspec import Struct

from annotators.core.english import counted
from annotators.knowledge.entities import page_id_url
from tuning.gold.batch import Batch, Entry, Format, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File
from tuning.gold.formats.records import Id, has, records, text_id
from tuning.gold.names import from_title


class Line(Struct, gc=False):
    text: str
    index: list[tuple[int, int]]
    wikipedia_titles: list[str] = []
    wikipedia_ids: list[int] = []
    id: Id = None
    # The training set's lines are sections of articles.
    page_id: Id = None


def recognises(file: File) -> bool:
    return has(file, "index", "wikipedia_titles") or has(file, "index", "wikipedia_ids")


def read(file: File, batch: Batch) -> Iterator[Entry]:
    for place, line in records(file, Line):
        # Titles first: most annotators answer in them, so they need no look-up.
        entities = [from_title(title, batch.language) for title in line.wikipedia_titles] or [
            page_id_url(number, batch.language or "en") for number in line.wikipedia_ids
        ]
        if len(entities) != len(line.index):
            raise refusal(
                place,
                f"it has {counted(len(line.index), 'span')} but "
                f"{counted(len(entities), 'entity', 'entities')}",
            )
        labels = tuple(Label(*span, entity=e) for span, e in zip(line.index, entities, strict=True))
        yield Entry(place, Document(line.text, labels, text_id(line.id), text_id(line.page_id)))


FORMAT = Format("ZELDA JSON Lines", recognises, read, exact_text=True)
