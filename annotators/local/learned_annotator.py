"""The learner after it has learned: a model, and the annotators that it combines."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from time import monotonic
from typing import TYPE_CHECKING, Literal, NamedTuple, Self, cast

from msgspec import DecodeError, Struct, msgpack
from msgspec.structs import replace

from annotators.core.annotation import (
    BATCH_TEXTS,
    SCORE,
    Annotation,
    Answer,
    Call,
    Rejection,
    Reply,
    Scheme,
)
from annotators.core.annotator import Annotator
from annotators.core.directory import Online, offline
from annotators.core.errors import UserError
from annotators.core.fitted import Fitted
from annotators.core.parameters import Parameter, Settings, steps, threshold, top_n
from annotators.knowledge.entities import (
    Resolve,
    entity_address,
    entity_key,
    entity_name,
    renamed,
    resolve_nothing,
)
from annotators.knowledge.naming import Side, common_naming
from annotators.knowledge.type_mapping import TypeMapping, retyped

if TYPE_CHECKING:
    from annotators.local.learner import Model

NAME, TITLE = "learner", "Learner"
Match = Literal["overlap", "span", "typed", "spot", "mention", "entity", "keyword"]


def parameters_for(match: Match) -> tuple[Parameter, ...]:
    """The best threshold lies near half the best F1, which is lower for keywords and subjects."""
    lowest = replace(threshold(SCORE, steps(0.01, 0.99, 0.01)), label="Lowest probability kept")
    if match in ("entity", "keyword"):
        return replace(lowest, default=0.2), top_n(50)
    return (replace(lowest, default=0.35),)


class Conventions(Struct, frozen=True):
    """How the labels are written, and how the sources' replies are brought into line with them."""

    match: Match
    language: str = "en"
    # As in a gold standard's profile.
    namings: dict[str, int] = {}
    types: dict[str, int] = {}
    # For each source: its request values, and what its types become.
    requests: dict[str, Settings] = {}
    source_types: dict[str, TypeMapping] = {}
    # What the sources' entities stood for when it learned, such as a vocabulary's old ids.
    aliases: dict[str, str] = {}
    # What the labels call their entities.
    names: dict[str, str] = {}

    @property
    def linking(self) -> bool:
        return self.match not in ("typed", "spot", "keyword")

    def declare_on(self, annotator: Annotator) -> None:
        """Says what an annotator gives that has learned from such labels."""
        annotator.imitates, annotator.language = False, self.language
        annotator.parameters = parameters_for(self.match)
        annotator.gives_offsets = self.match not in ("entity", "keyword")
        annotator.types = self.types if self.match == "typed" else {}
        usual = max(self.namings, key=self.namings.__getitem__, default="uri")
        annotator.scheme = cast(Scheme, usual.partition("|")[0]) if self.linking else None
        annotator.task = "SA" if self.linking else "NE" if annotator.gives_offsets else "KW"

    def in_line(self, source: str, replies: Sequence[Reply], resolve: Resolve) -> list[Reply]:
        types = self.source_types.get(source, {})
        return [retyped(reply, types) for reply in renamed(replies, resolve, self.language)]


class _Saved(Struct):
    conventions: Conventions
    learned_from: list[str]
    model: bytes


class Opened(NamedTuple):
    """A saved annotator without its sources. One serves any number of jobs."""

    model: "Model"
    conventions: Conventions
    learned_from: frozenset[str]
    checksum: str


def opened(data: bytes) -> Opened:
    from annotators.local.learner import from_bytes

    try:
        saved = msgpack.decode(data, type=_Saved)
    except DecodeError as error:
        raise UserError("This annotator is damaged. Save or download it again.") from error
    checksum = blake2b(data, digest_size=8).hexdigest()
    return Opened(
        from_bytes(saved.model), saved.conventions, frozenset(saved.learned_from), checksum
    )


