"""Small operations on arrays, most of them on rows that belong to groups."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# Each candidate's numbers, by what they mean. A number that is absent counts as 0.
Numbers = dict[str, Array]


def ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Expands the ranges. Returns the index of each integer's range, and the integers."""
    lengths = np.maximum(stops.astype(np.int64) - starts, 0)
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) + (starts - running(lengths)[:-1])[owner]


def running(values: Array) -> Array:
    """Cumulative sums that begin with 0, so there is one more of them than of the values."""
    sums = np.cumsum(values, dtype=np.float64 if values.dtype.kind == "f" else None)
    return np.concatenate([np.zeros(1, sums.dtype), sums])


def changes(*columns: Array) -> Array:
    """Which rows differ from the row before."""
    new = np.ones(len(columns[0]), bool)
    new[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return new


def distinct(values: Array) -> Array:
    ordered = np.sort(values, axis=None)
    return np.asarray(ordered[changes(ordered)])


def highest(groups: Array, values: Array, size: int, floor: float = 0.0) -> Array:
    found = np.full(size, floor, np.float32)
    np.maximum.at(found, groups, values.astype(np.float32, copy=False))
    return found


def total(groups: Array, values: Array, size: int) -> Array:
    return np.bincount(groups, values, size).astype(np.float32)


def descending(groups: Array, values: Array) -> Array:
    """Sort keys: by group, and then highest value first. The values must not be negative."""
    bits = values.astype(np.float32, copy=False).view(np.uint32)
    return np.asarray(groups.astype(np.int64) << 32 | ~bits)


def ranks(groups: Array, values: Array) -> Array:
    """Each value's rank in its group, where 0 is the highest. The earlier value wins a tie."""
    order = np.argsort(descending(groups, values), kind="stable")
    places = np.arange(len(order))
    found = np.empty(len(order), np.int64)
    found[order] = places - np.maximum.accumulate(places * changes(groups[order]))
    return found


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def logit(shares: Array) -> Array:
    shares = np.clip(shares, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(shares / (1 - shares)))


def slices(sizes: Array, most: int) -> list[slice]:
    """Consecutive items, in pieces whose sizes add up to about `most`."""
    starts = np.flatnonzero(changes(running(sizes)[:-1] // most)).tolist()
    return [slice(*ends) for ends in zip(starts, [*starts[1:], len(sizes)], strict=False)]
