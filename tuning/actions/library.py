"""Saving users' gold standards and recorded outputs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import connection, transaction
from msgspec.structs import replace

from annotators.core.annotation import text_digest
from annotators.core.errors import UserError
from tuning.gold.catalogue import BUILT_IN, CATALOGUE, read_sample
from tuning.gold.document import Reading
from tuning.gold.export import EXPORTS
from tuning.gold.limits import MAX_BYTES
from tuning.gold.profile import profile_of
from tuning.models.corpus import Corpus, CorpusProblem, CorpusText

BATCH = 2_000
LINES_A_PIECE = 500
NAME_BYTES = 255
# Making a model instance of each text would cost more than reading it did.
_INSERT_TEXT = (
    f"INSERT INTO {CorpusText._meta.db_table} (corpus_id, place, digest, document) "
    "VALUES (%s, %s, %s, %s)"
)

Files = Sequence["UploadedFile[bytes]"]
Report = Callable[[float], None]
# A file's number among those of an upload, its name, and the next piece of its content.
Piece = tuple[int, str, bytes | memoryview]


def sample_corpus(owner: User) -> Corpus:
    """The user's copy of the built-in sample, made if need be."""
    entry = CATALOGUE[BUILT_IN]
    copies = Corpus.objects.of(owner).filter(sample=BUILT_IN, name=entry.title, version=1)
    return copies.first() or save_corpus(
        owner, read_sample(BUILT_IN), name=entry.title, domain=entry.domain, sample=BUILT_IN
    )


def save_corpus(
    owner: User, reading: Reading, report: Report = lambda _: None, **fields: Any
) -> Corpus:
    """Saves the whole reading or nothing. `fields` are those of `Corpus`, and include the name."""
    corpus = describe(owner, reading, **fields)
    corpus.save()
    try:
        write_contents(corpus, reading, report)
    except BaseException:
        corpus.delete()
        raise
    corpus.ready = True
    corpus.save(update_fields=["ready"])
    return corpus


def describe(owner: User, reading: Reading, **fields: Any) -> Corpus:
    """An unsaved corpus with the summary that pages show without loading its texts."""
    found = profile_of(reading)
    fields.setdefault("task", found.task)
    return Corpus(
        owner=owner,
        format=reading.format,
        language=reading.language or "en",
        credit=reading.credit,
        profile=found,
        left_out={key: export.leaves_out(reading) for key, export in EXPORTS.items()},
        **fields,
    )


def write_contents(corpus: Corpus, reading: Reading, report: Report) -> None:
    """In batches, so that others can write to the database in between."""
    documents, problems = reading.documents, reading.problems
    for first in range(0, len(documents), BATCH):
        report(first / len(documents))
        rows = [
            (corpus.pk, place, text_digest(document.text), msgspec.json.encode(document).decode())
            for place, document in enumerate(documents[first : first + BATCH], first)
        ]
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(_INSERT_TEXT, rows)
    for first in range(0, len(problems), BATCH):
        report(1)
        CorpusProblem.objects.bulk_create(
            CorpusProblem(corpus_id=corpus.pk, problem=problem)
            for problem in problems[first : first + BATCH]
        )


def with_absent_texts(output: Corpus, empty: bool) -> Corpus:
    """A new version of the output that records how to treat the texts that have no row."""
    reading = output.reading()
    documents = [replace(d, others_empty="chosen" if empty else None) for d in reading.documents]
    problems = [row.problem for row in output.problems.all()]
    newest = Corpus.objects.of(output.owner).versions_of(output)[-1]
    return save_corpus(
        output.owner,
        replace(reading, documents=documents, problems=problems),
        kind=output.kind,
        name=output.name,
        domain=output.domain,
        task=output.task,
        version=newest.version + 1,
        earlier=newest,
    )


def exported(corpus: Corpus, key: str) -> Iterator[bytes]:
    """In pieces of many lines, since sending one costs more than writing a line does."""
    lines = EXPORTS[key].write(corpus.streamed())
    while piece := list(islice(lines, LINES_A_PIECE)):
        yield "".join(piece).encode()


def check_files(files: Files) -> None:
    if size_of(files) > MAX_BYTES:
        raise UserError(
            f"The upload is larger than {MAX_BYTES // 1_000_000} MB. Compress it as a zip file, "
            "or upload only a part of it."
        )
    for file in files:
        if len(str(file.name).encode()) > NAME_BYTES:
            raise UserError(f"The name of {file.name} is too long. Rename the file.")


def size_of(files: Files) -> int:
    return sum(file.size or 0 for file in files)


def pieces_of(files: Files) -> Iterator[Piece]:
    for number, file in enumerate(files):
        # At least one piece, since an empty file can mean a text without labels.
        yield number, str(file.name), file.read(1 << 20)
        while piece := file.read(1 << 20):
            yield number, str(file.name), piece


@contextmanager
def on_disk(pieces: Iterable[Piece]) -> Iterator[list[Path]]:
    """The files under their own names, side by side unless two have the same."""
    with TemporaryDirectory(prefix="pta-upload-") as temporary:
        paths: dict[int, Path] = {}
        for number, name, content in pieces:
            if number not in paths:
                namesakes = sum(path.name == name for path in paths.values())
                paths[number] = Path(temporary, str(namesakes), name)
                paths[number].parent.mkdir(exist_ok=True)
            with paths[number].open("ab") as file:
                file.write(content)
        yield list(paths.values())
