"""SKOS, in which thesauri come, as Turtle or RDF/XML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from tuning.gold.batch import Batch, refusal
from tuning.gold.files import File
from tuning.gold.vocabulary.entries import Entry, Name, entry_for, named
from tuning.gold.vocabulary.size import check_marks

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_TERMS = "http://purl.org/dc/terms/"
_LABELS = {"prefLabel": "names", "altLabel": "synonyms", "hiddenLabel": "synonyms"}
# The properties that are read, and what each tells of its subject.
_PROPERTIES = {
    **{start + label: field for start in (_SKOS, _XL) for label, field in _LABELS.items()},
    _SKOS + "broader": "broader",
    _SKOS + "narrower": "narrower",
    _SKOS + "related": "related",
    _SKOS + "notation": "notation",
    _XL + "literalForm": "wording",
    _TERMS + "isReplacedBy": "successors",
    _TERMS + "replaces": "old_ids",
    "http://www.w3.org/2002/07/owl#deprecated": "retired",
    "http://www.w3.org/2000/01/rdf-schema#label": "label",
    _TYPE: "type",
}
_NO_CONCEPTS = {_SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")}
# For relative addresses in a file that names no base.
_BASE = "http://vocabulary.invalid/"
_CONCEPT = re.compile(rb"Concept\b(?<=[:#]Concept)(?<!/skos:Concept)")
# An XML entity that contains other entities can expand to any size.
_GROWING = re.compile(r"""<!ENTITY\s[^"']{0,200}(?:"(?![^"&]{0,200}")|'(?![^'&]{0,200}'))""")


def is_xml(file: File) -> bool:
    return file.head.startswith("<") and bool(re.search(r"<(\w+:)?RDF\b", file.head))


def is_turtle(file: File) -> bool:
    start = r"^\s*(@prefix\s|@base\s|(?i:prefix\s+\S*:|base)\s*<|<\S+>\s+(<\S+>|a)\s+<\S+>\s*[.;])"
    return file.suffix in (".ttl", ".nt") or bool(re.search(start, file.head, re.M))


def read_xml(file: File, batch: Batch) -> Iterator[Entry]:
    check_marks(file, _CONCEPT)
    # The text is decoded already, whatever encoding it declares.
    text = re.sub(r"\A\s*<\?xml[^>]*>", "", file.text())
    if _GROWING.search(text):
        advice = "Write them out, or save the vocabulary as Turtle."
        raise refusal(file.name, "its XML entities are long or contain other entities", advice)
    return _Graph(file, text, RdfFormat.RDF_XML).entries()


def read_turtle(file: File, batch: Batch) -> Iterator[Entry]:
    check_marks(file, _CONCEPT)
    with file.stream() as stream:
        return _Graph(file, stream, RdfFormat.TURTLE).entries()


class _Graph:
    def __init__(self, file: File, source: str | IO[str], form: RdfFormat) -> None:
        self.nodes: dict[str, Entry] = {}
        self.concepts: set[str] = set()
        self.others: set[str] = set()
        self.plain_labels: dict[str, list[Name]] = defaultdict(list)
        # SKOS-XL gives each label an address, and its words elsewhere.
        self.pointers: list[tuple[Entry, str, str]] = []
        self.wordings: dict[str, Name] = {}
        try:
            for subject, predicate, value, _ in parse(source, form, base_iri=_BASE, lenient=True):
                if not (field := _PROPERTIES.get(predicate.value)) or not hasattr(value, "value"):
                    continue
                if field == "wording" and isinstance(value, Literal):
                    self.wordings[subject.value] = named(value.language, value.value)
                elif not isinstance(subject, NamedNode):
                    continue
                elif isinstance(value, Literal):
                    self._add_words(subject.value, field, named(value.language, value.value))
                else:
                    self._add_link(subject.value, field, value.value)
        except SyntaxError as error:
            cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
            place = file.line(error.lineno) if error.lineno else file.name
            raise refusal(place, f"this is not valid {form.name} ({cause[:200]})") from error

    def _node(self, address: str) -> Entry:
        if address not in self.nodes:
            self.nodes[address] = entry_for(address.removeprefix(_BASE) or address)
        return self.nodes[address]

    def _add_words(self, subject: str, field: str, name: Name) -> None:
        if field == "label":
            self.plain_labels[subject].append(name)
        elif field == "retired":
            self._node(subject).retired = name[1].lower() in ("true", "1")
        elif field == "notation" and name[1]:
            self._node(subject).old_ids += (entry_for(name[1]).key,)
        elif field in ("names", "synonyms"):
            _extend(self._node(subject), field, name)

    def _add_link(self, subject: str, field: str, other: str) -> None:
        if field == "type":
            if other == _SKOS + "Concept":
                self.concepts.add(self._node(subject).key)
            elif other in _NO_CONCEPTS:
                self.others.add(self._node(subject).key)
        elif field in ("names", "synonyms"):
            self.pointers.append((self._node(subject), field, other))
        elif field == "narrower":
            self._node(other).broader += (self._node(subject).key,)
        elif field in ("broader", "related", "successors", "old_ids"):
            _extend(self._node(subject), field, self._node(other).key)

    def entries(self) -> Iterator[Entry]:
        for entry, field, label in self.pointers:
            if label in self.wordings:
                _extend(entry, field, self.wordings[label])
        for address, entry in self.nodes.items():
            # Many files give their concepts a custom type, or no type.
            described = entry.names or entry.successors or entry.retired
            if entry.key in self.concepts or (described and entry.key not in self.others):
                entry.names = entry.names or tuple(self.plain_labels.get(address, ()))
                entry.retired |= bool(entry.successors)
                yield entry


def _extend(entry: Entry, field: str, value: object) -> None:
    setattr(entry, field, (*getattr(entry, field), value))
