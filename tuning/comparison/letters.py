"""Letter groups: annotators share a letter exactly when they cannot be told apart."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray


def letter_groups(different: NDArray[np.bool_]) -> list[list[int]]:
    """The groups of each annotator, numbered from 0. The annotators come best first."""
    everyone = range(len(different))
    groups: list[set[int]] = []
    for pair in [*combinations(everyone, 2), *((one, one) for one in everyone)]:
        if not different[pair] and not any(group.issuperset(pair) for group in groups):
            group = set(pair)
            for other in everyone:
                if not different[other, list(group)].any():
                    group.add(other)
            groups.append(group)
    groups.sort(key=sorted)
    return [[number for number, group in enumerate(groups) if one in group] for one in everyone]
