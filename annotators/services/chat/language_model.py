"""A language model that has been told what a gold standard asks for."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Self

from msgspec import DecodeError, Struct, json, structs

from annotators.core.annotation import SCORE, Annotation, Answer, Call, Receipted
from annotators.core.annotator import Annotator, Spent, Task
from annotators.core.directory import Online, offline
from annotators.core.errors import UserError
from annotators.core.fitted import Fitted
from annotators.core.parameters import Parameter, Rule, top_n
from annotators.knowledge.entities import NIL, entity_key, is_identifier, title_key
from annotators.services.chat.brief import Brief, Example
from annotators.services.chat.examples import Examples
from annotators.services.chat.kind import NAME, needs_brief
from annotators.services.chat.names import Names
from annotators.services.chat.placing import SURE, UNSURE

COUNTS = (0, 2, 4, 8)
NO_INSTRUCTION = "none"
FIXED, SIMILAR = "fixed", "most similar"
LARGEST_SAVED = 2**29


class _Saved(Struct):
    brief: Brief
    parameters: tuple[Parameter, ...]
    learned_from: list[str]


class LanguageModel(Fitted):
    """`endpoint` makes the calls. This writes each one's prompt, and resolves the names."""

    name, free = NAME, False

    def __init__(
        self, endpoint: Annotator, brief: Brief, parameters: Sequence[Parameter] = ()
    ) -> None:
        self.endpoint, self.brief, self.sources = endpoint, brief, {endpoint.title: endpoint}
        self.title, self.version, self.language = endpoint.title, endpoint.version, brief.language
        self.parameters = tuple(parameters) or parameters_for(brief, endpoint.parameters)
        self.gives_offsets, self.types = brief.finds == "spans", dict.fromkeys(brief.types, 1)
        self.scheme = None
        task: Task = "KW" if brief.finds == "keywords" else "NE"
        if brief.naming != "none":
            self.scheme, task = "title" if brief.naming == "wikipedia" else "uri", "SA"
        self.task = task
        self._examples, self._names = Examples(brief), Names(brief.concepts)

    @property
    def usage(self) -> Spent:
        return self.endpoint.usage

    @property
    def trouble(self) -> str:  # type: ignore[override]
        return self.endpoint.trouble

    @property
    def namings(self) -> Mapping[str, int]:
        """A vocabulary's concepts are named as the gold standard names them."""
        return super().namings if self.brief.naming == "wikipedia" else {}

    def cannot_take(self, text: str) -> str | None:
        return self.endpoint.cannot_take(text)

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        answers = self.endpoint.answer([self.prompted(call) for call in calls])
        return [self._resolved(one) if isinstance(one, Receipted) else one for one in answers]

    def prompted(self, call: Call) -> Call:
        """The call that the endpoint gets."""
        request, text, brief = call.request, call.text, self.brief
        own = dict(zip(instruction_names(brief), brief.instructions, strict=True))
        examples = self._examples.choose(
            text, int(request.get("examples", 0)), request.get("choice") == SIMILAR
        )
        instruction = own.get(str(request.get("instruction")), "")
        prompt = brief.prompt(instruction, examples, self._names.for_prompt(text))
        return Call({"model": request["model"]}, text, call.place, str(prompt), brief.made_from)

    def entity_names(self, entities: Collection[str]) -> Mapping[str, str]:
        return {key: self._called[key] for key in entities if key in self._called}

    def to_bytes(self) -> bytes:
        saved = _Saved(self.brief, self.parameters, sorted(self.learned_from))
        return zlib.compress(json.encode(saved))

    @classmethod
    def from_bytes(
        cls, data: bytes, sources: Mapping[str, Annotator], online: Online = offline
    ) -> Self:
        try:
            saved = json.decode(zlib.decompressobj().decompress(data, LARGEST_SAVED), type=_Saved)
            [endpoint] = sources.values()
        except (DecodeError, ValueError, zlib.error):
            raise UserError("This language model's prompt is damaged. Save it again.") from None
        made = cls(endpoint, saved.brief, saved.parameters)
        made.learned_from = frozenset(saved.learned_from)
        return made

    @cached_property
    def _called(self) -> dict[str, str]:
        return {one.id: one.name for one in self.brief.concepts}

    def _resolved(self, reply: Receipted) -> Receipted:
        if self.brief.naming == "none":
            return reply
        entities = [self._entity(one.entity) for one in reply]
        pairs = list(zip(reply, entities, strict=True))
        found: dict[object, Annotation] = {}
        for one, entity in pairs:
            if entity:
                found.setdefault((one.start, one.end, entity), structs.replace(one, entity=entity))
        unknown = sum(not entity and one.scores[SCORE] == SURE for one, entity in pairs)
        receipt = structs.replace(reply.receipt, unplaced=reply.receipt.unplaced + unknown)
        return Receipted(found.values(), receipt)

    def _entity(self, name: str | None) -> str | None:
        if not name:
            return NIL
        if self.brief.naming == "concepts":
            return self._names.concept(name)
        language = self.brief.language
        if self.brief.naming == "ids":
            return entity_key(name, language) if is_identifier(name) else None
        address = "://" in name and is_identifier(name)
        return entity_key(name, language) if address else title_key(name, language)


def tuned_parameters(annotator: Annotator) -> tuple[Parameter, ...]:
    """Roughly the parameters that a run will search, for estimating its calls."""
    if not needs_brief(annotator):
        return annotator.parameters
    brief = Brief("spans", examples=(Example("", "", 0),) * max(COUNTS))
    return parameters_for(brief, annotator.parameters)


def instruction_names(brief: Brief) -> list[str]:
    return [f"yours, no. {number}" for number in range(1, len(brief.instructions) + 1)]


def parameters_for(brief: Brief, models: Sequence[Parameter]) -> tuple[Parameter, ...]:
    parameters = list(models)
    if names := instruction_names(brief):
        values = (NO_INSTRUCTION, *names)
        parameters.append(Parameter("instruction", "Added instruction", values, NO_INSTRUCTION))
    counts = tuple(dict.fromkeys(min(count, len(brief.examples)) for count in COUNTS))
    if brief.examples:
        parameters += [
            Parameter("examples", "Examples shown with each text", counts, 0),
            Parameter("choice", "Which examples", (FIXED, SIMILAR), FIXED),
        ]
    grid, rule = (UNSURE, SURE), Rule(SCORE, ">=")
    if brief.finds == "spans":
        named = ("all its places", "only those listed")
        parameters.append(
            Parameter("min_score", "Of a repeated mention", grid, UNSURE, rule, named)
        )
    if brief.finds == "keywords":
        named = ("any", "only those in the text")
        parameters.append(Parameter("min_score", "Keywords kept", grid, SURE, rule, named))
    return tuple(parameters) if brief.finds == "spans" else (*parameters, top_n())
