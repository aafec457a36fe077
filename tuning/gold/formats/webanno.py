"""WebAnno TSV 3, as INCEpTION exports it: a file for each text, a token a line."""

import re
from collections.abc import Iterator
from posixpath import splitext
from typing import NamedTuple

from msgspec.structs import replace

from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File
from tuning.gold.offsets import other_units

_LINKS = ("identifier", "identity", "link", "wikidata", "wikipedia", "uri", "iri", "kbid")
_TYPES = ("value", "entity", "type", "label")
_TOKEN = re.compile(r"\d+-[\d.]+\t(\d{1,15})-(\d{1,15})\t(.*)")
# One of a cell's stacked values, and the number that ties the tokens of one label together.
_VALUE = re.compile(r"((?:\\.|[^|\[\\])+)(?:\[(\d+)\])?")
_IN_PROJECT = re.compile(r"(?:^|/)(?P<stage>annotation|curation)/(?P<text>[^/]+\.\w+)/[^/]+$")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


class Layer(NamedTuple):
    """Where a span layer's features are, among a token's cells."""

    first: int
    link: int | None
    type: int | None


def read(file: File, batch: Batch) -> Iterator[Entry]:
    name = file.stem
    if found := _IN_PROJECT.search(file.name):
        name = splitext(found["text"])[0]
        batch.companion(file, found["text"])
        if _is_superseded(file, found, batch):
            return
    layer = _layer(file, batch)
    labels: dict[object, Label] = {}
    places: dict[object, str] = {}
    sentences: list[str] = []
    base = 0
    for sentence, tokens in _sentences(file):
        # Offsets count UTF-16 units, and from the start of a text whose gaps are not given.
        move = dict(other_units(sentence)).get("UTF-16 units", int)
        for place, token in tokens:
            start, end = (base + move(int(token[i]) - int(tokens[0][1][1])) for i in (1, 2))
            for number, label in _labels(token[3].split("\t"), layer, place):
                key = number or object()
                places.setdefault(key, place)
                labels[key] = replace(labels.get(key, replace(label, start=start)), end=end)
        sentences.append(sentence)
        base += len(sentence) + 1
    if sentences:
        document = Document("\n".join(sentences), tuple(labels.values()), name)
        yield Entry(file.name, document, list(places.values()))


def _is_superseded(file: File, found: re.Match[str], batch: Batch) -> bool:
    """A project's export holds each text blank, as each person labelled it, and as curated."""
    if file.stem == "INITIAL_CAS":
        return True
    curated = f"{file.name[: found.start('stage')]}curation/{found['text']}/CURATION_USER.tsv"
    if found["stage"] == "annotation" and batch.holds(curated):
        batch.note_once("all files", "Where a text was curated, only the curated labels were read.")
        return True
    return False


def _layer(file: File, batch: Batch) -> Layer | None:
    layers: dict[str, Layer] = {}
    first = 1
    for declaration in re.findall(r"^#T_SP=(.*)", file.head, re.M):
        name, *features = declaration.strip().split("|")
        at = {feature.lower(): first + i for i, feature in enumerate(features)}
        link, kind = (next((at[n] for n in names if n in at), None) for names in (_LINKS, _TYPES))
        layers[name.rpartition(".")[2]] = Layer(first, link, kind)
        first += max(len(features), 1)
    if not layers:
        # A layer is declared only in the files that use it.
        batch.note(file.name, "It has no layer of spans, and was read as a text without labels.")
        return None
    chosen = max(layers, key=lambda name: (layers[name].link is not None, "Entity" in name))
    if others := ", ".join(quoted(name) for name in layers if name != chosen):
        batch.note_once("all files", f"The layer {quoted(chosen)} was read, but not {others}.")
    return layers[chosen]


def _sentences(file: File) -> Iterator[tuple[str, list[tuple[str, re.Match[str]]]]]:
    parts: list[str] = []
    tokens: list[tuple[str, re.Match[str]]] = []
    for place, line in file.lines():
        if line.startswith("#Text="):
            if tokens:
                yield "\n".join(parts), tokens
                parts, tokens = [], []
            parts.append(_unescaped(line.removeprefix("#Text=")))
        elif parts and (token := _TOKEN.fullmatch(line)):
            tokens.append((place, token))
        elif line.strip() and not line.startswith("#"):
            raise refusal(place, f"{quoted(line)} is not a token of a sentence")
    if parts:
        yield "\n".join(parts), tokens


def _labels(cells: list[str], layer: Layer | None, place: str) -> Iterator[tuple[str, Label]]:
    if layer is None:
        return
    columns = [layer.first, layer.link, layer.type]
    if len(cells) <= max(filter(None, columns)):
        raise refusal(place, "this line has fewer columns than the file's header declares")
    spans, links, types = (_values(cells[column]) if column else {} for column in columns)
    for key in spans | links | types:
        number = key if isinstance(key, str) else ""
        yield number, Label(entity=links.get(key), type=types.get(key))


def _values(cell: str) -> dict[str | int, str | None]:
    """By label number, or by position where a label is alone on its token."""
    return {
        number or position: None if value == "*" else _unescaped(value)
        for position, (value, number) in enumerate(_VALUE.findall(cell))
        if value != "_"
    }


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda found: _CONTROLS.get(found[1], found[1]), value)


FORMAT = Format("WebAnno TSV 3", lambda file: file.head.startswith("#FORMAT=WebAnno TSV 3"), read)
