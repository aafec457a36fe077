"""OBO, in which biomedical ontologies come: a stanza of `tag: value` lines for each term."""

import re
from collections.abc import Iterator

from annotators.knowledge.entities import is_identifier
from tuning.gold.batch import Batch, quoted, refusal
from tuning.gold.files import File
from tuning.gold.vocabulary.entries import Entry, entry_for, named
from tuning.gold.vocabulary.size import check_marks

_TAGS = {"id", "name", "synonym", "exact_synonym", "is_obsolete", "relationship"}
_REFERENCES = {
    "alt_id": "old_ids",
    "is_a": "broader",
    "replaced_by": "successors",
}
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(.*)')
# A comment, or qualifiers such as {source="PMID:1"}.
_TRAILER = re.compile(r"\s+!(?:\s.*)?$|\s+\{[^{}=]+=[^{}]*\}\s*(?:!.*)?$")
_ESCAPE = re.compile(r"\\(.)")

Stanza = list[tuple[str, str, str]]


def recognises(file: File) -> bool:
    return bool(re.search(r"^(format-version:|\s*\[Term\]\s*$)", file.head, re.M))


def read(file: File, batch: Batch) -> Iterator[Entry]:
    check_marks(file, re.compile(rb"\[Term\]"))
    for place, stanza in _terms(file):
        written = next((value for _, tag, value in stanza if tag == "id"), "")
        if not written:
            raise refusal(place, "this term has no id")
        entry = _entry_for(written)
        for line, tag, value in stanza:
            _add(entry, tag, value, line)
        yield entry


def _terms(file: File) -> Iterator[tuple[str, Stanza]]:
    start = ""
    stanza: Stanza = []
    for place, line in file.lines():
        tag, _, value = line.strip().partition(":")
        if tag.startswith("["):
            if start:
                yield start, stanza
            start, stanza = place if tag.startswith("[Term]") else "", []
        elif start and (tag in _TAGS or tag in _REFERENCES) and (value := value.strip()):
            stanza.append((place, tag, value))
    if start:
        yield start, stanza


def _add(entry: Entry, tag: str, value: str, place: str) -> None:
    if tag == "name":
        entry.names += (named("", _unescaped(_TRAILER.sub("", value))),)
    elif tag.endswith("synonym"):
        if not (found := _QUOTED.match(value)):
            raise refusal(place, f"the synonym {quoted(value)} is not in quotation marks")
        entry.synonyms += (named("", _unescaped(found[1])),)
    elif tag == "is_obsolete":
        entry.retired = value.startswith("true")
    elif tag == "relationship":
        entry.related += tuple(_entry_for(other).key for other in value.split()[1:2])
    elif field := _REFERENCES.get(tag):
        setattr(entry, field, (*getattr(entry, field), _entry_for(value).key))


def _entry_for(value: str) -> Entry:
    """In OBO, AB:12 is always an id with a prefix. In other formats it could be a title."""
    written = value.split()[0]
    prefixed = not is_identifier(written) and is_identifier(f"urn:{written}")
    return entry_for(f"urn:{written}" if prefixed else written)


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda found: " " if found[1] in "ntW" else found[1], value)
