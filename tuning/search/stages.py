"""The search for an annotator that learns: each of a plan's searches has a fit of its own."""

from collections.abc import Callable, Sequence
from functools import cache

from msgspec.structs import replace

from annotators.core.annotation import Answer, Call
from annotators.core.annotator import Annotator, Wrapper
from annotators.local.course import ByText, Course, Fit
from tuning.search import budget
from tuning.search.options import Options
from tuning.search.plan import SearchPlan
from tuning.search.pool import Pool
from tuning.search.problem import TuningProblem
from tuning.search.search import Scope
from tuning.search.space import Space
from tuning.search.tune import OnStep, Tuner

# At this level, a one-sided test passes whenever the mean gain is above zero.
ANY_GAIN = 0.5


class LearningPlan(SearchPlan):
    """Replies depend on the labels, so folds share none, and each gets its part of the calls."""

    def __init__(self, problem: TuningProblem, space: Space, options: Options) -> None:
        super().__init__(problem, space, options)
        split, calls = self.split, budget.total_calls(options)
        if not split.crossed:
            return
        self.table_requests, self.table_texts, self._among = [], [], split.order
        requests = min(self._finalists, space.request_count, len(self.variants) + 1)
        affordable = calls * budget.HELD_OUT_CALLS / requests / split.folds
        most = max(1, int(min(affordable, len(split.order))))
        self.held_out = [split.held_out(fold, split.order)[:most] for fold in range(split.folds)]
        self.held_out_calls = requests * sum(map(len, self.held_out))
        self.limit = max(1, (calls - self.held_out_calls) / self.searches)

    def scope(self, number: int) -> Scope:
        scope = replace(super().scope(number), finalists=self._finalists)
        # The learner's default threshold can do worse than the annotators that it combines do
        # untouched, so any gain is enough to leave it.
        return replace(scope, level=ANY_GAIN) if self.problem.annotator.sources else scope

    def learning_texts(self, number: int) -> list[int]:
        """The texts that a search's annotator is fitted on."""
        split = self.split
        return split.tuning(number - split.crossed, split.order) if number else self.tuning

    def tests(self) -> list[tuple[int, list[int]]]:
        """Each fold's search, and its held-out texts."""
        return list(enumerate(self.held_out, self.split.crossed))


class Rationed(Wrapper):
    """Counts as not free, since a test on all texts would take three fits in place of one."""

    def __init__(self, like: Annotator, answering: Callable[[], Annotator]) -> None:
        super().__init__(like)
        self.free, self._answering = False, answering

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        return self._answering().answer(calls)


class Repeating(Wrapper):
    """Answers a call again without asking again."""

    def __init__(self, inner: Annotator) -> None:
        super().__init__(inner)
        self._answers: dict[tuple[str, str], Answer] = {}

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        keys = [(repr(sorted(call.request.items())), call.text) for call in calls]
        new = {key: call for key, call in zip(keys, calls, strict=True) if key not in self._answers}
        self._answers.update(zip(new, self.inner.answer([*new.values()]), strict=True))
        return [self._answers[key] for key in keys]


class StagedTuner(Tuner):
    planner = LearningPlan
    plan: LearningPlan

    def _after_search(self) -> None:
        self.pool.forget()


class LearningTuner(StagedTuner):
    """A search sees out-of-fold replies. After the last, each text's own fold answers it.

    No fit is in a checkpoint: the same texts give the same one again.
    """

    def __init__(
        self,
        problem: TuningProblem,
        course: Course,
        options: Options,
        on_step: OnStep,
        on_learning: Callable[[], None],
    ) -> None:
        @cache
        def fit_for(number: int) -> Fit:
            return course.learn(self.plan.learning_texts(number), lambda done: on_learning())

        def tester(text: str) -> Annotator:
            return fit_for(folds[text] + self.plan.split.crossed).annotator

        def answering() -> Annotator:
            number = len(self.saved.choices)
            return fit_for(number).out_of_fold if number < self.plan.searches else self.tested

        self.fit_for = fit_for
        # Answers the texts that are held out, each by an annotator that has not seen it.
        self.tested = Repeating(ByText(course.annotator, tester))
        problem = replace(problem, annotator=Rationed(course.annotator, answering))
        super().__init__(Pool(problem, Space(course.annotator.parameters)), options, on_step)
        texts = zip(problem.documents, self.plan.split.fold_of.tolist(), strict=True)
        folds = {document.text: fold for document, fold in texts if fold >= 0}
