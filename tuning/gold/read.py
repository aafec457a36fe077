"""Reads gold standards and annotator outputs, in whatever format they come."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Unpack, cast

from msgspec.structs import replace

from annotators.core.errors import UserError
from tuning.gold import across_texts
from tuning.gold.batch import Batch, Entry, Format, quoted
from tuning.gold.checks import Checker
from tuning.gold.choices import Choices, Unread
from tuning.gold.document import Document, Reading, unspaced
from tuning.gold.encodings import ENCODINGS, usual_name
from tuning.gold.files import HEAD, File
from tuning.gold.formats import FORMATS
from tuning.gold.formats.unread import note_on, refusal_of
from tuning.gold.meaning import language_of, with_knowledge_base
from tuning.gold.misreading import check_for_misreading
from tuning.gold.names import LANGUAGE
from tuning.gold.unpacking import collect
from tuning.gold.vocabulary.labelling import with_vocabulary
from tuning.gold.vocabulary.lookup import Vocabulary
from tuning.gold.vocabulary.read import read_vocabulary

_TEXTS_PER_REPORT = 1_000


class _FileOptions(Choices, total=False):
    output: bool
    output_layer: str | None
    fragments: int | None
    seed: int
    on_progress: Callable[[float], None]


class ReadingOptions(_FileOptions, total=False):
    vocabulary: str | PathLike[str] | None


def read_source(spec: str, **options: Unpack[ReadingOptions]) -> Reading:
    """A file, a folder, an archive or `sample:NAME`."""
    if path := options.pop("vocabulary", None):
        found = read_vocabulary([Path(path)])
        reading = read_source(spec, **options)
        reading = replace(reading, problems=found.problems + reading.problems)
        vocabulary = Vocabulary(lambda: found.entries, found.checksum, reading.language)
        return with_vocabulary(reading, vocabulary, options.get("output", False))
    if not spec.startswith("sample:"):
        return read([Path(spec)], **cast(_FileOptions, options))
    # The catalogue reads its files with this module, and only samples need it.
    from tuning.gold.catalogue import read_sample

    name = spec.removeprefix("sample:")
    return read_sample(name, options.get("fragments"), options.get("on_progress", lambda _: None))


def read(
    paths: Sequence[Path],
    *,
    output: bool = False,
    output_layer: str | None = None,
    fragments: int | None = None,
    seed: int = 0,
    on_progress: Callable[[float], None] = lambda _: None,
    **choices: Unpack[Choices],
) -> Reading:
    """`output` picks a system's annotations where a file holds gold labels as well."""
    if (language := choices.get("language")) and not LANGUAGE.fullmatch(language):
        raise UserError(
            f"{quoted(language)} is not the language code of a Wikipedia. Use a code such as en "
            "or de."
        )
    if encoding := choices.get("encoding"):
        choices["encoding"] = usual_name(encoding)
    if output and output_layer:
        choices["layer"] = output_layer
    files = collect(paths)
    paperwork = [file for file in files if file.is_paperwork]
    batch = Batch([file for file in files if not file.is_paperwork] or files, output, choices)
    try:
        return drawn(_reading(batch, paperwork, on_progress), fragments, seed)
    except UserError as error:
        unread = error if isinstance(error, Unread) else Unread(str(error))
        unread.table, unread.read_as = unread.table or batch.table, batch.read_as
        raise unread from error.__cause__


def _reading(batch: Batch, paperwork: list[File], on_progress: Callable[[float], None]) -> Reading:
    encoding = batch.chosen("encoding", ENCODINGS)
    for file in batch.files:
        file.chosen_encoding = encoding
    try:
        formats, documents = _read_files(batch, on_progress)
    except UnicodeError:
        # UTF-16 without its byte order mark is the one misfit that cannot be replaced.
        batch.ask("encoding", "This cannot be read in that encoding. Choose another encoding.")
    finally:
        _report_encodings(batch)
    if not formats:
        raise _unrecognised(batch.files)
    for file in batch.files:
        if file not in batch.used:
            batch.note(file.name, note_on(file))
    if not documents:
        reasons = "".join(f" {p.place}: {p.message}" for p in batch.problems()[:1])
        raise UserError(
            f"This was read as {formats[0]}, but it contains no texts.{reasons} Add some texts."
        )
    documents = across_texts.with_their_texts(documents, batch)
    across_texts.note_repeats(documents, batch)
    if batch.output:
        across_texts.check_score_order(documents, batch)
        documents = across_texts.with_absent_texts(documents, batch)
    else:
        across_texts.note_missing_texts(documents, batch)
    check_for_misreading(documents, batch)
    language = language_of(documents, batch, paperwork)
    documents = with_knowledge_base(documents, batch, language)
    return Reading(
        format=" and ".join(formats),
        documents=documents,
        problems=batch.problems(),
        language=language,
        credit=batch.credit,
        table=batch.table,
        read_as=batch.read_as,
    )


def _report_encodings(batch: Batch) -> None:
    for file in batch.files:
        if file in batch.used and not file.workbook and file.encoding:
            batch.report("encoding", usual_name(file.encoding))
    if all(file.workbook for file in batch.files):
        del batch.read_as["encoding"]


def drawn(reading: Reading, count: int | None, seed: int) -> Reading:
    """That many of its texts, at random but in their order."""
    total = len(reading.documents)
    if count is None or count >= total:
        return reading
    if count < 1:
        raise UserError("The number of texts to pick must be at least 1.")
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
    for form, recognises in _readers(batch):
        if form.last_resort and names:
            break
        gathered: list[Document] = []
        for file in batch.files:
            if file in batch.used or not recognises(file):
                continue
            batch.used.add(file)
            batch.report("format", form.name)
            found = checker.documents(progress.through(file, form.read(file, batch)), form)
            stem = file.name.removesuffix(file.base) + file.stem
            twin, earlier = read_as.setdefault(stem, (file.name, found))
            if twin != file.name and _repeats(found, earlier):
                batch.note(file.name, f"It repeats {twin}, and was left out.")
            else:
                gathered += found
                names[form.name] = None
        documents += form.join(gathered, batch) if form.join and gathered else gathered
    return list(names), documents


def _readers(batch: Batch) -> list[tuple[Format, Callable[[File], bool]]]:
    """The formats to try, each with its test for the files that it reads."""
    chosen = batch.chosen("format", {form.name: form.name for form in FORMATS})
    forms = [form for form in FORMATS if chosen in (None, form.name)]
    if chosen and not any(form.recognises(file) for form in forms for file in batch.files):
        return [(forms[0], lambda _: True)]
    return [(form, form.recognises) for form in forms]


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


def _unrecognised(files: list[File]) -> UserError:
    if not any(file.size > HEAD or file.open().read().strip() for file in files):
        return UserError(f"{files[0].name if files else 'This'} is empty. Choose another file.")
    return refusal_of(files)
