"""Reads a collection. Its texts come one at a time, so that a large one is never held whole."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from annotators.core.errors import UserError
from tuning.collection import documents, json_lines, tables
from tuning.collection.texts import Choices, Sheet, Source, Text
from tuning.gold import read as gold
from tuning.gold.batch import quoted
from tuning.gold.document import Document, Reading
from tuning.gold.encodings import ENCODINGS, usual_name
from tuning.gold.files import File
from tuning.gold.formats import FORMATS, plain, spreadsheet
from tuning.gold.formats.records import is_json
from tuning.gold.misreading import garbling
from tuning.gold.unpacking import collect

FILES = Sheet(["file", "text"], 1)
NUMBERED = Sheet(["id", "text"], 1)
NO_TEXT = "There is no text here."
# This many files are enough to recognise the format of a gold standard.
_PROBED = 20
_LABELLED_FORMATS = [f for f in FORMATS if not f.last_resort and f is not spreadsheet.FORMAT]
_NOT_PLAIN = (".pdf", ".docx")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# Reads a file that contains many texts. It may append to the list of notes.
_RowReader = Callable[[File, Choices, list[str]], list[Source]]


@dataclass(frozen=True)
class Collection:
    """Each pass over it reads the files again."""

    sources: Sequence[Source]
    # What was left out, as sentences.
    notes: Sequence[str] = ()

    @property
    def sheet(self) -> Sheet:
        return Sheet([name for name, _ in self._columns()], self.sources[0].sheet.text_column)

    def __iter__(self) -> Iterator[Text]:
        columns = self._columns()
        for source in self.sources:
            own = self._keys(source.sheet)
            for text in source.texts():
                if own != columns:
                    cells = dict(zip(own, text.cells, strict=True))
                    text = replace(text, cells=[cells.get(key, "") for key in columns])
                yield text if text.problem or text.text.strip() else replace(text, problem=NO_TEXT)

    def _columns(self) -> list[tuple[str, int]]:
        """The columns of all its files. Columns with the same name are merged."""
        sheets = {id(source.sheet): source.sheet for source in self.sources}.values()
        return list(dict.fromkeys(key for sheet in sheets for key in self._keys(sheet)))

    def _keys(self, sheet: Sheet) -> list[tuple[str, int]]:
        """Each column's name, and a number that tells equal names apart. The text column has 0."""
        first, seen, keys = self.sources[0].sheet, Counter[str](), []
        for at, name in enumerate(sheet.columns):
            seen[name] += at != sheet.text_column
            is_text = at == sheet.text_column
            keys.append((first.columns[first.text_column], 0) if is_text else (name, seen[name]))
        return keys


def read(paths: Sequence[Path], choices: Choices) -> Collection:
    """Files, folders and archives. Any labels in them are ignored."""
    files = collect(paths, unopened=documents.SUFFIXES, keep_damaged=True)
    if len(files) == 1 and files[0].damage:
        raise UserError(files[0].damage)
    encoding = usual_name(choices.encoding) or None
    if encoding and encoding not in ENCODINGS:
        raise UserError(f"The encoding {quoted(encoding)} is not known. Try one such as cp1252.")
    for file in files:
        file.chosen_encoding = encoding
    try:
        with suppress(UserError):
            if not choices.text_column and _are_labelled(files):
                return _of_gold(gold.read(paths, encoding=encoding))
        notes: list[str] = []
        alone = len(files) == 1 and "/" not in files[0].name and not paths[0].is_dir()
        sources = list(_sources(files, alone, choices, notes))
    except UnicodeError as error:
        raise UserError("This cannot be read in that encoding. Choose another.") from error
    if not sources or not any(True for source in sources for _ in source.texts()):
        raise UserError(f"{paths[0].name} holds no texts. Choose another file.")
    plain_files = (file for file in files if file.suffix not in _NOT_PLAIN)
    return Collection(sources, [*filter(None, map(garbling, plain_files)), *notes])


def noting_misreadings(texts: Iterable[Text], notes: list[str]) -> Iterator[Text]:
    """A large file's encoding is found from its beginning, and may not fit the rest."""
    noted = False
    for text in texts:
        if not noted and "\ufffd" in text.text:
            noted = True
            notes.append(
                f"{text.place} has characters that could not be read, and later texts may too. "
                "Choose another encoding, or save the file as UTF-8 and upload it again."
            )
        yield text


