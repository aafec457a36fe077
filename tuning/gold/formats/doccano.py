"""doccano's JSON Lines, from a project of sequence labelling, with or without relations."""

from collections.abc import Iterator

from msgspec import Struct

from tuning.gold.batch import Batch, Entry, Format, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File
from tuning.gold.formats.records import Id, records, sample, text_id
from tuning.gold.names import entity_or_type

Triple = tuple[int, int, str]


class Span(Struct, gc=False):
    start_offset: int
    end_offset: int
    label: str | int = ""


class Line(Struct, gc=False):
    """Versions differ in the names of both the text and the labels."""

    id: Id = None
    text: str | None = None
    data: str | None = None
    label: list[Triple] = []
    labels: list[Triple] = []
    entities: list[Span] = []


def read(file: File, batch: Batch) -> Iterator[Entry]:
    for place, line in records(file, Line):
        if (text := line.data if line.text is None else line.text) is None:
            raise refusal(place, 'the field "text" is missing')
        spans = [(span.start_offset, span.end_offset, str(span.label)) for span in line.entities]
        labels = []
        for start, end, tag in [*line.label, *line.labels, *spans]:
            entity, kind = entity_or_type(tag)
            labels.append(Label(start, end, entity=entity, type=kind))
        yield Entry(place, Document(text, tuple(labels), text_id(line.id)))


def recognises(file: File) -> bool:
    lists = [line.get(key) for line in sample(file) for key in ("label", "labels", "entities")]
    lists = [some for some in lists if isinstance(some, list)]
    return bool(lists) and all(
        isinstance(one, list) or (isinstance(one, dict) and "start_offset" in one)
        for some in lists
        for one in some or ()
    )


FORMAT = Format("doccano JSON Lines", recognises, read, exact_text=True, dragged=True)
