"""Reads gold standards and annotator outputs, in whatever format they come."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from msgspec.structs import replace

from annotators.entities import NIL, entity_key, split_key
from annotators.errors import UserError
from tuning.gold import across_texts
from tuning.gold.batch import Batch, Entry, quoted
from tuning.gold.checks import Checker
from tuning.gold.columns import Columns
from tuning.gold.document import Document, Reading, unspaced
from tuning.gold.files import HEAD, File
from tuning.gold.formats import FORMATS
from tuning.gold.names import LANGUAGE
from tuning.gold.unpacking import collect

# Keyword zips name their language in a file, and INCEpTION describes its project in one.
_PAPERWORK = re.compile(r"readme|licen[cs]e|copying|citation|lan|language|exportedproject", re.I)
_TEXTS_PER_REPORT = 1_000


class ReadingOptions(TypedDict, total=False):
    output: bool
    columns: Columns | None
    language: str | None
    fragments: int | None
    seed: int
    on_progress: Callable[[float], None]


def read_source(spec: str, **options: Unpack[ReadingOptions]) -> Reading:
    """A file, a folder, an archive or `sample:NAME`."""
    if not spec.startswith("sample:"):
        return read([Path(spec)], **options)
    # The catalogue reads its files with this module, and only samples need it.
    from tuning.gold.catalogue import read_sample

    name = spec.removeprefix("sample:")
    return read_sample(name, options.get("fragments"), options.get("on_progress", lambda _: None))


def read(
    paths: Sequence[Path],
    *,
    output: bool = False,
    columns: Columns | None = None,
    language: str | None = None,
    fragments: int | None = None,
    seed: int = 0,
    on_progress: Callable[[float], None] = lambda _: None,
) -> Reading:
    """`output` picks a system's annotations where a file holds gold labels as well."""
    if language and not LANGUAGE.fullmatch(language):
        raise UserError(f"{quoted(language)} is not a Wikipedia's code. Use one such as en or de.")
    batch = Batch(_without_paperwork(collect(paths)), output, columns, language)
    formats, documents = _read_files(batch, on_progress)
    if not formats:
        raise _unrecognised(batch.files)
    for file in batch.files:
        if file not in batch.used:
            batch.note(file.name, "This file was not read. If it holds labels, give it on its own.")
    if not documents:
        reasons = "".join(f" {p.place}: {p.message}" for p in batch.problems()[:1])
        raise UserError(f"This was read as {formats[0]}, but holds no texts.{reasons} Add some.")
    documents = across_texts.with_their_texts(documents, batch)
    across_texts.note_repeats(documents, batch)
    if output:
        across_texts.check_score_order(documents, batch)
    else:
        across_texts.note_missing_texts(documents, batch)
    reading = Reading(
        format=" and ".join(formats),
        documents=documents,
        problems=batch.problems(),
        language=batch.language or _commonest_language(documents),
        credit=batch.credit,
        table=batch.table,
    )
    return drawn(reading, fragments, seed)


def drawn(reading: Reading, count: int | None, seed: int) -> Reading:
    """That many of its texts, at random but in their order."""
    total = len(reading.documents)
    if count is None or count >= total:
        return reading
    if count < 1:
        raise UserError("The number of texts to draw must be at least 1.")
    places = sorted(random.Random(seed).sample(range(total), count))
    return replace(reading, documents=[reading.documents[i] for i in places], available=total)


def _read_files(
    batch: Batch, on_progress: Callable[[float], None]
) -> tuple[list[str], list[Document]]:
    checker, progress = Checker(batch), _Progress(batch.files, on_progress)
    documents: list[Document] = []
    names: dict[str, None] = {}
    # What was read from each file, by its name without the suffix.
    read_as: dict[str, tuple[str, list[Document]]] = {}
    for form in FORMATS:
        if form.last_resort and names:
            break
        for file in batch.files:
            try:
                if file in batch.used or not form.recognises(file):
                    continue
                batch.used.add(file)
                found = checker.documents(progress.through(file, form.read(file, batch)), form)
            except UnicodeDecodeError:
                raise file.unreadable() from None
            stem = file.name.removesuffix(file.base) + file.stem
            twin, earlier = read_as.setdefault(stem, (file.name, found))
            if twin != file.name and _repeats(found, earlier):
                batch.note(file.name, f"It repeats {twin}, and was left out.")
            else:
                documents += found
                names[form.name] = None
    return list(names), documents


def _repeats(found: list[Document], earlier: list[Document]) -> bool:
    """Whether a file is an earlier one again in another format, as data sets often offer."""

    def counts(documents: list[Document]) -> list[int]:
        return sorted(len(document.labels) for document in documents if document.labels)

    ids, texts = {d.id for d in earlier} - {None}, set(map(unspaced, earlier))
    known = all(d.id in ids or unspaced(d) in texts for d in found if d.labels)
    return known and counts(found) == counts(earlier) != []


class _Progress:
    def __init__(self, files: list[File], report: Callable[[float], None]) -> None:
        self.report = report
        self.total = sum(file.size for file in files) or 1
        self.done = self.reported = self.texts = 0

    def through(self, file: File, entries: Iterable[Entry]) -> Iterator[Entry]:
        file.on_read = self._advance
        for entry in entries:
            self.texts += 1
            if self.texts % _TEXTS_PER_REPORT == 0:
                self.report(self.reported / self.total)
            yield entry
        self.done += file.size
        self._advance(0)

    def _advance(self, position: int) -> None:
        if self.done + position > self.reported + self.total // 100:
            self.reported = self.done + position
            self.report(self.reported / self.total)


def _without_paperwork(files: list[File]) -> list[File]:
    return [f for f in files if not _PAPERWORK.fullmatch(f.stem) and f.suffix != ".conf"] or files


def _unrecognised(files: list[File]) -> UserError:
    if not any(file.size > HEAD or file.open().read().strip() for file in files):
        return UserError(f"{files[0].name if files else 'This'} is empty. Choose another file.")
    return UserError(
        f"{files[0].name} is in no format that PTA reads. Put the texts in an Excel or CSV file, "
        "with the columns text and keywords, or text, mention and entity."
    )


def _commonest_language(documents: list[Document]) -> str:
    entities = {label.entity for document in documents for label in document.labels}
    found = Counter(split_key(entity_key(e))[1] for e in entities if e and e != NIL)
    return min(filter(None, found), key=lambda code: (-found[code], code), default="en")
