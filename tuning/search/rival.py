"""The user's current settings as an entrant in the held-out test. They never steer the search."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tuning.scoring.groups import traced_groups
from tuning.search.budget import total_calls
from tuning.search.options import Options
from tuning.search.problem import TuningProblem
from tuning.search.space import Config, Space
from tuning.search.split import Split

# Where folds would spend the whole budget, at most this share of it is kept for the rival.
SHARE = 0.2


class Rival(Struct, frozen=True):
    config: Config
    # The texts that were not used to choose it, and how many of them may be sent to it.
    unseen: frozenset[int]
    most: int | None = None

    def tested_among(self, places: Sequence[int]) -> list[int]:
        """Positions in `places`."""
        return [i for i, place in enumerate(places) if place in self.unseen][: self.most]

    def within_budget(self, space: Space, options: Options) -> tuple[Self, Options]:
        """Itself with its own share of the calls, and the options that leave the rest."""
        calls = total_calls(options)
        if calls == math.inf or self.config.request == space.default.request:
            return self, options
        most = min(len(self.unseen), int(calls * SHARE))
        return replace(self, most=most), replace(options, budget=int(calls) - most)


def find_rival(problem: TuningProblem, space: Space, split: Split) -> Rival | None:
    """None where there is nothing to compare, or nothing to compare it on."""
    if not (saved := problem.current):
        return None
    settings = space.settings(space.default) | saved.parameters
    offered = {parameter.name: parameter.values for parameter in space.parameters}
    if any(value not in offered.get(name, ()) for name, value in settings.items()):
        return None
    seen = np.isin(split.groups, traced_groups(problem.documents, split.groups, saved.shaped_by))
    unseen = frozenset(np.flatnonzero(~seen & (split.fold_of >= 0)).tolist())
    return Rival(space.config(settings), unseen) if unseen else None
