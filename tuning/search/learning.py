"""Tunes and tests an annotator that learns, and then fits it on all texts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from annotators.core.annotation import Reply
from annotators.core.annotator import Annotator
from annotators.core.errors import DeadEnd
from annotators.core.spool import spooled
from annotators.knowledge.entities import NIL, entity_key
from annotators.local.course import Course
from annotators.local.learned_annotator import Conventions
from annotators.local.learning_annotator import LearnerCourse, LearningAnnotator
from tuning.gold.dataset import Dataset
from tuning.gold.document import Document
from tuning.gold.profile import Profile
from tuning.scoring.groups import group_ids, traces
from tuning.scoring.namings import with_resolved_labels
from tuning.search.checks import check_options
from tuning.search.combining import ask_sources, combination, request_for
from tuning.search.curve import curve
from tuning.search.fitness import Fitness
from tuning.search.goal import MACRO, MICRO
from tuning.search.learned import Combination, Learning
from tuning.search.notes import ENDINGS, on_failures
from tuning.search.options import Options
from tuning.search.plan import with_goal
from tuning.search.problem import TuningProblem
from tuning.search.result import Progress, Result
from tuning.search.retyping import source_types
from tuning.search.split import split_texts
from tuning.search.stages import LearningTuner
from tuning.search.tune import OnStep, with_types

# Where each part of the work ends, as a share of the whole.
ASKED, TESTED, MEASURED = 0.1, 0.55, 0.7


def check_learning(annotator: Annotator, gold: Profile) -> None:
    """Refuses, without a call, what an annotator that learns is sure to fail on."""
    if annotator.learns and not gold.correct:
        raise DeadEnd(
            f"{annotator.title} learns from correct labels, and this gold standard has none. "
            "Add some, or choose another annotator."
        )
    for source in annotator.sources.values():
        source.check_ready()


class Teaching:
    """Making one asks the annotator's sources. Then come `test` and, if wanted, `conclude`.

    Exceptions from `on_step` pass through, and any checkpoint resumes to the same result.
    """

    def __init__(
        self,
        problem: TuningProblem,
        gold: Dataset,
        options: Options,
        checkpoint: bytes | None = None,
        on_step: OnStep = lambda checkpoint, progress: None,
    ) -> None:
        check_options(options)
        check_learning(problem.annotator, gold.profile)
        options = with_goal(options, problem.documents, problem.matching.mode, problem.inherited)
        self._micro = options.goal != MACRO
        # Sources are compared by F1, even where the goal is a least precision.
        self._judge = Fitness("direct", goal=MICRO if self._micro else MACRO)
        self._problem, self._on_step = problem, on_step
        self._checkpoint, self._progress = checkpoint or b"", Progress("", 0, 0, {})
        self._asked = ask_sources(
            problem.annotator.sources,
            problem.documents,
            options,
            lambda phase, done: self._report(phase, ASKED * done),
        )
        self._documents = spooled(problem.documents[place] for place in self._asked.places)
        self._course = self._course_on(self._documents, gold, options.seed)
        if isinstance(self._course, LearnerCourse):
            # Its own replies cost nothing, so the budget is for its sources alone.
            options = replace(options, budget=None)
        self._has_spare_calls = problem.annotator.free and options.budget is None
        split = None
        if len(self._documents) < len(problem.documents):
            # What one annotator of a run is tested on must not help to choose another.
            whole = split_texts(problem.documents, problem.inherited, options.seed)
            split = whole.of_part(self._asked.places)
        self._tuner = LearningTuner(
            replace(problem, documents=self._documents, current=None, split=split),
            self._course,
            replace(options, start=None),
            self._searched,
            lambda: self._report("Learning from the tuning texts"),
        )

    @property
    def tested(self) -> Annotator:
        """Answers each held-out text without having learned from it."""
        return self._tuner.tested

    def test(self) -> Result:
        tuner, places = self._tuner, self._asked.places
        if self._checkpoint:
            tuner.resume(self._checkpoint)
        tuner.search()
        result = replace(tuner.report(), learning=Learning(len(tuner.plan.tuning), []))
        result = with_types(tuner.pool.problem, result)
        # Where its replies cost nothing, the curve says better whether more would help.
        needless = ENDINGS.values() if self._has_spare_calls else ()
        notes = [note for note in result.notes if note not in needless]
        learned_from = traces(self._documents[place] for place in tuner.plan.tuning)
        return replace(
            result,
            folds=[replace(one, texts=[places[t] for t in one.texts]) for one in result.folds],
            shaped_by=sorted(learned_from | self._problem.inherited),
            tuning_texts=len(tuner.plan.tuning),
            left_out=self._asked.refused | {places[t]: why for t, why in result.left_out.items()},
            notes=[*notes, *self._notes()],
        )

    def conclude(self, result: Result) -> tuple[Result, Annotator]:
        """Adds the curve and the sources' scores. The annotator is fitted on all texts."""
        tuner, final = self._tuner, self._tuner.fit_for(0).annotator
        self._report("Measuring whether more texts would help", TESTED)
        points = curve(tuner, self._course, self._report) if self._has_spare_calls else []
        combined = self._combination(final)
        if not tuner.plan.split.crossed:
            final = self._course.final(
                final, lambda done: self._report("Learning from all texts", MEASURED + done * 0.3)
            )
        final = self._course.for_new_texts(final)
        final.learned_from = self._problem.inherited | traces(self._documents)
        learning = Learning(len(self._documents), points, combined, self._micro)
        failure_rate = self._sources_failure_rate(final)
        return replace(
            result,
            learning=learning,
            shaped_by=sorted(final.learned_from),
            notes=result.notes + on_failures(failure_rate),
            failure_rate=failure_rate or result.failure_rate,
        ), final

    def _sources_failure_rate(self, final: Annotator) -> float:
        """It fails wherever a source does that it has kept."""
        kept, documents = tuple(f"{name}: " for name in final.sources), self._problem.documents
        failed = sum(
            why.startswith(kept) and not final.cannot_take(documents[place].text)
            for place, why in self._asked.refused.items()
        )
        return failed / (failed + len(self._documents))

    def _course_on(self, documents: Sequence[Document], gold: Dataset, seed: int) -> Course:
        problem, groups = self._problem, group_ids(documents).tolist()
        annotator, matching, replies = problem.annotator, problem.matching, self._asked.replies
        if not isinstance(annotator, LearningAnnotator):
            return Course(annotator, documents, groups)
        labelled = with_resolved_labels(documents, problem.resolve, matching.language)
        conventions = Conventions(
            matching.mode,
            matching.language,
            gold.profile.namings,
            gold.profile.types,
            {name: request_for(source) for name, source in annotator.sources.items()},
            {},
            _aliases(replies.values(), problem),
            {} if gold.concepts else _names(labelled),
        )
        return LearnerCourse(
            annotator,
            labelled,
            conventions,
            groups,
            concepts=gold.concepts,
            replies={n: conventions.in_line(n, own, problem.resolve) for n, own in replies.items()},
            seed=seed,
            map_types=partial(source_types, problem, labelled, replies),
        )

    def _combination(self, fitted: Annotator) -> Combination | None:
        sources, tuner = self._problem.annotator.sources, self._tuner
        if not sources:
            return None
        self._report("Measuring what each annotator adds", (TESTED + MEASURED) / 2)
        gains = self._course.gains(tuner.plan.tuning, lambda done: self._report())
        return combination(
            tuner, sources, self._asked.replies, gains, fitted, self._judge, self._report
        )

    def _notes(self) -> Iterator[str]:
        asked = self._asked
        if asked.unasked:
            total = len(self._problem.documents)
            yield (
                f"The budget of calls covered {total - asked.unasked:,} of the {total:,} texts, "
                "so the others were not used. With more effort (a larger budget) the annotator "
                "learns from more texts."
            )
        if asked.refused:
            yield (
                f"{len(asked.refused):,} of the texts got no reply from one of the combined "
                "annotators. Such texts are not used for learning or scoring."
            )

    def _searched(self, checkpoint: bytes, progress: Progress) -> None:
        self._checkpoint, self._progress = (
            checkpoint,
            replace(progress, fraction=self._progress.fraction),
        )
        self._report(progress.phase, ASKED + (TESTED - ASKED) * progress.fraction)

    def _report(self, phase: str = "", fraction: float = 0) -> None:
        """A fit may run in the middle of a search's step, so the last checkpoint is given again."""
        now = self._progress
        self._progress = replace(
            now, phase=phase or now.phase, fraction=max(fraction, now.fraction)
        )
        self._on_step(self._checkpoint, self._progress)


def _aliases(replies: Iterable[Sequence[Reply]], problem: TuningProblem) -> dict[str, str]:
    given = {one.entity for own in replies for reply in own for one in reply if one.entity}
    keys = {entity_key(entity, problem.matching.language) for entity in given} - {NIL}
    resolved = problem.resolve(keys) if keys else {}
    return {key: to for key, to in sorted(resolved.items()) if key != to}


def _names(documents: Sequence[Document]) -> dict[str, str]:
    return {a.entity: a.name for one in documents for a in one.labels if a.entity and a.name}
