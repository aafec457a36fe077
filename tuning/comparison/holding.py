"""Finds the outputs that belong to a gold standard, from the texts that they contain."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotators.core.errors import DeadEnd
from tuning.gold.document import Document, plain_id, unspaced

_NONE = 0


class Held(NamedTuple):
    """A hash of each entry's text and of its id. They mean nothing in another process."""

    texts: NDArray[np.int64]
    ids: NDArray[np.int64]

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Held":
        rows = [
            (
                hash(unspaced(one)) if one.has_text else _NONE,
                hash(plain_id(one.id)) if one.id else _NONE,
            )
            for one in documents
        ]
        return cls(*np.array(rows, dtype=np.int64).reshape(-1, 2).T)

    def found_in(self, other: "Held") -> NDArray[np.bool_]:
        """For each entry. An id decides only where one side lacks the text."""
        bare = self.texts == _NONE
        by_id = np.where(
            bare, np.isin(self.ids, other.ids), np.isin(self.ids, other.ids[other.texts == _NONE])
        )
        by_text = ~bare & np.isin(self.texts, other.texts)
        found: NDArray[np.bool_] = by_text | (by_id & (self.ids != _NONE))
        return found

    def likeness(self, other: "Held") -> float:
        """1 for the same texts, and 0 where they share none."""
        return float(self.found_in(other).sum() / max(len(self.texts), len(other.texts), 1))

    def rivals(self, other: "Held") -> bool:
        """Whether most texts of the one are in the other."""
        return bool(2 * self.found_in(other).sum() > min(len(self.texts), len(other.texts)))


def paired(system: str, outputs: Sequence[Held], gold_name: str, gold: Held) -> list[int]:
    """The places of those of a system's outputs that answer for this gold standard."""
    likeness = [gold.likeness(output) for output in outputs]
    taken: list[int] = []
    answered = np.zeros(len(gold.texts), dtype=bool)
    for place in sorted(range(len(outputs)), key=lambda place: -likeness[place]):
        held = gold.found_in(outputs[place])
        if (held & ~answered).any():
            taken.append(place)
            answered |= held
        elif any(likeness[one] == likeness[place] for one in taken):
            raise DeadEnd(
                f"Several outputs of {system} contain the same texts of “{gold_name}”. Group the "
                "outputs so that each annotator has one for each gold standard."
            )
    if not taken:
        raise DeadEnd(
            f"No output of {system} contains a text of “{gold_name}”. Add that output, or group "
            f"it with those of {system}, or compare without this annotator or this gold standard."
        )
    return taken
