"""The learner as a built-in annotator. Its package loads SciPy, so it is imported where used."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, cast

from msgspec.structs import replace

from annotators.core.annotation import Answer, Call, Reply
from annotators.core.annotator import Annotator, Labelled, Spent, Wrapper
from annotators.core.errors import DeadEnd, UserError
from annotators.core.parameters import Settings
from annotators.knowledge.entities import resolve_nothing
from annotators.knowledge.type_mapping import TypeMapping, retyped
from annotators.knowledge.vocabulary import Concept
from annotators.local.course import Course, Fit, OnProgress
from annotators.local.learned_annotator import (
    NAME,
    TITLE,
    Conventions,
    LearnedAnnotator,
    parameters_for,
)

if TYPE_CHECKING:
    from annotators.local.learner import Model


class LearningAnnotator(Annotator):
    """The learner before it has learned. `sources` are the annotators that it may combine."""

    name, title = NAME, TITLE
    parameters = parameters_for("keyword")
    imitates, scheme = True, None

    def __init__(self, sources: Mapping[str, Annotator] = {}) -> None:
        for name, one in sources.items():
            if isinstance(one, LearningAnnotator):
                raise UserError(f"{name} cannot be combined with itself. Choose others.")
        self.sources = dict(sources)
        self.version = "+".join([self.version, *(one.version for one in sources.values())])
        self.learned_from = frozenset().union(*(one.learned_from for one in sources.values()))
        self.notes = [f"{name}: {note}" for name, one in sources.items() for note in one.notes]

    def read_in(self, language: str) -> None:
        self.language = language

    def annotate(self, text: str, request: Settings) -> Reply:
        raise DeadEnd(f"{self.title} has to learn first. Tune it on a gold standard.")

    def fit(self, texts: Sequence[Labelled]) -> Annotator:
        """For direct use. A run makes a `LearnerCourse`, which knows its match mode."""
        labels = [label for text in texts for label in text.labels]
        if self.sources:
            raise UserError('To combine annotators, use pta.tune(gold, "learner", combine=[...]).')
        linked = any(label.entity for label in labels)
        if 2 * sum(label.start is not None for label in labels) > len(labels):
            typed = any(label.type for label in labels)
            conventions = Conventions("span" if linked else "typed" if typed else "spot")
        else:
            conventions = Conventions("entity" if linked else "keyword")
        course = LearnerCourse(self, texts, Conventions(conventions.match, self.language))
        return course.learn(range(len(texts)), lambda done: None).annotator

    @property
    def usage(self) -> Spent:
        spent = [one.usage for one in self.sources.values()]
        return Spent(*(sum(getattr(one, f) for one in spent) for f in Spent.__struct_fields__))

    def caveat(self, gold_format: str) -> str:
        caveats = dict.fromkeys(one.caveat(gold_format) for one in self.sources.values())
        return " ".join(filter(None, caveats))


class LearnerCourse(Course):
    """The work that needs no labels is done once, and out-of-fold replies come with each fit.

    Entities in `texts` and in the sources' `replies` have been resolved. `map_types` learns
    each source's type mapping from the texts at some places.
    """

    def __init__(
        self,
        annotator: Annotator,
        texts: Sequence[Labelled],
        conventions: Conventions,
        groups: Sequence[int] | None = None,
        concepts: Sequence[Concept] = (),
        replies: Mapping[str, Sequence[Reply]] = {},
        seed: int = 0,
        map_types: Callable[[Sequence[int]], dict[str, TypeMapping]] = lambda places: {},
    ) -> None:
        super().__init__(copy(annotator), texts, groups or ())
        conventions.declare_on(self.annotator)
        self._conventions = conventions
        # Fits are tested on the replies that were given here, so no source is asked twice.
        self._stored = {
            name: Remembered(
                annotator.sources[name],
                {one.text: reply for one, reply in zip(texts, own, strict=True)},
            )
            for name, own in replies.items()
        }
        self._replies, self._map_types = replies, map_types
        self._lesson = texts, conventions.match, conventions.language, groups, concepts
        self._seed = seed
        self._ready: tuple[dict[str, TypeMapping], Any] | None = None

    def _conventions_for(self, places: Sequence[int]) -> Conventions:
        return replace(self._conventions, source_types=self._map_types(places))

    def _learner(self, conventions: Conventions) -> Any:
        """It is made anew only for other type mappings, which is seldom."""
        from annotators.local.learner import Learner, Lesson

        types = conventions.source_types
        if not self._ready or self._ready[0] != types:
            replies = {
                name: [retyped(reply, types[name]) for reply in own] if name in types else own
                for name, own in self._replies.items()
            }
            self._ready = types, Learner(Lesson(*cast(Any, (*self._lesson, replies, self._seed))))
        return self._ready[1]

    def learn(self, places: Sequence[int], on_progress: OnProgress) -> Fit:
        conventions = self._conventions_for(places)
        model, replies = self._learner(conventions).learn(places, on_progress)
        texts = [self._texts[place].text for place in places]
        out_of_fold = Remembered(self.annotator, dict(zip(texts, replies, strict=True)))
        return Fit(self._fitted(model, conventions), out_of_fold)

    def final(self, tested: Annotator, on_progress: OnProgress) -> Annotator:
        like = cast(LearnedAnnotator, tested)
        model = self._learner(like.conventions).refit(like.model, on_progress)
        return self._fitted(model, like.conventions)

    def gains(self, places: Sequence[int], on_progress: OnProgress) -> Mapping[str, float]:
        found = self._learner(self._conventions_for(places)).contributions(places, on_progress)
        return {name: contribution.adds for name, contribution in found.items()}

    def _fitted(self, model: "Model", conventions: Conventions) -> Annotator:
        return LearnedAnnotator(model, conventions, self._stored, resolve=resolve_nothing)

    def for_new_texts(self, fitted: Annotator) -> Annotator:
        learned = cast(LearnedAnnotator, fitted)
        ready = LearnedAnnotator(learned.model, learned.conventions, self.annotator.sources)
        ready.title = self.annotator.title
        return ready


class Remembered(Wrapper):
    """Gives the replies that an annotator has given before, whatever the request values."""

    def __init__(self, like: Annotator, replies: Mapping[str, Reply]) -> None:
        super().__init__(like)
        self._replies = replies

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        return [self._replies[call.text] for call in calls]
