"""The ways in which a script can name an annotator."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from annotators import registry
from annotators.core.annotator import Annotator
from annotators.core.errors import UserError
from annotators.local.learning_annotator import LearningAnnotator
from pta_site.scripting.installation import embedder_for, endpoint, online
from pta_site.scripting.reading import FileName, as_output
from tuning.comparison.systems import distinct
from tuning.gold.dataset import Dataset
from tuning.gold.recorded import RecordedOutput
from tuning.workflows.annotate import TunedAnnotator
from tuning.workflows.suiting import suits
from tuning.workflows.usual_sources import LINKER, gains_from_embeddings, needs_linker

# A built-in annotator's or an endpoint's name, an annotator of one's own, or a recorded output.
Given = str | Annotator | Dataset


def annotator_for(given: Given, gold: Dataset) -> Annotator:
    if isinstance(given, Dataset):
        return RecordedOutput.of(gold.in_own_terms(as_output(given, gold)), gold.documents)
    made = live_annotator(given, gold.language)
    made.look_for(gold.profile.types)
    return made


def suiting(gold: Dataset) -> list[str]:
    """The names of the built-in annotators that suit a gold standard."""
    names = [
        name
        for name in registry.installed()
        if name in registry.BUILT_IN
        and suits(
            live_annotator(name, gold.language), gold.profile, gold.task, gold.language, online
        )
    ]
    if not names:
        raise UserError(
            f"No built-in annotator suits {gold.name}. Name an annotator or a recorded output."
        )
    return names


def combining(learner: Annotator, sources: Sequence[Given | FileName], gold: Dataset) -> Annotator:
    """The learner with these annotators and recorded outputs as its sources."""
    if isinstance(sources, str | PathLike | Annotator | Dataset | TunedAnnotator):
        sources = [sources]
    if not sources and isinstance(learner, LearningAnnotator) and not learner.sources:
        sources = _usual_sources(gold)
    if not sources:
        return learner
    if not isinstance(learner, LearningAnnotator):
        raise UserError(
            f"Only the learner can combine annotators. Choose it instead of {learner.title}."
        )
    made = [
        annotator_for(as_output(one, gold) if is_file(one) else one, gold)  # type: ignore[arg-type]
        for one in sources
    ]
    combined = LearningAnnotator(
        dict(zip(distinct([one.title for one in made]), made, strict=True))
    )
    combined.read_in(gold.language)
    return combined


def _usual_sources(gold: Dataset) -> Sequence[Given]:
    if gains_from_embeddings(gold.profile, gold.documents):
        return embedder_for(gold)
    linker = live_annotator(LINKER, gold.language)
    return [linker] * needs_linker(linker, gold.profile, gold.language, online)


def is_file(given: Given | FileName) -> bool:
    """Only a model's name has a dot or a slash, and a built-in annotator's is never a file's."""
    if not isinstance(given, str):
        return isinstance(given, PathLike)
    if registry.model_name(given):
        return False
    named = given.replace("-", "").replace("_", "").isalnum()
    return given not in registry.BUILT_IN and (not named or Path(given).exists())


def live_annotator(given: str | Annotator, language: str) -> Annotator:
    """A built-in one runs right here, and its replies are not stored."""
    if isinstance(given, str) and given not in registry.BUILT_IN:
        return endpoint(given, language, logging.getLogger("pta").warning)
    made: object = registry.adapter(given)() if isinstance(given, str) else given
    if isinstance(made, TunedAnnotator):
        raise UserError(
            f"{made.annotator.title} has been tuned already. To tune or combine it again, give "
            f"its name, “{made}”, or your own annotator. To score it, give it to pta.compare as "
            "it is."
        )
    if not isinstance(made, Annotator):
        raise UserError(
            f"{given!r:.60} is not an annotator. Give a name such as “rake”, an output from "
            "pta.read(...), or your function as pta.Function(function, parameters)."
        )
    made.read_in(language)
    return made
