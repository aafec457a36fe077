"""A gold standard with types of its own, and a tagger that has other names for them."""

import re
from zlib import crc32

from msgspec import json

import pta
from tuning.gold.document import Document, Label, Reading

# Each name's label, and the tagger's type for it.
NAMES = {
    "Ada": ("person", "PER"),
    "Oslo": ("town", "GPE"),
    "Acme": ("company", "ORG"),
    "Abba": ("band", "ORG"),
    "Monday": (None, "DATE"),
}
MAPPING = {"PER": "person", "GPE": "town", "ORG": "company", "DATE": None}


def text(number):
    return f"Ada of {'Acme' if number % 4 else 'Abba'} sent letter {number} to Oslo on Monday."


def spans(text):
    return [(*found.span(), *NAMES[found[0]]) for found in re.finditer("|".join(NAMES), text)]


def tag(text):
    return [
        pta.Annotation(start, end, text[start:end], None, {"score": _score(text, start)}, given)
        for start, end, _, given in spans(text)
    ]


def _score(text, start):
    return 0.5 + crc32(f"{text}{start}".encode()) % 50 / 100


def tagger(**options):
    return pta.Function(tag, [pta.threshold()], offsets=True, types=list(MAPPING), **options)


def gold(count=160, relabel=lambda number, label, given: label):
    """`relabel` may give a name another label, or none."""

    def labels(number):
        own = ((s, e, relabel(number, label, given)) for s, e, label, given in spans(text(number)))
        return tuple(Label(start, end, type=label) for start, end, label in own if label)

    return Reading(
        "PTA JSON Lines", [Document(text(n), labels(n), id=str(n)) for n in range(count)]
    )


def output(count=160):
    def labels(number):
        found = tag(text(number))
        return tuple(Label(a.start, a.end, a.mention, None, a.scores, a.type) for a in found)

    return Reading(
        "PTA JSON Lines", [Document(text(n), labels(n), id=str(n)) for n in range(count)]
    )


def written(path, reading):
    rows = [
        {"id": d.id, "text": d.text, "annotations": list(map(_row, d.labels))}
        for d in reading.documents
    ]
    path.write_bytes(b"\n".join(map(json.encode, rows)))
    return str(path)


def _row(label):
    return {"start": label.start, "end": label.end, "type": label.type} | label.scores
