"""WebAnno TSV 3, as INCEpTION exports it: a file for each text, a token a line."""

import re
from collections.abc import Iterator
from posixpath import splitext
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File
from tuning.gold.formats.naming import is_link
from tuning.gold.offsets import other_units

_LINKS = ("identifier", "identity", "link", "wikidata", "wikipedia", "uri", "iri", "kb")
_TYPES = ("value", "entity", "type", "label")
_GRAMMAR = re.compile(r"\.(POS|Lemma|Stem|Chunk|MorphologicalFeatures|SurfaceForm|Sem\w+)$")
_TOKEN = re.compile(r"\d+-[\d.]+\t(\d{1,15})-(\d{1,15})\t(.*)")
# One of a cell's stacked values, and the number that ties the tokens of one label together.
_VALUE = re.compile(r"((?:\\.|[^|\[\\])+)(?:\[(\d+)\])?")
_IN_PROJECT = re.compile(r"(?:^|/)(?P<stage>annotation|curation)/(?P<text>[^/]+\.\w+)/[^/]+$")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


class LayerChoice(NamedTuple):
    """A layer and its features, by their names. A feature that it lacks is empty."""

    layer: str
    link: str
    type: str


_CHOSEN: WeakKeyDictionary[Batch, LayerChoice] = WeakKeyDictionary()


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
    if batch not in _CHOSEN:
        _CHOSEN[batch] = _choose(batch)
    name, link, kind = _CHOSEN[batch]
    if not (columns := _columns(file).get(name)):
        # A layer is declared only in the files that use it.
        batch.note(
            file.name,
            "It has no labels in the layer that was read, so it counts as a text without labels.",
        )
        return None
    return Layer(min(columns.values()), columns.get(link), columns.get(kind))


def _columns(file: File) -> dict[str, dict[str, int]]:
    """For each span layer, the place of each feature among a token's cells."""
    layers = {}
    first = 1
    for declaration in re.findall(r"^#T_SP=(.*)", file.head, re.M):
        name, *features = declaration.strip().split("|")
        layers[name] = {feature: first + i for i, feature in enumerate(features or ["*"])}
        first += max(len(features), 1)
    return layers


def _survey(batch: Batch) -> dict[str, dict[str, set[str]]]:
    """The values of each layer that is used, by feature. One file may have no link at all."""
    values: dict[str, dict[str, set[str]]] = {}
    for file in filter(recognises, batch.files):
        rows = [token[3].split("\t") for _, tokens in _sentences(file) for _, token in tokens]
        for name, columns in _columns(file).items():
            for feature, column in columns.items():
                for cell in {row[column] for row in rows if column < len(row)} - {"_", ""}:
                    found = values.setdefault(name, {}).setdefault(feature, set())
                    found.update(filter(None, _values(cell).values()))
    return values


def _choose(batch: Batch) -> LayerChoice:
    """The layer that holds links or, if none does, the only one that is not about grammar."""
    options: dict[str, LayerChoice] = {}
    for name, features in _survey(batch).items():
        links = [feature for feature, values in features.items() if _are_links(feature, values)]
        others = [
            feature for feature, values in features.items() if values and feature not in links
        ]
        kind = next((one for one in others if one.lower() in _TYPES), next(iter(others), ""))
        for link in links or [""]:
            key = name.rpartition(".")[2] + (f".{link}" if len(links) > 1 else "")
            options[name if key in options else key] = LayerChoice(name, link, kind)
    if not options:
        return LayerChoice("", "", "")
    linked = [key for key, one in options.items() if one.link]
    likely = linked or [key for key, one in options.items() if not _GRAMMAR.search(one.layer)]
    chosen = batch.choose(
        "layer",
        {key: key + ", with links" * bool(one.link) for key, one in options.items()},
        likely[0] if len(likely) == 1 else None,
        "It is unclear which layer contains the labels: "
        f"{', '.join(map(quoted, likely or options))}.",
    )
    if unread := ", ".join(quoted(key) for key in options if key != chosen):
        batch.note("all files", f"The layer {quoted(chosen)} was read, but not {unread}.")
    return options[chosen]


def _are_links(feature: str, values: set[str]) -> bool:
    """Titles are told by the feature's name, as nothing else marks them."""
    named = re.sub(r"[\W_]|id$", "", feature.lower()) in _LINKS
    return bool(values) and (named or sum(map(is_link, values)) * 2 > len(values))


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


def recognises(file: File) -> bool:
    return file.head.startswith("#FORMAT=WebAnno TSV 3")


FORMAT = Format("WebAnno TSV 3", recognises, read)
