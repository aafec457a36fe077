"""Saved annotators for scripts."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from annotators import registry
from annotators.core.annotator import Annotator
from annotators.core.errors import UserError
from annotators.core.set_up import SetUp
from pta_site.scripting import installation
from pta_site.scripting.annotators import live_annotator
from pta_site.scripting.reading import FileName
from tuning.gold.batch import quoted
from tuning.gold.dataset import Dataset
from tuning.gold.recorded import RecordedOutput
from tuning.workflows.annotate import TunedAnnotator
from tuning.workflows.saved.reading import SavedFile, read
from tuning.workflows.saved.restoring import Restorer, to_be_given

Own = Annotator | Dataset
Tell = Callable[[str], None]


def load(path: FileName, *given: Own | Mapping[str, Own]) -> TunedAnnotator:
    """A saved annotator. A file holds no code and no output, so give these again if it used any.

    Several are known by their names, or give a dictionary from the saved names to them.
    """
    saved = read(Path(path))
    named: list[tuple[str, Annotator]] = []
    for one in given:
        pairs = one.items() if isinstance(one, Mapping) else [(getattr(one, "name", ""), one)]
        named += [(name, _answering(own, saved)) for name, own in pairs]
    advice = (
        "Pass each one in when you load the file: pta.load(FILE, it), or pta.load(FILE, {NAME: "
        "it, ...})."
    )
    return restore(saved, named, advice, logging.getLogger("pta").warning)


def restore(
    saved: SavedFile, named: Sequence[tuple[str, Annotator]], advice: str, tell: Tell
) -> TunedAnnotator:
    """`advice` says how to give what the file cannot hold."""
    needed, given = to_be_given(saved), dict(named)
    if len(needed) == len(named) == 1:
        given = dict(zip(needed, given.values(), strict=True))
    if missing := [part for name, part in needed.items() if name not in given]:
        kinds = {"own": "the Python annotator", "recorded": "a new output of"}
        wanted = " and ".join(f"{kinds[part.kind]} {quoted(part.name)}" for part in missing)
        raise UserError(
            f"This saved annotator needs {wanted}, which cannot be saved in a file. {advice}"
        )
    for name in sorted(given.keys() - needed.keys()):
        tell(f"This saved annotator does not need {quoted(name)}, so it is ignored.")
    endpoint, model = partial(_endpoint, tell=tell), installation.model_at_hand
    restorer = Restorer(saved, endpoint, model, given, tell, installation.online)
    return TunedAnnotator(*restorer.restore(), saved.contents.origin, saved.contents.type_mapping)


def _endpoint(name: str, language: str, tell: Tell) -> SetUp:
    if registry.model_name(name):
        # As an endpoint's name, this would download the model.
        raise UserError("The file is damaged. Save or download it again.")
    found = installation.endpoint(name, language, tell)
    if found.outside_host:
        tell(f"This saved annotator sends the texts to {found.outside_host}.")
    return found


def _answering(own: Own, saved: SavedFile) -> Annotator:
    if isinstance(own, Dataset):
        return RecordedOutput.of(own, own.documents)
    return live_annotator(own, saved.contents.origin.language)
