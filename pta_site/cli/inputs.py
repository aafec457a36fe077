"""The gold standards, outputs and annotators that a command's arguments name."""

from annotators.core.annotator import Annotator
from annotators.core.english import counted
from annotators.local.learned_annotator import NAME as LEARNER
from pta_site.cli.terminal import print_note
from pta_site.scripting import installation, reading
from pta_site.scripting.annotators import is_file, live_annotator
from pta_site.scripting.reading import FileDataset
from tuning.gold.dataset import Dataset
from tuning.gold.read import ReadingOptions


def read_gold(source: str, options: ReadingOptions) -> FileDataset:
    return _noted(reading.read(source, **options))


def read_output(source: str, gold: Dataset) -> FileDataset:
    return _noted(reading.read_output(source, gold))


def endpoint(name: str, gold: Dataset) -> Annotator:
    """A command stores every reply, those of built-in annotators too. The learner has none."""
    if name == LEARNER:
        return live_annotator(name, gold.language)
    made = installation.endpoint(name, gold.language, print_note)
    made.look_for(gold.profile.types)
    return made


def source(name_or_file: str, gold: Dataset) -> Annotator | Dataset:
    return (read_output if is_file(name_or_file) else endpoint)(name_or_file, gold)


def _noted(dataset: FileDataset) -> FileDataset:
    if noted := len(dataset.reading.problems):
        print_note(
            f"{dataset.source}: {counted(noted, 'problem was', 'problems were')} found while "
            "reading. Run `pta inspect` for the list."
        )
    return dataset
