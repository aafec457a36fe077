"""A saved annotator, applied to files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from annotators.core.annotation import Rejection
from annotators.core.annotator import Annotator
from annotators.knowledge.type_mapping import TypeMapping
from pta_site.scripting import reading
from pta_site.scripting.loading import Tell, restore
from tuning.collection import read as collections
from tuning.collection.rows import Frame
from tuning.collection.texts import Annotated, Choices
from tuning.gold.document import Document
from tuning.gold.recorded import RecordedOutput
from tuning.workflows.annotate import TunedAnnotator
from tuning.workflows.collections import annotated, as_labels, gives
from tuning.workflows.saved.reading import SavedFile, read

ADVICE = "Give each output as --with NAME=OUTPUT. A Python annotator can only be given to pta.load."


class Work(NamedTuple):
    frame: Frame
    # Traces of the texts that the annotator was tuned on or has learned from.
    seen: frozenset[str]
    # Each is annotated when it is asked for.
    texts: Iterator[Annotated]


def annotate_files(
    path: Path,
    source: str,
    outputs: Sequence[str],
    choices: Choices,
    types: TypeMapping,
    tell: Tell,
) -> Work:
    saved = read(path)
    language = saved.contents.origin.language
    if saved.contents.annotator.kind == "recorded":
        return _cut(saved, outputs[0] if outputs else source, choices, types, tell)
    if source.startswith("sample:"):
        collection = collections.of_documents(reading.read(source).documents)
    else:
        collection = collections.read([Path(source)], choices)
    for note in collection.notes:
        tell(note)
    if len(columns := collection.sheet.columns) > 2:
        tell(f"The texts are taken from the column “{columns[collection.sheet.text_column]}”.")
    named = [_recorded(output, collection, language) for output in outputs]
    tuned = restore(saved, named, ADVICE, tell).with_types(types)
    return _work(tuned, collection, annotated(tuned, collection))


def _cut(saved: SavedFile, source: str, choices: Choices, types: TypeMapping, tell: Tell) -> Work:
    """An output may name its texts by id only, and may answer equal texts differently."""
    output = reading.read(
        source,
        output=True,
        language=saved.contents.annotator.language,
        sheet=choices.sheet,
        header_row=choices.header_row,
        encoding=choices.encoding,
    )
    for problem in output.reading.problems:
        tell(f"{problem.place}: {problem.message}")
    made = RecordedOutput.of(output, output.documents)
    tuned = restore(saved, [(made.name, made)], ADVICE, tell).with_types(types)
    collection = collections.of_documents(output.documents)

    def texts() -> Iterator[Annotated]:
        for place, (text, document) in enumerate(zip(collection, output.documents, strict=True)):
            [answer] = made.answer([made.call(document.text, tuned.settings, place)])
            assert not isinstance(answer, Rejection)
            kept = as_labels(made, tuned.keep(answer))
            yield Annotated(replace(text, problem=""), kept)

    return _work(tuned, collection, texts())


def _recorded(
    given: str, collection: collections.Collection, language: str
) -> tuple[str, Annotator]:
    name, _, source = ("", "", given) if Path(given).exists() else given.rpartition("=")
    output = reading.read(source, output=True, language=language)
    texts = [Document(one.text, id=one.id) for one in collection if not one.problem]
    return name or output.name, RecordedOutput.of(output, texts)


def _work(
    tuned: TunedAnnotator, collection: collections.Collection, texts: Iterator[Annotated]
) -> Work:
    annotator = tuned.annotator
    frame = Frame(collection.sheet, gives(annotator), annotator.title, annotator.language)
    return Work(frame, annotator.learned_from.union(tuned.origin.shaped_by), texts)
