"""Scores one recorded output against a gold standard."""

import math
from collections.abc import Mapping

from msgspec.structs import replace

from annotators.core.directory import Online
from annotators.core.errors import UserError
from annotators.knowledge.type_mapping import checked
from tuning.gold.dataset import Dataset
from tuning.gold.outputs import absence_notes, pair_outputs
from tuning.scoring.evaluation import Evaluation, evaluation_of
from tuning.scoring.modes import Mode, choose_matching, fitting_modes
from tuning.scoring.type_learning import LEARNED_IN_PARTS, TypeLearner
from tuning.scoring.type_names import same_kind
from tuning.workflows.matching import check_typed, resolver

UNMAPPED = (
    "The gold standard and the annotations have different sets of types, so the scores may be too "
    "low. Map the types, let PTA learn the mapping, or choose the match mode “spot” to ignore them."
)


def evaluate(
    gold: Dataset,
    output: Dataset,
    online: Online,
    mode: Mode | None = None,
    whole_words: bool = False,
    threshold: float | None = None,
    top: int | None = None,
    type_mapping: Mapping[str, str | None] | None = None,
    learn_types: bool = False,
) -> Evaluation:
    """The output is scored as it is. Its types are mapped only on request."""
    if threshold is not None and math.isnan(threshold):
        raise UserError("The threshold is not a number. Give one such as 0.2.")
    if top is not None and top < 1:
        raise UserError("The number of annotations to keep must be at least 1.")
    if not gold.profile.labels:
        raise UserError(
            f"{gold.name} has no labels to score against. Give the gold standard first."
        )
    output = gold.in_own_terms(output)
    given, labelled = output.profile.types, gold.profile.types
    mapped, alike = bool(type_mapping) or learn_types, same_kind(labelled, given)
    if mapped:
        check_typed(mode := mode or "typed")
    elif not alike:
        fitting = fitting_modes(gold.profile, [output.profile])
        mode = mode or next((one for one in fitting if one != "typed"), None)
    matching = choose_matching(gold.profile, [output.profile], mode, whole_words, gold.language)
    corrections = checked(type_mapping or {}, given, labelled)
    types = TypeLearner(labelled, matching, corrections=corrections, from_texts=learn_types)
    resolve = resolver(gold.profile, output.profile, matching, online)
    outputs = pair_outputs(gold.documents, output.documents)
    result = evaluation_of(
        gold.documents, outputs, matching, resolve, threshold, top, types if mapped else None
    )
    notes = [*absence_notes(outputs), *result.notes]
    if any(choice.by == "texts" for choice in result.type_choices.values()):
        notes.append(LEARNED_IN_PARTS)
    elif matching.mode == "typed" and not (alike or mapped):
        notes.append(UNMAPPED)
    return replace(result, notes=notes)