def of_documents(found: Iterable[Document]) -> Collection:
    def texts() -> Iterator[Text]:
        for number, one in enumerate(found, 1):
            text = one.text if one.has_text else ""
            yield Text(text, f"text {one.id or number}", one.id, [one.id or "", ""])

    return Collection([Source(NUMBERED, texts)])


def _of_gold(reading: Reading) -> Collection:
    """Keeps only the reader's notes about files and sheets that were left out."""
    notes = [f"{one.place}: {one.message}" for one in reading.problems if "not read" in one.message]
    return Collection(of_documents(reading.documents).sources, notes)


def _are_labelled(files: list[File]) -> bool:
    """Whether only a gold standard's reader can find the texts, as in NIF or CoNLL."""
    if any(file.suffix in _NOT_PLAIN for file in files):
        return False
    others = (file for file in files if file.suffix not in documents.PLAIN)
    return any(
        not json_lines.has_text_field(file) and form.recognises(file)
        for file in (files if len(files) == 1 else islice(others, _PROBED))
        for form in _LABELLED_FORMATS
    )


def _sources(
    files: list[File], alone: bool, choices: Choices, notes: list[str]
) -> Iterator[Source]:
    stems = Counter(file.stem for file in files)
    readers = [_reader_of_rows(file, alone) for file in files]
    with_rows = sum(map(bool, readers))
    readable = sum(file.suffix in documents.SUFFIXES for file in files)
    for file, reader in zip(files, readers, strict=True):
        if not reader:
            name = file.stem if stems[file.stem] == 1 else file.name
            yield Source(FILES, partial(_whole, file, name))
        elif len(files) == 1:
            yield from reader(file, choices, notes)
        elif readable > with_rows:
            notes.append(
                f"{file.name} was not read, because the upload is mostly documents. If its rows "
                "are texts too, upload it on its own."
            )
        else:
            yield from _one_of_several(file, reader, choices, notes, bool(readable))


def _reader_of_rows(file: File, alone: bool) -> _RowReader | None:
    """None for a file that is one text."""
    lone_text = alone and file.suffix in documents.PLAIN
    if file.damage or (file.suffix in documents.SUFFIXES and not lone_text):
        return None
    if is_json(file) or file.suffix in (".json", ".jsonl", ".ndjson"):
        return lambda file, choices, _: [json_lines.source(file, choices)]
    if _is_table(file, alone):
        return tables.sources
    if lone_text and file.head and not file.head.startswith("%PDF-"):
        return lambda file, *_: [Source(Sheet(["text"], 0), partial(_lines, file))]
    return None


def _one_of_several(
    file: File, reader: _RowReader, choices: Choices, notes: list[str], beside_documents: bool
) -> list[Source]:
    """An unreadable file is listed like a text that failed, and the other files are still read."""
    try:
        found = reader(file, choices, notes)
    except UserError as error:
        return [Source(FILES, partial(iter, [_unread(file, FILES, str(error))]))]
    if found and beside_documents:
        column = found[0].sheet.columns[found[0].sheet.text_column]
        notes.append(f"Each row of {file.name} is read as a text, from {quoted(column)}.")
    return [Source(one.sheet, partial(_up_to_a_fault, file, one)) for one in found]


def _up_to_a_fault(file: File, source: Source) -> Iterator[Text]:
    try:
        yield from source.texts()
    except UserError as error:
        yield _unread(file, source.sheet, f"{error} The rows after it were not read.")


def _unread(file: File, sheet: Sheet, problem: str) -> Text:
    cells = [file.name, ""] if sheet is FILES else [""] * len(sheet.columns)
    return Text("", file.name, cells=cells, problem=problem)


def _is_table(file: File, alone: bool) -> bool:
    if file.workbook or file.suffix in (*spreadsheet.SUFFIXES, *_WORKBOOKS):
        return True
    return alone and (spreadsheet.has_header(file) or spreadsheet.is_table(file))


def _lines(file: File) -> Iterator[Text]:
    return (Text(text, place, cells=[""]) for place, text in plain.texts(file))


def _whole(file: File, name: str) -> Iterator[Text]:
    try:
        text, problem = documents.text_of(file), ""
    except UserError as error:
        text, problem = "", str(error)
    except OSError as error:
        text, problem = "", f"This file cannot be read: {error.strerror}."
    # Its beginning was kept in order to recognise it.
    vars(file).pop("head", None)
    yield Text(text, file.name, name, [file.name, ""], problem)
