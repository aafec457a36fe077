from typing import Any, Generic, TypeVar

import msgspec
from django.db import models
from django.utils.module_loading import import_string

T = TypeVar("T")


class StructField(models.Field[T, T], Generic[T]):
    """A msgspec value kept as JSON text, which, unlike PostgreSQL's jsonb, keeps its keys' order.

    Its type is named by a dotted path, so that migrations import nothing.
    """

    def __init__(self, struct: str, **options: Any) -> None:
        self.struct = struct
        super().__init__(**options)

    def deconstruct(self) -> Any:
        name, path, _, options = super().deconstruct()
        return name, path, [self.struct], options

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return self.to_python(value)

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str):
            return msgspec.json.decode(value, type=import_string(self.struct))
        return value

    def get_prep_value(self, value: object) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))
