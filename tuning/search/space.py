"""An annotator's configurations, as places on the grids of its parameters."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from annotators.core.parameters import Parameter, Settings, Value, defaults

Floats = NDArray[np.float64]
# For each parameter, the place of its value among the parameter's values.
Genes = tuple[int, ...]


class Config(NamedTuple):
    request: Genes
    filters: Genes


class Space:
    """A value of `start` that lies between two steps joins the grid. One that the annotator
    does not offer is listed in `unusable`, and the default stands in for it."""

    # Whether one call for a text gives its replies for all request values. The pool sets it.
    one_pass = False

    def __init__(self, parameters: Sequence[Parameter], start: Settings | None = None) -> None:
        given = start or {}
        usable = {p.name: given[p.name] for p in parameters if _fits(p, given.get(p.name))}
        self.unusable = sorted(given.keys() - usable.keys())
        self.parameters = [_including(p, usable.get(p.name, p.default)) for p in parameters]
        self.request_parameters = [p for p in self.parameters if not p.rule]
        self.filter_parameters = [p for p in self.parameters if p.rule]
        self.default = self.config(defaults(parameters))
        self.start = self.config(defaults(parameters) | usable)
        self.request_count = math.prod(len(p.values) for p in self.request_parameters)
        self.filter_count = math.prod(len(p.values) for p in self.filter_parameters)
        self.size = self.request_count * self.filter_count
        genome = self.request_parameters + self.filter_parameters
        self.sizes = np.array([len(p.values) for p in genome], dtype=int)
        self.numeric = np.array([p.numeric for p in genome], dtype=bool)

    def calls_for(self, requests: int) -> int:
        """What one text costs with so many sets of request values."""
        return 1 if self.one_pass else requests

    def config(self, settings: Settings) -> Config:
        return Config(
            tuple(p.values.index(settings[p.name]) for p in self.request_parameters),
            tuple(p.values.index(settings[p.name]) for p in self.filter_parameters),
        )

    def settings(self, config: Config) -> Settings:
        values = _values(self.request_parameters, config.request)
        values |= _values(self.filter_parameters, config.filters)
        return {p.name: values[p.name] for p in self.parameters}

    def request_settings(self, request: Genes) -> Settings:
        return _values(self.request_parameters, request)

    def filter_values(self, filters: Sequence[Genes]) -> Floats:
        values = np.empty((len(filters), len(self.filter_parameters)))
        for axis, parameter in enumerate(self.filter_parameters):
            values[:, axis] = [parameter.values[genes[axis]] for genes in filters]
        return values

    def configs(self, rows: NDArray[np.int64]) -> list[Config]:
        """From rows of request genes followed by filter genes."""
        cut = len(self.request_parameters)
        return [Config(tuple(row[:cut]), tuple(row[cut:])) for row in rows.tolist()]

    def all_requests(self) -> list[Genes]:
        return list(itertools.product(*(range(len(p.values)) for p in self.request_parameters)))

    def requests(self, most: int, random: np.random.Generator) -> list[Genes]:
        """The default's request values, the start's, and as many others as `most` allows."""
        sizes = self.sizes[: len(self.request_parameters)]
        if self.request_count <= most:
            others = self.all_requests()
        else:
            others = list(map(tuple, random.integers(sizes, size=(20 * most, len(sizes))).tolist()))
        return list(dict.fromkeys([self.default.request, self.start.request, *others]))[:most]

    def confined(self, configs: Sequence[Config], requests: Sequence[Genes]) -> list[Config]:
        """The same configurations, each with the nearest of these request values."""
        cut = len(self.request_parameters)
        gaps = np.abs(np.array([c.request for c in configs])[:, None] - np.array(requests))
        distances = np.where(self.numeric[:cut], gaps / self.sizes[:cut], gaps > 0).sum(axis=2)
        nearest = distances.argmin(axis=1)
        return [Config(requests[i], c.filters) for i, c in zip(nearest, configs, strict=True)]


def _values(parameters: Sequence[Parameter], genes: Genes) -> Settings:
    return {p.name: p.values[gene] for p, gene in zip(parameters, genes, strict=True)}


def _fits(parameter: Parameter, value: Value | None) -> bool:
    if value is None or isinstance(value, bool) != isinstance(parameter.default, bool):
        return False
    if value in parameter.values:
        return True
    if not parameter.numeric or isinstance(value, str):
        return False
    if isinstance(value, float) and all(isinstance(step, int) for step in parameter.values):
        return False
    return float(parameter.values[0]) < value < float(parameter.values[-1])


def _including(parameter: Parameter, value: Value) -> Parameter:
    if value in parameter.values:
        return parameter
    return replace(parameter, values=tuple(sorted((*parameter.values, value))))
