"""IITB: one XML file with every person's labels, and a folder of texts."""

from collections import defaultdict
from collections.abc import Iterator

from annotators.core.english import counted
from annotators.knowledge.entities import NIL
from tuning.gold.batch import Batch, Entry, Format, whole_number
from tuning.gold.document import Document, Label
from tuning.gold.files import File
from tuning.gold.formats.xml_records import xml_records
from tuning.gold.names import from_title

# For each span, what each person linked it to, and where the file says so.
Opinions = dict[tuple[int, int], list[tuple[str, str]]]


def read(file: File, batch: Batch) -> Iterator[Entry]:
    batch.omits_empty_answers = True
    texts: dict[str, Opinions] = defaultdict(lambda: defaultdict(list))
    for place, fields in xml_records(file, "annotation"):
        start, length = (whole_number(fields.get(key, ""), place) for key in ("offset", "length"))
        entity = from_title(fields.get("wikiname", ""), batch.language) or NIL
        texts[fields.get("docname", "")][start, start + length].append((entity, place))
    repeated = 0
    for name, opinions in texts.items():
        labels: list[Label] = []
        places = []
        for span, given in sorted(opinions.items()):
            head = len(labels)
            repeated += len(given) > 1
            for entity, place in sorted(given, key=lambda opinion: opinion[0] == NIL):
                labels.append(
                    Label(*span, entity=entity, parent=head if head < len(labels) else None)
                )
                places.append(place)
        document = Document(batch.text_for(file, name), tuple(labels), name.removesuffix(".txt"))
        yield Entry(f"{file.name}, text {name}", document, places)
    if repeated:
        batch.note(
            file.name,
            f"{counted(repeated, 'span was', 'spans were')} labelled more than once. Each counts "
            "once, and any of the entities given for it is right.",
        )


def recognises(file: File) -> bool:
    return file.head.startswith("<") and "<docname>" in file.head.lower()


FORMAT = Format("IITB XML", recognises, read)
