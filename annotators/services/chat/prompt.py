"""All that a language model is sent besides the text, and the form of its answer."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct, json

Field = Literal["mention", "keyword", "type", "entity"]
LIST = "annotations"


class Prompt(Struct, frozen=True):
    instruction: str
    # The fields of each annotation. The first is its mention, keyword or entity.
    fields: tuple[Field, ...]
    types: tuple[str, ...] = ()
    # Texts with their answers.
    examples: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return json.encode(self).decode()

    def messages(self, text: str, system_role: bool = True) -> list[dict[str, str]]:
        """The text has a message of its own, so nothing in it can close a quotation."""
        turns = [("system", self.instruction)]
        if not system_role:
            turns = [("user", self.instruction), ("assistant", "Understood.")]
        for example, answer in self.examples:
            turns += [("user", example), ("assistant", answer)]
        return [{"role": role, "content": words} for role, words in [*turns, ("user", text)]]

    @property
    def schema(self) -> dict[str, Any]:
        """With only the keywords that all servers know."""
        fields: dict[str, Any] = {name: {"type": "string"} for name in self.fields}
        if "type" in fields:
            fields["type"]["enum"] = list(self.types)
        return _object({LIST: {"type": "array", "items": _object(fields)}})


def answer_with(items: Iterable[Mapping[Field, str]]) -> str:
    return json.format(json.encode({LIST: list(items)}), indent=0).decode()


def _object(fields: dict[str, Any]) -> dict[str, Any]:
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}
