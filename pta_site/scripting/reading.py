"""Gold standards and recorded outputs, by their paths."""

from dataclasses import dataclass, field
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import Unpack

from annotators.core.errors import UserError
from tuning.gold.choices import UnclearChoice, UnclearColumns
from tuning.gold.columns import Columns
from tuning.gold.dataset import Dataset
from tuning.gold.read import ReadingOptions, read_source

FileName = str | PathLike[str]


@dataclass(frozen=True)
class FileDataset(Dataset):
    """It remembers how it was read, since a file is read differently as an output."""

    source: str = field(default="", repr=False)
    options: ReadingOptions = field(default_factory=ReadingOptions, repr=False)


def read(source: FileName, **options: Unpack[ReadingOptions]) -> FileDataset:
    """A file, a folder, an archive or `sample:NAME`."""
    if unknown := options.keys() - ReadingOptions.__annotations__.keys():
        known = ", ".join(ReadingOptions.__annotations__)
        raise UserError(f"There is no reading option {min(unknown)}. Choose from: {known}.")
    if not isinstance(options.get("columns"), Columns | None):
        raise UserError('Give the columns as pta.Columns.parse("text,keywords").')
    path = _path(source)
    plain = Dataset.of(Path(path).stem, read_source(path, **options))
    return FileDataset(**vars(plain), source=path, options=options)


def _path(source: FileName) -> str:
    if not isinstance(source, str | PathLike):
        raise UserError(f"{source!r:.60} is neither a file name nor a result of pta.read.")
    return expanduser(source)  # noqa: PTH111


def as_gold(gold: Dataset | FileName) -> Dataset:
    return gold if isinstance(gold, Dataset) else read(gold)


def as_output(output: Dataset | FileName, gold: Dataset) -> Dataset:
    if not isinstance(output, Dataset):
        return read_output(_path(output), gold)
    if not isinstance(output, FileDataset) or output.options.get("output"):
        return output
    options = output.options.copy()
    options.update({"output": True, "language": options.get("language") or gold.language})
    return read(output.source, **options)


def read_output(source: str, gold: Dataset) -> FileDataset:
    """The choices made for the gold standard's file are used only where the output is unclear."""
    options = gold.options if isinstance(gold, FileDataset) else ReadingOptions()
    own = ReadingOptions(
        output=True,
        language=gold.language,
        output_layer=options.get("output_layer"),
        knowledge_base=options.get("knowledge_base"),
        absent_texts=options.get("absent_texts"),
    )
    while True:
        try:
            return read(source, **own)
        except UnclearColumns as error:
            columns = options.get("columns")
            # Columns without a score were not meant for a file that has one.
            if "columns" in own or not columns or error.table.columns.scored > columns.scored:
                advice = "`pta convert --as-output --columns` can do so for this file."
                raise UserError(f"{error} {advice}") from error
            own["columns"] = columns
        except UnclearChoice as error:
            if error.name == "layer":
                raise UserError(f"{error}\n{error.advice('--output-layer')}") from error
            if error.name in own or not options.get(error.name):
                raise
            own[error.name] = options[error.name]
