"""The settings that an annotator offers, each on a finite grid."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from annotators.core.errors import UserError

Value = bool | int | float | str
Settings = dict[str, Value]
Comparison = Literal[">", ">=", "<="]

# These compare NumPy arrays as well as numbers.
COMPARE: dict[Comparison, Callable[[Any, Any], Any]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<=": operator.le,
}
# An annotation's place in the unfiltered reply, from 1. A top-N cut is a threshold on it.
RANK = "rank"


class Rule(Struct, frozen=True):
    """Keep an annotation when `scores[field] COMPARISON value`, or when it has no such score."""

    field: str
    comparison: Comparison


class Parameter(Struct, frozen=True):
    """A filter if it has a rule, else a request parameter. Numeric values ascend."""

    name: str
    label: str
    values: tuple[Value, ...]
    default: Value
    rule: Rule | None = None
    # What people call each value, where the value itself would tell them little.
    names: tuple[str, ...] | UnsetType = UNSET
    # Whether saved settings may hold a value that is not among `values`.
    any_value: bool | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.default not in self.values:
            raise ValueError(f"The default of {self.name} is not one of its values.")

    @property
    def kind(self) -> Literal["request", "filter"]:
        return "filter" if self.rule else "request"

    @property
    def numeric(self) -> bool:
        return not isinstance(self.default, bool | str)

    def shown(self, value: Value) -> str:
        if self.names and value in self.values:
            return self.names[self.values.index(value)]
        return typed(value)


def typed(value: Value) -> str:
    """A parameter's value, as it is typed into the annotator."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def option(
    name: str, values: Sequence[Value] | Mapping[str, Value], default: Value | None = None
) -> Parameter:
    """A request parameter. A mapping gives its values names. The first value is the default."""
    listed = _listed(values.values() if isinstance(values, Mapping) else values)
    numbers = all(isinstance(value, int | float) for value in listed)
    if not listed or not (numbers or set(map(type, listed)) == {str}):
        raise UserError(f"Give {name} a list of numbers, or of strings, to choose from.")
    default = listed[0] if default is None else _plain(default)
    if default not in listed:
        raise UserError(f"The default of {name} is not one of its values.")
    grid = tuple(sorted(set(listed)) if numbers else dict.fromkeys(listed))
    if not isinstance(values, Mapping):
        return Parameter(name, name, grid, default)
    names = dict(zip(listed, values, strict=True))
    return Parameter(name, name, grid, default, names=tuple(map(names.__getitem__, grid)))


def threshold(
    score: str = "score", values: Sequence[float] = (), *, lower_is_better: bool = False
) -> Parameter:
    """A filter on a score, by default from 0 to 1. Its default is the value that keeps most."""
    listed = _listed(values)
    if not isinstance(score, str) or not all(isinstance(one, int | float) for one in listed):
        raise UserError(
            'Give a threshold the name of a score and numbers to try: threshold("score", [1, 5]).'
        )
    grid = tuple(sorted(set(listed))) or USUAL_THRESHOLDS
    if lower_is_better:
        return Parameter(f"max_{score}", f"Highest {score} kept", grid, grid[-1], Rule(score, "<="))
    return Parameter(f"min_{score}", f"Lowest {score} kept", grid, grid[0], Rule(score, ">="))


def top_n(most: int = 40, default: int | None = None) -> Parameter:
    """A filter that keeps each text's first annotations."""
    if not 1 <= (default or most) <= most:
        raise UserError(
            "top_n has to keep at least 1, and its default cannot be above its maximum."
        )
    grid = steps(1, most, 1)
    return Parameter(
        "top_n", "Most annotations kept per text", grid, default or most, Rule(RANK, "<=")
    )


def steps(low: float, high: float, step: float) -> tuple[float, ...]:
    """A grid with both bounds. Whole numbers stay whole."""
    return tuple(round(low + i * step, 10) for i in range(round((high - low) / step) + 1))


USUAL_THRESHOLDS = steps(0.0, 1, 0.01)


def _listed(values: object) -> list[Any]:
    """Empty for a single string, and for anything else that is no list."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return []
    return list(map(_plain, values))


def _plain(value: Any) -> Any:
    """NumPy's numbers become Python's, which JSON can hold."""
    return value.item() if hasattr(value, "item") else value


def defaults(parameters: Sequence[Parameter]) -> Settings:
    return {parameter.name: parameter.default for parameter in parameters}


def request_values(parameters: Sequence[Parameter], settings: Settings) -> Settings:
    return {p.name: settings[p.name] for p in parameters if not p.rule}


def every_request(parameters: Sequence[Parameter]) -> list[Settings]:
    offered = {p.name: p.values for p in parameters if not p.rule}
    return [dict(zip(offered, values, strict=True)) for values in product(*offered.values())]


def passes(
    scores: Mapping[str, float], parameters: Sequence[Parameter], settings: Settings
) -> bool:
    """Whether an annotation with these scores survives every filter."""
    return all(
        COMPARE[p.rule.comparison](scores[p.rule.field], settings[p.name])
        for p in parameters
        if p.rule and p.rule.field in scores
    )


def carried_over(
    settings: Settings, old: Sequence[Parameter], new: Sequence[Parameter]
) -> Settings:
    """Settings that were chosen for the old parameters, under the names that these have now."""
    successors = _successors(old, new)
    return {successors[name]: value for name, value in settings.items() if name in successors}


def dropped(old: Sequence[Parameter], new: Sequence[Parameter]) -> list[Parameter]:
    """The old parameters that are gone, or now do something else."""
    successors = _successors(old, new)
    return [parameter for parameter in old if parameter.name not in successors]


def _successors(old: Sequence[Parameter], new: Sequence[Parameter]) -> dict[str, str]:
    """A renamed filter is known by its rule, and a renamed request parameter by its values."""
    found = {a.name: b.name for a in old for b in new if (a.name, a.rule) == (b.name, b.rule)}
    for before, now in product(old, new):
        alike = before.rule == now.rule and (before.rule or before.values == now.values)
        if alike and before.name not in found and now.name not in found.values():
            found[before.name] = now.name
    return found
