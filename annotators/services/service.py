"""What all web services share. An adapter gives its request and the shape of its reply."""

import json
import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from math import isfinite
from typing import Any, Literal, NamedTuple
from urllib.parse import quote_plus

from msgspec.structs import replace

from annotators.core.annotation import Annotation, Reply, text_digest
from annotators.core.annotator import Annotator
from annotators.core.faults import Fault
from annotators.core.parameters import (
    RANK,
    Comparison,
    Parameter,
    Rule,
    Settings,
    Value,
    defaults,
    steps,
)
from annotators.knowledge.entities import NIL, page_id_url, title_url
from annotators.network.http import MOST_CONNECTIONS, Client, Request, Response
from annotators.services.hiding import KeyHider
from annotators.services.offsets import length_in, placed
from annotators.services.quotas import limit_fault
from annotators.services.secrets import Secret, secrets_in, with_parts
from annotators.services.shape import Shape, listed, pick

MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


class Limit(NamedTuple):
    """The longest text that a service takes whole."""

    size: int
    unit: Literal["characters", "bytes", "URL-encoded characters"]

    def measure(self, text: str) -> int:
        if self.unit == "characters":
            return length_in("utf-16", text)
        return len(text.encode() if self.unit == "bytes" else quote_plus(text))


class Service(Annotator):
    free = False
    shape: Shape
    # Where `items` is overridden: the same step for the snippets, from and to a list of items.
    jq_items = python_items = ""
    limit: Limit | None = None
    needs_key = False
    # The status, or some words, of its reply when the quota is spent, where they are unusual.
    quota_reply = ""
    # The languages that it can be asked for, where that is known.
    languages: tuple[str, ...] = ()
    most_connections = MOST_CONNECTIONS
    # What a new endpoint starts with, and what its admin should know.
    usual_address = ""
    usual_concurrency = 4
    usual_rate: float | None = None
    usual_quota: int | None = None
    note = ""
    # Its public service has closed, may have closed, or takes no new users.
    retired = False

    def __init__(
        self,
        address: str = "",
        key: str = "",
        language: str = "en",
        recipe: Mapping[str, Any] | None = None,
        timeout: float = 30,
    ) -> None:
        self.address, self.key, self.language, self.timeout = address, key, language, timeout
        setup = json.dumps([self.name, self.version, address, language, recipe], sort_keys=True)
        self.version = self.reply_version = text_digest(setup)[:12]

    @classmethod
    def address_for(cls, address: str, language: str) -> str:
        """Another address only where the address decides the language."""
        return address

    @abstractmethod
    def request(self, text: str, values: Settings) -> Request:
        """Asks for everything that the filters might keep."""

    def check(self, response: Response, reply: Any) -> None:
        """Raises the fault that a response reports."""
        response.check()

    def items(self, reply: Any) -> list[Any]:
        return self.shape.find_items(reply)

    def entity(self, item: Any, reply: Any) -> str | None:
        if self.scheme is None:
            return None
        found = pick(item, self.shape.entity)
        if found is None or found == "":
            return NIL
        if not isinstance(found, str | int):
            raise ValueError(f"“{self.shape.entity}” is not a name")
        if self.scheme == "pageid":
            return page_id_url(int(found), self.language)
        # A bare title could pass for an id, as Q65 does.
        if self.scheme == "title" and not re.match("https?://", str(found)):
            return title_url(str(found), self.language)
        return str(found)

    def read(self, response: Response, text: str) -> Reply:
        reply = response.json()
        self.check(response, reply)
        found: list[Annotation] = []
        for rank, item in enumerate(self.items(reply), 1):
            entity, scores = self.entity(item, reply), self._scores(item, rank)
            one = Annotation(entity=entity, scores=scores, type=self._type(item))
            found.extend(self._mentions(item, one))
        return placed(found, text, self.shape.unit)

    def cannot_take(self, text: str) -> str | None:
        """A text that is too long is refused, because cutting it would silently change its
        score."""
        if re.search("[\ud800-\udfff]", text):
            return "The text contains an incomplete character, which cannot be sent."
        if self.limit and self.limit.measure(text) > self.limit.size:
            return f"{self.title} takes at most {self.limit.size:,} {self.limit.unit} in a text."
        return None

    def possible_secrets(self) -> list[Secret]:
        """What an admin may have meant as a secret, besides the key."""
        parts = [] if self.address == self.usual_address else secrets_in(self.address)
        meaning = "the service's whole address (ask an admin)"
        swap = partial(setattr, self, "address")
        return [Secret("address", meaning, parts, swap)] if parts else []

    def annotate(self, text: str, request: Settings) -> Reply:
        if reason := self.cannot_take(text):
            raise Fault("refused", reason)
        if self.needs_key and not self.key:
            raise Fault("setup", "It has no key.")
        try:
            reply = self._answer(self._client.send(self.request(text, request)), text)
        except Fault as fault:
            # Changed in place, so that no earlier exception keeps the key.
            fault.args, fault.__context__ = (self._hider.in_message(str(fault)),), None
            raise
        return self._hider.in_reply(reply, text)

    def _answer(self, response: Response, text: str) -> Reply:
        try:
            if reply := self.read(response, text):
                return reply
            fault = None
        except MALFORMED as error:
            why = str(error) if isinstance(error, ValueError) else "a field is missing"
            fault = response.fault("failed", f"sent a reply that is not usable: {why}")
        except Fault as error:
            fault = error
        # If the adapter finds a temporary limit in a 200 reply, its verdict is kept.
        if not (fault and fault.kind in ("busy", "quota") and response.status == 200):
            fault = limit_fault(response, text, self.quota_reply) or fault
        if fault:
            raise fault
        return []

    @property
    def score_fields(self) -> list[str]:
        return sorted({p.rule.field for p in self.parameters if p.rule})

    @cached_property
    def _client(self) -> Client:
        return Client(self.timeout)

    @cached_property
    def _hider(self) -> KeyHider:
        login = self.request("", defaults(self.parameters)).login
        parts = [part for secret in self.possible_secrets() for part in secret.parts]
        return KeyHider(self.key, login, with_parts(parts))

    def _scores(self, item: Any, rank: int) -> dict[str, float]:
        """Each filter's field is a path from the item."""
        found = {field: rank if field == RANK else pick(item, field) for field in self.score_fields}
        scores = {field: float(score) for field, score in found.items() if score is not None}
        if not all(map(isfinite, scores.values())):
            raise ValueError("a score is not a number")
        return scores

    def _type(self, item: Any) -> str | None:
        """Of a list of types, the first."""
        given = listed(pick(item, self.shape.type)) if self.shape.type else []
        if given and not isinstance(given[0], str | int):
            raise ValueError(f"“{self.shape.type}” is not the name of a type")
        return (str(given[0]).strip() or None) if given else None

    def _mentions(self, item: Any, found: Annotation) -> Iterator[Annotation]:
        shape = self.shape
        for place in listed(pick(item, shape.mentions)) if shape.mentions else [item]:
            mention = pick(place, shape.mention) if shape.mention else None
            mention = mention if isinstance(mention, str) else None
            if not shape.start:
                yield replace(found, mention=mention)
                continue
            start = int(_required(place, shape.start))
            if shape.end:
                end = int(_required(place, shape.end)) + shape.end_included
            elif shape.length:
                end = start + int(_required(place, shape.length))
            else:
                end = start + length_in(shape.unit, str(_required(place, shape.mention)))
            yield replace(found, start=start, end=end, mention=mention)


def threshold(
    name: str,
    label: str,
    default: float = 0,
    comparison: Comparison = ">=",
    *,
    field: str = "",
    values: tuple[Value, ...] = steps(0, 1, 0.01),
) -> Parameter:
    """A filter on the item's field of the same name, unless another is given."""
    value = values[values.index(default)]
    return Parameter(name, label, values, value, Rule(field or name, comparison))


def as_fields(values: Settings) -> dict[str, str]:
    """Values as forms and URLs spell them."""
    return {name: v if isinstance(v, str) else json.dumps(v) for name, v in values.items()}


def _required(place: Any, path: str) -> Any:
    if (value := pick(place, path)) is None:
        raise ValueError(f"an annotation has no “{path}”")
    return value
