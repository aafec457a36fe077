"""How often something was right when it came up."""

import numpy as np
from msgspec import Struct

from annotators.local.learner.arrays import Array, Numbers, total
from annotators.local.learner.hashes import Index, picked


class Tally(Struct):
    index: Index
    right: Array
    seen: Array

    @classmethod
    def of(cls, keys: Array, right: Array, text: Array) -> "Tally":
        """A key counts once in each text, since its repeats there are labelled alike."""
        index = Index.of(keys)
        key = index.find(keys).astype(np.int64)
        votes, vote, times = np.unique(key << 32 | text, return_inverse=True, return_counts=True)
        shares = total(vote, right, len(votes)) / times
        seen = total(votes >> 32, np.ones(len(votes)), len(index))
        return cls(index, total(votes >> 32, shares, len(index)), seen)

    def look_up(self, keys: Array) -> tuple[Array, Array]:
        places = self.index.find(keys)
        return picked(self.right, places), picked(self.seen, places)

    def numbers(self, keys: Array, name: str) -> Numbers:
        right, seen = self.look_up(keys)
        return {
            f"{name} right": np.log1p(right),
            f"{name} wrong": np.log1p(seen - right),
            f"{name} share": right / (seen + 0.5),
        }
