"""The annotations behind a result's scores."""

from annotators.core.annotation import Annotation, Rejection
from annotators.knowledge.type_mapping import retyped
from tuning.search.problem import TuningProblem
from tuning.search.result import Result


def held_out_answers(
    problem: TuningProblem, result: Result, found: bool
) -> dict[int, list[Annotation]]:
    """By the text's place, with the settings `found` or the default. The replies are all stored."""
    answers = {}
    for fold in result.folds:
        settings = fold.recommended if found else result.default.parameters
        texts = [problem.documents[place].text for place in fold.texts]
        for place, kept in zip(fold.texts, problem.annotator.apply(texts, settings), strict=True):
            if not isinstance(kept, Rejection):
                answers[place] = retyped(kept, fold.type_mapping)
    return answers
