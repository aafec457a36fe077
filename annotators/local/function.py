"""A user's own Python function as an annotator."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from math import isfinite
from typing import get_args

from msgspec.structs import replace

from annotators.core.annotation import SCORE, Annotation, Reply, Scheme
from annotators.core.annotator import Annotator
from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.core.parameters import RANK, USUAL_THRESHOLDS, Parameter, Settings

# A keyword, a keyword with its score, or a whole annotation.
Found = str | tuple[str, float] | Annotation


class Function(Annotator):
    """Calls `function(text, **request values)`, which lists what it finds, the best first.

    Say what its annotations have besides their words: `offsets`, `entities` (named by "title",
    "pageid", "wikidata" or "uri") or `types`. With `free=False` its calls get a budget.
    """

    def __init__(
        self,
        function: Callable[..., Iterable[Found]],
        parameters: Sequence[Parameter] = (),
        *,
        offsets: bool = False,
        entities: Scheme | None = None,
        types: Sequence[str] = (),
        name: str = "",
        free: bool = True,
    ) -> None:
        _check_declared(function, parameters, entities)
        self._function, self.parameters, self.free = function, tuple(parameters), free
        self.name = self.title = name or str(getattr(function, "__name__", "function"))
        self.gives_offsets, self.scheme, self.types = offsets, entities, dict.fromkeys(types, 1)
        self.task = "SA" if entities else "NE" if offsets else "KW"
        self._filtered = {p.rule.field for p in parameters if p.rule} - {RANK}
        self._from_0_to_1 = {
            p.rule.field for p in parameters if p.rule and p.values is USUAL_THRESHOLDS
        }

    def read_in(self, language: str) -> None:
        self.language = language

    def annotate(self, text: str, request: Settings) -> Reply:
        found = self._function(text, **request)
        if isinstance(found, str) or not isinstance(found, Iterable):
            raise UserError(f"{self.name} has to return a list, but it returned {found!r:.60}.")
        if isinstance(found, Set):
            raise UserError(f"{self.name} returned a set. Return a list, with the best first.")
        found = found.items() if isinstance(found, Mapping) else found
        reply = []
        for rank, one in enumerate(map(self._annotation, found), 1):
            if fault := self._fault(one, text):
                raise UserError(f"{self.name} returned {one}, which {fault}.")
            scores = {field: float(score) for field, score in one.scores.items()}
            reply.append(replace(one, scores={RANK: rank} | scores))
        return reply

    def _annotation(self, found: Found) -> Annotation:
        match found:
            case Annotation():
                return found
            case str():
                return Annotation(mention=found)
            case (str(mention), score) if hasattr(score, "__float__"):
                return Annotation(mention=mention, scores={SCORE: float(score)})
        raise UserError(
            f"{self.name} returned {found!r:.60}. Each item has to be a keyword, a pair of "
            "a keyword and its score, or an Annotation."
        )

    def _fault(self, one: Annotation, text: str) -> str:
        """Reports anything that was not declared, because scoring would silently ignore it."""
        if one.start is None or one.end is None:
            if self.gives_offsets:
                return "has no start and end, although offsets=True"
        elif not 0 <= one.start < one.end <= len(text):
            return f"is not a span of its text of {counted(len(text), 'character')}"
        if one.entity and not self.scheme:
            return 'has an entity. Say how entities are named, for example with entities="title"'
        if one.type and one.type not in self.types:
            return "has a type that is not listed in types=[...]"
        if missing := self._filtered - one.scores.keys():
            return f"lacks the score “{min(missing)}” that a threshold needs"
        if not all(map(isfinite, one.scores.values())):
            return "has a score that is not a number"
        if not all(0 <= round(one.scores[field], 6) <= 1 for field in self._from_0_to_1):
            return "has a score outside 0 to 1. Give the threshold values that fit your scores"
        return ""


def _check_declared(function: object, parameters: object, entities: object) -> None:
    if not callable(function):
        raise UserError(f"{function!r:.60} is not a function. Give its name without brackets.")
    if not (isinstance(parameters, Sequence) and all(isinstance(p, Parameter) for p in parameters)):
        raise UserError(
            'Give the parameters as a list, such as [pta.option("size", [1, 2]), pta.threshold()].'
        )
    if len({one.name for one in parameters}) < len(parameters):
        raise UserError("Two parameters have the same name. Give each one a different name.")
    if entities and entities not in get_args(Scheme):
        raise UserError(f"entities has to be one of: {', '.join(get_args(Scheme))}.")