class LearnedAnnotator(Fitted):
    name, title = NAME, TITLE
    batch_size = BATCH_TEXTS

    def __init__(
        self,
        model: "Model",
        conventions: Conventions,
        sources: Mapping[str, Annotator],
        online: Online = offline,
        resolve: Resolve | None = None,
    ) -> None:
        """Without `resolve`, its sources' entities are looked up as they were when it learned."""
        self._given_resolve = resolve
        self.model, self.conventions, self.online = model, conventions, online
        if missing := [name for name in model.sources if name not in sources]:
            raise UserError(f"This annotator also needs {' and '.join(missing)}.")
        self.sources = {name: sources[name] for name in model.sources}
        self.free = all(one.free for one in self.sources.values())
        self.recorded = any(one.recorded for one in self.sources.values())
        conventions.declare_on(self)

    @property
    def namings(self) -> Mapping[str, int]:
        return self.conventions.namings if self.conventions.linking else {}

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        began, texts = monotonic(), [call.text for call in calls]
        given = {
            name: source.answer([Call(self.conventions.requests[name], text) for text in texts])
            for name, source in self.sources.items()
        }
        answers: dict[int, Answer] = {
            row: Rejection(f"{name}: {one.reason}")
            for name, own in given.items()
            for row, one in enumerate(own)
            if isinstance(one, Rejection)
        }
        rows = [row for row in range(len(texts)) if row not in answers]
        replies = {
            name: self.conventions.in_line(name, [cast(Reply, own[r]) for r in rows], self._resolve)
            for name, own in given.items()
        }
        found = self.model.annotate([texts[row] for row in rows], replies)
        answers.update(zip(rows, self._spelled(found), strict=True))
        self.usage.calls += len(calls)
        self.usage.seconds += monotonic() - began
        return [answers[row] for row in range(len(texts))]

    def cannot_take(self, text: str) -> str | None:
        return next(filter(None, (one.cannot_take(text) for one in self.sources.values())), None)

    def entity_names(self, entities: Collection[str]) -> Mapping[str, str]:
        keys = {entity: entity_key(entity, self.language) for entity in entities}
        return {entity: self._names[key] for entity, key in keys.items() if key in self._names}

    def to_bytes(self) -> bytes:
        from annotators.local.learner import to_bytes

        saved = _Saved(self.conventions, sorted(self.learned_from), to_bytes(self.model))
        return msgpack.encode(saved)

    @classmethod
    def from_bytes(
        cls, data: bytes, sources: Mapping[str, Annotator], online: Online = offline
    ) -> Self:
        return cls.of(opened(data), sources, online)

    @classmethod
    def of(cls, saved: Opened, sources: Mapping[str, Annotator], online: Online) -> Self:
        made = cls(saved.model, saved.conventions, sources, online)
        made.learned_from = saved.learned_from
        made.version = "+".join([saved.checksum, *(one.version for one in made.sources.values())])
        return made

    @cached_property
    def _resolve(self) -> Resolve:
        if self._given_resolve or not self.conventions.linking:
            return self._given_resolve or resolve_nothing
        aliases, sides = self.conventions.aliases, [self.conventions, *self.sources.values()]
        resolve = common_naming(cast(list[Side], sides), self.language, self.online)
        return lambda keys: {
            **resolve(set(keys) - aliases.keys()),
            **{key: aliases[key] for key in keys if key in aliases},
        }

    @cached_property
    def _names(self) -> Mapping[str, str]:
        known = self.model.vocabulary
        return dict(zip(known.ids, known.titles, strict=True)) if known else self.conventions.names

    def _spelled(self, replies: Sequence[Reply]) -> list[list[Annotation]]:
        """With entities as people write them, in place of the model's keys."""
        names = {}
        for key in {one.entity for reply in replies for one in reply if one.entity}:
            name = entity_name(key)
            plain = entity_key(name, self.language) == key
            names[key] = name if plain else entity_address(key, self.language)
        return [
            [replace(one, entity=names[one.entity]) if one.entity else one for one in reply]
            for reply in replies
        ]
