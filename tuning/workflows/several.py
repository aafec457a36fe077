"""Tunes several annotators one after the other, and gives one answer."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from annotators.core.annotator import Annotator
from annotators.core.directory import Online
from annotators.knowledge.type_mapping import TypeMapping
from annotators.local.learning_annotator import LearningAnnotator
from tuning.gold.dataset import Dataset
from tuning.scoring.modes import Matching
from tuning.search.options import Options
from tuning.search.result import Progress
from tuning.workflows.allowances import for_combining, for_tuning
from tuning.workflows.best import Answer, choose
from tuning.workflows.screening import screen
from tuning.workflows.suiting import combines_freely
from tuning.workflows.tune import Tuned, tune


class Several(NamedTuple):
    tuned: dict[str, Tuned]
    # None where the annotators cannot be ranked.
    answer: Answer | None


def tune_several(
    gold: Dataset,
    annotators: Mapping[str, Annotator],
    matching: Matching,
    options: Options,
    online: Online,
    *,
    in_full: bool = False,
    type_corrections: TypeMapping | None = None,
    on_progress: Callable[[str, float], None] = lambda phase, fraction: None,
) -> Several:
    """The annotators go by the names that a learner among them knows its sources by."""
    # All share one split, so that none is chosen on a text that another is tested on.
    inherited = frozenset().union(*(one.learned_from for one in annotators.values()))
    screened = {}
    if len(annotators) > 1 and not in_full:
        corrections = dict.fromkeys(annotators, type_corrections or {})
        screened = screen(
            gold, annotators, matching, options, online, inherited, type_corrections=corrections
        )
    hopeless = {name for name, one in screened.items() if one.hopeless}
    entrants = {name: _with_sources(one, annotators, hopeless) for name, one in annotators.items()}
    combined = {name for one in entrants.values() for name in one.sources}
    tuned, texts = {}, len(gold.documents)
    for done, (name, annotator) in enumerate(entrants.items()):
        allowed = for_tuning(options, annotator, texts, screened.get(name), name in combined)
        also_tuned = [one for key, one in annotator.sources.items() if key in entrants]

        def report(_: bytes, now: Progress, name: str = name, done: int = done) -> None:
            phase = f"{name}: {now.phase}" if len(annotators) > 1 else now.phase
            on_progress(phase, (done + now.fraction) / len(annotators))

        tuned[name] = tune(
            gold,
            annotator,
            matching,
            for_combining(allowed, also_tuned, texts),
            online,
            inherited=inherited,
            screened=screened.get(name),
            type_corrections=type_corrections,
            on_step=report,
        )
    return Several(tuned, choose({name: one.result for name, one in tuned.items()}, options.beta))


def _with_sources(
    annotator: Annotator, others: Mapping[str, Annotator], hopeless: set[str]
) -> Annotator:
    if not isinstance(annotator, LearningAnnotator):
        return annotator
    sources = annotator.sources or {n: one for n, one in others.items() if combines_freely(one)}
    learner = LearningAnnotator({n: one for n, one in sources.items() if n not in hopeless})
    learner.read_in(annotator.language)
    return learner
