from typing import Any

from annotators.core.parameters import RANK, Settings
from annotators.network.http import Request
from annotators.services.recipe import DescribedService
from annotators.services.service import as_fields
from annotators.services.shape import pick


class JsonService(DescribedService):
    name, title = "json", "Any JSON service"
    note = "Describe how to call a service and where the fields of its reply are, without code."

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.shape = self.recipe.shape
        self.gives_offsets = bool(self.shape.start)
        self.unlisted_types = bool(self.shape.type)

    def request(self, text: str, values: Settings) -> Request:
        values = self.recipe.fixed | values
        fields = values | {self.recipe.text_field: text}
        headers = {"Accept": "application/json"}
        match self.recipe.sends:
            case "json":
                request = Request("POST", self.address, json=_nested(fields), headers=headers)
            case "form":
                request = Request("POST", self.address, form=as_fields(fields), headers=headers)
            case "query":
                request = Request("GET", self.address, as_fields(fields), headers=headers)
            case "text":
                headers["Content-Type"] = "text/plain; charset=utf-8"
                request = Request(
                    "POST", self.address, as_fields(values), body=text, headers=headers
                )
        return self.with_key(request)

    def items(self, reply: Any) -> list[Any]:
        """An error must not look like an empty reply, nor a mistyped path like an omitted field."""
        items = super().items(reply)
        if not (items or self.shape.success) and (pick(reply, "error") or pick(reply, "errors")):
            raise ValueError("it reports an error")
        fields = [field for field in self.score_fields if field != RANK]
        name = self.shape.mentions or self.shape.mention or self.shape.entity
        for path in filter(None, [*fields, name, self.shape.type]):
            if items and all(pick(item, path) is None for item in items):
                raise ValueError(f"no annotation has “{path}”")
        return items


def _nested(fields: Settings) -> dict[str, Any]:
    """A dotted name, such as options.limit, is a field within a field."""
    body: dict[str, Any] = {}
    for path, value in fields.items():
        *outer, name = path.split(".")
        inner = body
        for step in outer:
            inner = inner.setdefault(step, {})
        inner[name] = value
    return body
