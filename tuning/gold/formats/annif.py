"""Annif's corpora and suggestions: subjects of a whole text, without mentions or offsets."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from msgspec import Struct

from annotators.core.annotation import SCORE
from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import Document, Label, missing_text
from tuning.gold.files import File
from tuning.gold.formats.header import has_prose
from tuning.gold.formats.records import Id, items, records, sample, text_id

_URI = r"<[^<>\s]+:[^<>\s]+>"
# A URI, and then perhaps a name, a notation and a score.
_SUBJECT = re.compile(rf"({_URI}|https?://\S+)((?:\t[^\t<]*)*)")
_SHORT_TEXT = re.compile(rf"([^\t]*)\t((?:{_URI}\s*)*)")
_SUGGESTED = ".annif"
_MAX_TITLES = 4


def read_subjects(file: File, batch: Batch) -> Iterator[Entry]:
    """`ID.tsv` has a line for each subject of `ID.txt`, and `ID.annif` for each suggestion."""
    suggested = file.suffix == _SUGGESTED
    stem = file.name[: -len(file.suffix)]
    rivals = (".tsv", ".key") if suggested else (_SUGGESTED,)
    if suggested != batch.output and any(batch.holds(stem + suffix) for suffix in rivals):
        return
    source = batch.companion(file, f"{file.stem}.txt")
    if not source and not batch.output:
        cause = f"this seems to be a vocabulary, or the subjects of a text {file.stem}.txt"
        if len(batch.files) == 1:
            raise refusal(file.name, cause, "Give texts together with their subjects.")
        batch.note(file.name, f"It was left out: {cause}, which is not there.")
        return
    labels = tuple(_subject(one.strip(), place) for place, one in file.lines() if one.strip())
    text = source.text() if source else missing_text(file.stem)
    yield Entry(file.name, Document(text, labels, file.stem))


def _subject(line: str, place: str) -> Label:
    if not (found := _SUBJECT.fullmatch(line)):
        raise refusal(place, f"{quoted(line)} is not a subject's URI, a tab and its name")
    name, *more = found[2][1:].split("\t")
    # Annif writes scores with four decimals, and a notation such as 0.5 never has those.
    scored = more and re.fullmatch(r"[01]\.\d{4,}|\d\.\d+e-\d+", more[-1])
    scores = {SCORE: float(more[-1])} if scored else {}
    return Label(entity=found[1].strip("<>"), scores=scores, name=name or None)


def with_blank_files(documents: list[Document], batch: Batch) -> list[Document]:
    """Among such files, an empty one says that its text has no subjects."""
    for file in batch.files if documents else ():
        blank = file.suffix == ".tsv" and file not in batch.used and not file.head
        if blank and (source := batch.nearest(file, f"{file.stem}.txt")):
            if source not in batch.used:
                documents.append(Document(source.text(), (), file.stem))
            batch.used |= {file, source}
    return documents


def lists_subjects(file: File) -> bool:
    if file.suffix not in (".tsv", ".key"):
        return file.suffix == _SUGGESTED
    return file.head.startswith("<") and bool(_SUBJECT.fullmatch(file.head.partition("\n")[0]))


def read_short_texts(file: File, batch: Batch) -> Iterator[Entry]:
    lines = ((place, line) for place, line in file.lines() if line.strip())
    for place, line in islice(lines, _title_lines(_top(file))):
        batch.note(place, f"{quoted(line.strip())} looks like a title, so it was left out.")
    for place, line in lines:
        if not (found := _SHORT_TEXT.fullmatch(line)) or not found[1].strip():
            raise refusal(place, "this is not a text, a tab and URIs in angle brackets")
        labels = tuple(Label(entity=uri[1:-1]) for uri in re.findall(_URI, found[2]))
        yield Entry(place, Document(_unquoted(found[1].strip()), labels))


def _unquoted(cell: str) -> str:
    """As a spreadsheet program saves a text that holds quotation marks."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")+"', cell) else cell


def holds_short_texts(file: File) -> bool:
    lines = _top(file)
    titles = _title_lines(lines)
    found = [_SHORT_TEXT.fullmatch(line) for line in lines[titles:]]
    # A first column of single words holds ids, not texts.
    return titles <= _MAX_TITLES and any(one and one[2] and " " in one[1] for one in found)


def _top(file: File) -> list[str]:
    return [line for line in file.head.split("\n")[:20] if line.strip()]


def _title_lines(lines: list[str]) -> int:
    """How many titles and headers stand above the first text, which may have no subjects."""

    def is_title(line: str) -> bool:
        found = _SHORT_TEXT.fullmatch(line)
        if not found:
            return not re.search(_URI, line)
        return not (found[2] or (has_prose([found[1]]) and not found[1][-1].isalnum()))

    return len(list(takewhile(is_title, lines)))


class Subject(Struct, gc=False):
    uri: str | None = None
    label: str | None = None
    score: float | None = None


class Line(Struct, gc=False):
    text: str | None = None
    document_id: Id = None
    id: Id = None
    subjects: list[Subject] | None = None
    results: list[Subject] | None = None


def read_json(file: File, batch: Batch) -> Iterator[Entry]:
    suggested = bool(items(file, "results")) and (batch.output or not items(file, "subjects"))
    field = "results" if suggested else "subjects"
    alone = file.suffix == ".json" and len(sample(file)) == 1
    for place, line in records(file, Line):
        name = text_id(line.document_id) or text_id(line.id) or (file.stem if alone else None)
        if not line.text and not name:
            raise refusal(place, 'the field "text" is missing')
        if (subjects := getattr(line, field)) is None:
            raise refusal(place, f"there is no list of {quoted(field)}")
        yield Entry(place, Document(line.text or missing_text(name), _labels(subjects), name))


def _labels(subjects: list[Subject]) -> tuple[Label, ...]:
    """A subject without a URI is a keyword."""
    return tuple(
        Label(
            mention=None if one.uri else one.label,
            entity=one.uri,
            scores={} if one.score is None else {SCORE: one.score},
            name=one.label if one.uri else None,
        )
        for one in subjects
    )


def holds_json(file: File) -> bool:
    found = [one for one in items(file, "subjects", "results") if isinstance(one, dict)]
    named = any("uri" in one for one in found) or (bool(found) and not items(file, "results"))
    return named and all("start" not in one and {"uri", "label"} & one.keys() for one in found)


FOLDERS = Format("Annif folders", lists_subjects, read_subjects, join=with_blank_files)
SHORT_TEXTS = Format("Annif TSV", holds_short_texts, read_short_texts)
JSON = Format("Annif JSON", holds_json, read_json, exact_text=True)
