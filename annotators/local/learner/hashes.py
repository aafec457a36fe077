"""Words, phrases and entities as 64-bit numbers, which NumPy can compare by the million.

Saved models hold these numbers, so the way that they are made must never change.
"""

from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b

import numpy as np
from msgspec import Struct

from annotators.local.learner.arrays import Array, distinct, ranges, running

BASE = 0x9E3779B97F4A7C15


def hashed(strings: Iterable[str]) -> Array:
    digests = (blake2b(one.encode(errors="surrogatepass"), digest_size=8) for one in strings)
    return np.frombuffer(b"".join([digest.digest() for digest in digests]), "<u8")


def mixed(*columns: Array | int) -> Array:
    """One number for each combination of values."""
    key = np.zeros(1, np.uint64)
    for column in columns:
        key = (key + np.asarray(column).astype(np.uint64, copy=False) + 1) * np.uint64(BASE)
        key ^= key >> 29
    return key


class Index(Struct, dict=True):
    """A sorted set of hashes, which can find the position of each."""

    keys: Array

    @classmethod
    def of(cls, keys: Array) -> "Index":
        return cls(distinct(keys))

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: Array) -> Array:
        """The place of each key, or -1."""
        shift, starts, padded = self._buckets
        places = starts[(keys >> shift).view(np.int64)]
        seen = padded[places]
        behind = np.flatnonzero(seen < keys)
        while len(behind):
            places[behind] += 1
            seen[behind] = padded[places[behind]]
            behind = behind[seen[behind] < keys[behind]]
        return np.where((seen == keys) & (places < len(self)), places, -1)

    def has(self, keys: Array) -> Array:
        return self.find(keys) >= 0

    @cached_property
    def _buckets(self) -> tuple[int, Array, Array]:
        # Hashes are spread evenly, so their first bits say where to look. That is several times
        # as fast as a binary search.
        bits = len(self).bit_length() + 1
        sizes = np.bincount((self.keys >> (64 - bits)).view(np.int64), minlength=1 << bits)
        return 64 - bits, running(sizes).astype(np.int32), np.append(self.keys, ~np.uint64(0))


class Groups(Struct):
    """The places at which each hash occurs in a list."""

    index: Index
    starts: Array
    places: Array

    @classmethod
    def of(cls, keys: Array) -> "Groups":
        index = Index.of(keys)
        found = index.find(keys)
        sizes = np.bincount(found, minlength=len(index))
        return cls(index, running(sizes), np.argsort(found, kind="stable"))

    def pairs(self, keys: Array, most: int = 1 << 30) -> tuple[Array, Array]:
        """For each match between `keys` and the list: its place in `keys`, and in the list."""
        found = self.index.find(keys)
        known = np.flatnonzero(found >= 0)
        starts = self.starts[found[known]]
        owner, member = ranges(starts, np.minimum(self.starts[found[known] + 1], starts + most))
        return known[owner], self.places[member]


def picked(values: Array, places: Array) -> Array:
    """The values at the places that `Index.find` gave, with 0 for unknown keys."""
    return np.where(places >= 0, values[places], 0) if len(values) else np.zeros(len(places))
