"""Where things are in a service's JSON reply. Adapters and exported snippets both follow it."""

from typing import Any, Literal

from msgspec import Struct

from annotators.core.parameters import Value

Unit = Literal["characters", "utf-16", "utf-8"]


class Shape(Struct, frozen=True, kw_only=True):
    """Each field is a path: names and list places joined by dots. An empty one is not given."""

    # From the top of the reply; empty where the reply is the list.
    items: str = ""
    # Where a reply with nothing found may lack the list: what only a successful one holds.
    success: str = ""
    # None where any will do.
    success_value: Value | None = None
    # From an item.
    entity: str = ""
    type: str = ""
    # From an item to its list of mentions, if it has several.
    mentions: str = ""
    # From a mention, or else from the item.
    mention: str = ""
    start: str = ""
    end: str = ""
    length: str = ""
    end_included: bool = False
    unit: Unit = "characters"

    def find_items(self, reply: Any) -> list[Any]:
        """Raises ValueError if this is not a reply, so that a failure never looks like an empty
        one."""
        items = pick(reply, self.items)
        if self.success:
            sign = pick(reply, self.success)
            any_will_do = self.success_value is None and sign is not False
            if sign is None or not (any_will_do or sign == self.success_value):
                raise ValueError(f"“{self.success}” does not show success")
        elif not isinstance(items, list | dict if self.items else list):
            raise ValueError(
                f"it has no list at “{self.items}”" if self.items else "it is not a list"
            )
        return listed(items)


def pick(value: Any, path: str) -> Any:
    """None where the path leads nowhere."""
    for step in path.split(".") if path else ():
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def listed(value: Any) -> list[Any]:
    """Several services write a list of one as that one, and leave out an empty list."""
    return value if isinstance(value, list) else [] if value is None else [value]
