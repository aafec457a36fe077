"""brat's standoff files: spans on T lines, their entities on N lines, the text in a file beside."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from annotators.knowledge.entities import NIL, page_id_url
from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File

_SPAN = re.compile(r"(T\w+)\s+(\S+) (\d{1,15} \d{1,15}(?:;\d{1,15} \d{1,15})*)(?:\t(.*)|\s*)")
_LINK = re.compile(r"N\w+\s+\S+ (\w+) ([^\s:]+):([^\t]+)(?:\t.*)?")
# Without a knowledge base set up, people paste the link into a span's note.
_NOTED_LINK = re.compile(r"#\w*\s+AnnotatorNotes (T\w+)\s+(Q\d+|https?://\S+)\s*")
# Relations, events, attributes and other notes, none of which is a label.
_OTHER = re.compile(r"([REAM#]\w*|\*)\s.*|\s*")


def read(file: File, batch: Batch) -> Iterator[Entry]:
    labels: list[Label] = []
    places, links, noted = [], [], []
    named: dict[str, int] = {}
    for place, line in file.lines():
        if found := _SPAN.fullmatch(line):
            named[found[1]] = len(labels)
            labels.append(_span(found, place, batch))
            places.append(place)
        elif found := _LINK.fullmatch(line):
            links.append((place, found[1], _entity(found[2], found[3].strip(), batch.language)))
        elif found := _NOTED_LINK.fullmatch(line):
            noted.append((place, found[1], found[2]))
        elif not _OTHER.fullmatch(line):
            raise refusal(place, f"{quoted(line)} is not a line of a brat file")
    linked = {name for _, name, _ in links}
    for place, name, entity in links + [one for one in noted if one[1] not in linked]:
        if name not in named:
            batch.note(place, f"This link was left out: there is no span {quoted(name)}.")
        elif (label := labels[named[name]]).entity in (None, NIL):
            labels[named[name]] = replace(label, entity=entity)
        elif entity not in (label.entity, NIL):
            labels.append(replace(label, entity=entity, parent=named[name]))
            places.append(place)
    text = batch.text_for(file, f"{file.stem}.txt")
    yield Entry(file.name, Document(text, tuple(labels), file.stem), places)


def _span(found: re.Match[str], place: str, batch: Batch) -> Label:
    offsets = [int(number) for number in re.split("[ ;]", found[3])]
    if len(offsets) == 2:
        return Label(offsets[0], offsets[1], found[4], type=found[2])
    batch.note(
        place,
        f"{quoted(found[4])} has several separate parts. The label now runs from the first part "
        "to the last.",
    )
    return Label(min(offsets), max(offsets), type=found[2])


def _entity(source: str, name: str, language: str | None) -> str:
    if name.upper() in ("NULL", "NIL"):
        return NIL
    if name.startswith("//"):
        return f"{source}:{name}"
    if source.lower() == "wikipedia" and name.isdecimal():
        return page_id_url(name, language or "en")
    return (
        name if source.lower() in ("wikidata", "wikipedia", "dbpedia") else f"urn:{source}:{name}"
    )


def recognises(file: File) -> bool:
    if file.suffix == ".ann":
        return True
    return file.suffix != ".txt" and bool(_SPAN.fullmatch(file.head.partition("\n")[0]))


FORMAT = Format("brat", recognises, read, dragged=True)
