"""One recorded output against a gold standard."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotators.core.annotation import SCORE, Annotation
from annotators.core.errors import UserError
from annotators.core.parameters import RANK
from annotators.core.spool import spooled
from annotators.knowledge.entities import Resolve, renamed
from annotators.knowledge.type_mapping import TypeMapping
from tuning.gold.document import Document
from tuning.gold.scores import within
from tuning.scoring.counts import ANNOTATIONS, GOLD, KNOWN_MISTAKES, MATCHED, count
from tuning.scoring.measures import Scores, macro, micro
from tuning.scoring.modes import LINKING, Matching, Mode
from tuning.scoring.namings import Namings, with_resolved_labels
from tuning.scoring.type_learning import TypeChoices, TypeLearner, mapping_of
from tuning.scoring.types import TypeCounts, by_type


class Evaluation(Struct, frozen=True):
    tp: int
    fp: int
    fn: int
    # The false positives that are labelled incorrect.
    known_mistakes: int
    micro: Scores
    macro: Scores
    match: Mode
    whole_words: bool
    texts: int
    # Texts that the output has no answer for, and that are not scored: by id, or else by number.
    missing: list[str]
    # Limits of these scores, as sentences.
    notes: list[str]
    # Empty in every mode but "typed".
    types: dict[str, TypeCounts] = {}
    # What the output's types became, where a mapping was given or learned, and why.
    type_mapping: TypeMapping = {}
    type_choices: TypeChoices = {}


def evaluation_of(
    gold: Sequence[Document],
    outputs: Sequence[Document | None],
    matching: Matching,
    resolve: Resolve,
    threshold: float | None = None,
    top: int | None = None,
    types: TypeLearner | None = None,
) -> Evaluation:
    """`outputs` are paired with the gold texts already."""
    missing = [place for place, output in enumerate(outputs) if not output]
    given = (a for output in outputs if output for a in output.labels)
    if threshold is not None and not any(SCORE in a.scores for a in given):
        raise UserError("The output has no scores to apply a threshold to. Leave --threshold out.")
    left_out = set(missing)
    documents = spooled(text for place, text in enumerate(gold) if place not in left_out)
    answers: Sequence[Sequence[Annotation]] = spooled(
        [a for a in output.labels if _stays(a, threshold, top)] for output in outputs if output
    )
    choices: TypeChoices = {}
    if types:
        answers, choices = types.retype_in_parts(documents, answers)
    if matching.mode in LINKING:
        documents = with_resolved_labels(documents, resolve, matching.language)
        answers = renamed(answers, resolve, matching.language)
    namings = Namings(matching)
    namings.add((text.labels for text in documents), answers)
    counts = np.array([count(*pair, matching) for pair in zip(documents, answers, strict=True)])
    total = counts.sum(axis=0).tolist()
    return Evaluation(
        tp=total[MATCHED],
        fp=total[ANNOTATIONS] - total[MATCHED],
        fn=total[GOLD] - total[MATCHED],
        known_mistakes=total[KNOWN_MISTAKES],
        micro=micro(counts),
        macro=macro(counts),
        match=matching.mode,
        whole_words=matching.whole_words,
        texts=len(documents),
        missing=[gold[p].id or f"text {p + 1}" for p in missing],
        notes=namings.notes(),
        types=by_type(zip(documents, answers, strict=True), matching),
        type_mapping=mapping_of(choices),
        type_choices=choices,
    )


def _stays(annotation: Annotation, threshold: float | None, top: int | None) -> bool:
    scores = annotation.scores
    return (threshold is None or within(scores, threshold)) and (top is None or scores[RANK] <= top)
