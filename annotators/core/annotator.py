"""The one interface of web services, built-in annotators, recorded outputs and users' functions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from time import monotonic
from typing import Literal, Protocol

from msgspec import Struct

from annotators.core.annotation import Annotation, Answer, Call, Rejection, Reply, Scheme
from annotators.core.directory import Directory
from annotators.core.faults import Fault
from annotators.core.parameters import Parameter, Settings, passes, request_values

Task = Literal["SA", "NE", "KW"]
TASKS: dict[Task, str] = {"SA": "Semantic annotation", "NE": "Named entities", "KW": "Keywords"}
TEST_TEXT = "Albert Einstein studied physics in Zurich and later taught in Berlin."


class Spent(Struct):
    """What an annotator's answers have cost so far. Stored and recorded replies cost nothing."""

    calls: int = 0
    tokens: int = 0
    seconds: float = 0
    # In US dollars, for language models that have prices.
    cost: float = 0


class Labelled(Protocol):
    """A text of a gold standard."""

    @property
    def text(self) -> str: ...

    @property
    def labels(self) -> Sequence[Annotation]: ...


class Annotator(ABC):
    """A new one declares what differs from the values here, and writes `annotate`.

    One that learns from labelled texts also writes `fit`.
    """

    name: str = "own"
    title: str = "Your annotator"
    task: Task = "SA"
    parameters: tuple[Parameter, ...] = ()
    language: str = "en"
    # Work is resumed, and stored replies are reused, only under the same version.
    version: str = "1"
    # Used instead of `version` for stored replies, if they stay valid when the parameters change.
    reply_version: str = ""

    gives_offsets: bool = True
    # How its replies name entities; None where they name none.
    scheme: Scheme | None = "title"
    # The types that it gives, and how often if that is known.
    types: Mapping[str, int] = {}
    # Whether it gives types that it cannot list beforehand.
    unlisted_types: bool = False
    # Whether it gives whatever the labels that it learns from have, in place of the three above.
    imitates: bool = False
    # The annotators that it asks about each text, by the names that it knows them by.
    sources: Mapping[str, "Annotator"] = {}
    # The request values that the learner asks it with, where they are not its defaults.
    source_request: Settings = {}
    # Traces of the texts that it was fitted on. No run or comparison scores it on these.
    learned_from: frozenset[str] = frozenset()

    # Whether its calls cost nothing but this machine's time.
    free: bool = True
    # Whether it only repeats what a system once answered, and so cannot take new texts.
    recorded: bool = False
    # Whether one call for a text gives its replies for all request values.
    one_pass: bool = False
    # How many calls `answer` should get at a time, at least.
    batch_size: int = 1
    # What a result has to say about its replies.
    notes: Sequence[str] = ()
    # Why no reply is coming at the moment, if none is.
    trouble: str = ""

    @abstractmethod
    def annotate(self, text: str, request: Settings) -> Reply:
        """The unfiltered reply for these request values. Several threads may call it at once."""

    def fit(self, texts: Sequence[Labelled]) -> "Annotator":
        """A new annotator with the same parameters, which has learned from these texts only.

        It leaves this one as it is, and gives the same annotator for the same texts.
        """
        return self

    @property
    def gives_types(self) -> bool:
        return bool(self.types) or self.unlisted_types

    @property
    def learns(self) -> bool:
        return type(self).fit is not Annotator.fit

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        """In the calls' order. A failure that is not one text's fault is raised."""
        began = monotonic()
        answers = [self._answer_one(call) for call in calls]
        self.usage.calls += len(calls)
        self.usage.seconds += monotonic() - began
        return answers

    def _answer_one(self, call: Call) -> Answer:
        try:
            return self.annotate(call.text, call.request)
        except Fault as fault:
            # This raises too, unless the text is to blame.
            self.annotate(TEST_TEXT, call.request)
            return Rejection(str(fault))

    def call(self, text: str, settings: Settings, place: int | None = None) -> Call:
        return Call(request_values(self.parameters, settings), text, place)

    def keep(self, reply: Reply, settings: Settings) -> list[Annotation]:
        """What is left of a reply after the filters."""
        return [found for found in reply if passes(found.scores, self.parameters, settings)]

    def apply(self, texts: Sequence[str], settings: Settings) -> list[list[Annotation] | Rejection]:
        """Each text's annotations at these settings."""
        answers = self.answer([self.call(text, settings) for text in texts])
        return [one if isinstance(one, Rejection) else self.keep(one, settings) for one in answers]

    @cached_property
    def usage(self) -> Spent:
        return Spent()

    @property
    def namings(self) -> Mapping[str, int]:
        """Its entities by "SCHEME|LANGUAGE"."""
        language = self.language if self.scheme in ("title", "pageid") else ""
        return {f"{self.scheme}|{language}": 1} if self.scheme else {}

    def read_in(self, language: str) -> None:  # noqa: B027
        """Tells it the language of the texts. Most annotators are set up for one, and ignore it."""

    def look_for(self, types: Collection[str]) -> None:
        """Tells it, and its sources, the gold standard's types. Most have types of their own."""
        for source in self.sources.values():
            source.look_for(types)

    def check_ready(self) -> None:  # noqa: B027
        """Raises a UserError if it is sure to fail. This makes no call and loads no model."""

    def cannot_take(self, text: str) -> str | None:
        """Why the text is refused without a call, if it is."""
        return None

    def caveat(self, gold_format: str) -> str:
        """What a reader of its scores on such a gold standard has to know, if anything."""
        return ""

    @property
    def directory(self) -> Callable[[], Directory] | None:
        """Opens the place where its own entities can be looked up, if it has one."""
        return None


class Wrapper(Annotator):
    """Looks like another annotator, and answers in its own way."""

    def __init__(self, inner: Annotator) -> None:
        self.inner = inner
        for declared in Annotator.__annotations__:
            setattr(self, declared, getattr(inner, declared))

    def annotate(self, text: str, request: Settings) -> Reply:
        [answer] = self.answer([Call(request, text)])
        if isinstance(answer, Rejection):
            raise Fault("refused", answer.reason)
        return answer

    @abstractmethod
    def answer(self, calls: Sequence[Call]) -> list[Answer]: ...

    def look_for(self, types: Collection[str]) -> None:
        before = self.inner.parameters
        self.inner.look_for(types)
        if self.inner.parameters != before:
            self.parameters, self.types = self.inner.parameters, self.inner.types

    def caveat(self, gold_format: str) -> str:
        return self.inner.caveat(gold_format)

    @property
    def directory(self) -> Callable[[], Directory] | None:
        return self.inner.directory
