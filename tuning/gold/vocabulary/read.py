"""Reads a vocabulary, in whatever format it comes."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from annotators.core.errors import UserError
from annotators.knowledge.entities import entity_name
from tuning.gold.batch import Batch, quoted, refusal
from tuning.gold.document import ReadingProblem
from tuning.gold.files import File
from tuning.gold.unpacking import collect
from tuning.gold.vocabulary import obo, sheet, skos
from tuning.gold.vocabulary.entries import LONGEST_KEY, Entry
from tuning.gold.vocabulary.size import check_count

FORMATS = "SKOS (Turtle or RDF/XML), OBO, Annif's TSV, or a spreadsheet of id, name and synonyms"
_READERS: dict[str, tuple[Callable[[File], bool], Callable[[File, Batch], Iterable[Entry]]]] = {
    "SKOS in RDF/XML": (skos.is_xml, skos.read_xml),
    "SKOS in Turtle": (skos.is_turtle, skos.read_turtle),
    "OBO": (obo.recognises, obo.read),
    "Annif TSV": (sheet.is_annif, sheet.read),
    "Spreadsheet": (sheet.recognises, sheet.read),
}
_LISTS = ("names", "synonyms", "old_ids", "broader", "related", "successors")


class VocabularyFile(NamedTuple):
    format: str
    entries: list[Entry]
    problems: list[ReadingProblem]
    checksum: str


def read_vocabulary(
    paths: Sequence[Path], on_progress: Callable[[float], None] = lambda _: None
) -> VocabularyFile:
    """Files, folders or archives, which together are one vocabulary."""
    files = collect(paths)
    batch = Batch([file for file in files if not file.is_paperwork] or files, output=False)
    formats: dict[str, None] = {}
    entries: dict[str, Entry] = {}
    done, total = 0, sum(file.size for file in batch.files)
    for file in batch.files:
        file.on_read = partial(_report, on_progress, done, total)
        done += file.size
        name = next((name for name, (fits, _) in _READERS.items() if fits(file)), None)
        if not name:
            batch.note(file.name, "This file is not a vocabulary, so it was left out.")
            continue
        formats[name] = None
        for entry in _READERS[name][1](file, batch):
            if len(entry.key) > LONGEST_KEY:
                cause = f"{quoted(entity_name(entry.key))} is too long for a concept"
                raise refusal(file.name, cause, f"A vocabulary must be {FORMATS}.")
            if (earlier := entries.setdefault(entry.key, entry)) is not entry:
                _merge(entry, earlier, file, batch)
            check_count(len(entries))
    found = _tidied(entries, batch)
    if not any(entry.names and not entry.retired for entry in found):
        name = batch.files[0].name if batch.files else "This"
        raise UserError(f"{name} contains no concepts with names. A vocabulary must be {FORMATS}.")
    checksum = sha256()
    for entry in found:
        checksum.update(json.encode(entry))
    return VocabularyFile(" and ".join(formats), found, batch.problems(), checksum.hexdigest())


def _report(on_progress: Callable[[float], None], done: int, total: int, position: int) -> None:
    on_progress((done + position) / (total or 1))


def _merge(entry: Entry, earlier: Entry, file: File, batch: Batch) -> None:
    taken = dict(earlier.names)
    for code, name in entry.names:
        if taken.get(code, name) != name:
            both = f"{quoted(taken[code])} and {quoted(name)}"
            batch.note(file.name, f"One id has the names {both}. The second became a synonym.")
    for field in _LISTS:
        setattr(earlier, field, getattr(earlier, field) + getattr(entry, field))


def _tidied(entries: dict[str, Entry], batch: Batch) -> list[Entry]:
    for entry in entries.values():
        for field in _LISTS:
            if len(values := getattr(entry, field)) > 1:
                setattr(entry, field, tuple(dict.fromkeys(values)))
        names = [name for name in entry.names if name[1]]
        if entry.retired:
            names = [(code, re.sub(r"(?i)^obsolete\s+", "", name)) for code, name in names]
        entry.names = tuple(names)
        if entry.synonyms:
            entry.synonyms = tuple(name for name in entry.synonyms if name[1])
        if not (entry.names or entry.synonyms or entry.retired):
            batch.note(entry.id, "This concept has no name, so it cannot be found in a text.")
    return list(entries.values())
