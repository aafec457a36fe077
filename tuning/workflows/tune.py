"""Finds an annotator's best settings for a gold standard."""

from collections.abc import Callable, Collection, Mapping
from copy import copy
from dataclasses import dataclass

from msgspec.structs import replace

from annotators.core.annotation import Annotation
from annotators.core.annotator import Annotator
from annotators.core.directory import Online
from annotators.knowledge.type_mapping import TypeMapping
from annotators.local.learned_annotator import LearnedAnnotator
from annotators.local.learning_annotator import LearningAnnotator
from annotators.services.chat.kind import needs_brief
from tuning.gold.dataset import Dataset
from tuning.scoring.modes import Matching
from tuning.search.answers import held_out_answers
from tuning.search.briefing import briefed, outlined
from tuning.search.learning import Teaching
from tuning.search.options import Options
from tuning.search.problem import Saved, TuningProblem, needs_type_mapping
from tuning.search.prompting import Prompting
from tuning.search.result import Result
from tuning.search.screened import Screened
from tuning.search.tune import OnStep, search_and_test
from tuning.workflows.annotate import TunedAnnotator
from tuning.workflows.matching import resolver
from tuning.workflows.pace import TIMED, Pace, pace, priced_pace
from tuning.workflows.screening import tune_briefly
from tuning.workflows.seen_links import refuse_seen_links


@dataclass(frozen=True)
class Tuned:
    # Its annotator answers each held-out text as it did in the test.
    problem: TuningProblem
    result: Result
    # What a reader of the scores has to know, if anything.
    caveat: str
    # The annotator to use. One that learns has been fitted on all texts.
    final: Annotator
    # The annotator as it was handed in, which knows what the tuning has used.
    given: Annotator

    @property
    def annotator(self) -> TunedAnnotator:
        result = self.result
        return TunedAnnotator(
            self.final, result.decision.parameters, type_mapping=result.type_mapping
        )

    def pace(self) -> Pace:
        places = [place for fold in self.result.folds for place in fold.texts]
        texts = [self.problem.documents[place].text for place in places[:TIMED]]
        if self.result.prices:
            return priced_pace(self.given, self.result.prices, texts)
        return pace(self.final, texts)

    def held_out_answers(self, found: bool) -> dict[int, list[Annotation]]:
        """By the text's place, with the settings `found` or the default."""
        return held_out_answers(self.problem, self.result, found)


def _with_sources(annotator: Annotator, brief: Callable[[Annotator], Annotator]) -> Annotator:
    """A learner whose language models have been told of the gold standard."""
    sources = annotator.sources
    if not isinstance(annotator, LearningAnnotator) or not any(map(needs_brief, sources.values())):
        return annotator
    learner = copy(annotator)
    learner.sources = {name: brief(one) for name, one in sources.items()}
    return learner


def tune(
    gold: Dataset,
    annotator: Annotator,
    matching: Matching,
    options: Options,
    online: Online,
    *,
    inherited: Collection[str] = (),
    current: Saved | None = None,
    screened: Screened | None = None,
    type_corrections: TypeMapping | None = None,
    source_corrections: Mapping[str, TypeMapping] = {},
    checkpoint: bytes | None = None,
    on_step: OnStep = lambda checkpoint, progress: None,
) -> Tuned:
    """`inherited` are the traces of the texts that shaped `options.start`."""
    refuse_seen_links(gold, annotator)
    naming = _with_sources(
        outlined(annotator, gold, matching), lambda one: outlined(one, gold, matching)
    )
    resolve = gold.resolving(resolver(gold.profile, naming, matching, online))
    inherited = frozenset(inherited) | annotator.learned_from
    problem = TuningProblem(
        gold.documents,
        annotator,
        matching,
        resolve,
        inherited,
        current,
        maps_types=needs_type_mapping(annotator, matching),
        type_corrections=type_corrections or {},
        source_corrections=source_corrections,
    )
    caveat = annotator.caveat(gold.reading.format)
    if needs_brief(annotator):
        prompting = Prompting(problem, gold, options, checkpoint, on_step)
        result, final = prompting.conclude()
        return Tuned(replace(problem, annotator=prompting.tested), result, caveat, final, annotator)
    if annotator.learns:
        learner = _with_sources(annotator, lambda one: briefed(one, problem, gold, options.seed))
        problem = replace(problem, annotator=learner)
        teaching = Teaching(problem, gold, options, checkpoint, on_step)
        result, final = teaching.conclude(teaching.test())
        if isinstance(final, LearnedAnnotator):
            final.online = online
        return Tuned(replace(problem, annotator=teaching.tested), result, caveat, final, annotator)
    if screened and screened.stopped:
        result = tune_briefly(problem, options, screened.texts, checkpoint, on_step)
    else:
        result = search_and_test(problem, options, checkpoint, on_step)
    return Tuned(problem, replace(result, screened=screened), caveat, annotator, annotator)
