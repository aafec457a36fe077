"""Each search learns the type mapping from its own tuning texts, before it begins."""

from collections.abc import Mapping, Sequence
from math import inf

from annotators.core.annotation import Reply
from annotators.knowledge.type_mapping import TypeMapping
from tuning.gold.document import Document
from tuning.scoring.type_learning import TypeChoices, TypeLearner, label_types, mapping_of
from tuning.search.goal import MACRO, target_of
from tuning.search.options import Options
from tuning.search.pool import Pair, Pool
from tuning.search.problem import TuningProblem
from tuning.search.search import Scope

MOST_TEXTS = 500
MOST_TEXTS_FOR_SOURCES = 2_000
# The mapping takes at most this share of a search's calls. The search can reuse their replies.
SHARE = 1 / 3


def affordable_texts(scope: Scope) -> list[int]:
    """Folds that share a table make no calls of their own."""
    _, in_table = scope.table
    return in_table or scope.texts[: max(1, int(min(MOST_TEXTS, SHARE * scope.limit)))]


def source_types(
    problem: TuningProblem,
    documents: Sequence[Document],
    replies: Mapping[str, Sequence[Reply]],
    places: Sequence[int],
) -> dict[str, TypeMapping]:
    """For each of the learner's sources, from the texts that it is about to learn from."""
    if problem.matching.mode != "typed" or not replies:
        return {}
    labelled = label_types(documents[place] for place in places)
    texts = {place: documents[place] for place in places[:MOST_TEXTS_FOR_SOURCES]}
    mappings = {}
    for name, source in problem.annotator.sources.items():
        # It weighs its sources' annotations itself, so only a type that is never right is left out.
        learner = TypeLearner(labelled, problem.matching, (), problem.corrections_of(name), inf)
        answered = ((text, replies[name][place]) for place, text in texts.items())
        mappings[name] = mapping_of(learner.learn(source.types, answered))
    return mappings


class Retyping:
    """`tuning` are the texts whose labels may be looked at, and `asked` those that may be sent."""

    def __init__(
        self,
        pool: Pool,
        options: Options,
        corrections: TypeMapping,
        tuning: Sequence[int],
        asked: Sequence[int],
    ) -> None:
        self._pool, problem = pool, pool.problem
        annotator, target = problem.annotator, target_of(options.goal or MACRO)
        beta = inf if target and target.measure == "recall" else options.beta
        labelled = label_types(problem.documents[place] for place in tuning)
        self._learner = TypeLearner(
            labelled, problem.matching, annotator.parameters, corrections, beta
        )
        needed = annotator.unlisted_types or self._learner.needs_texts(annotator.types)
        self._given = [*annotator.types, *(corrections if annotator.unlisted_types else ())]
        # To be bought before `learn`.
        self.pairs: list[Pair] = [(pool.space.default.request, p) for p in asked if needed]

    def learn(self) -> TypeChoices:
        return self._learner.learn(self._given, self._pool.answered(self.pairs))
