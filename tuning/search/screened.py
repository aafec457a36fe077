"""How an annotator did in a first round against the others of its run. This is stored."""

from msgspec import Struct

# Stands for the search that makes the recommendation, beside the folds' numbers.
FINAL = -1


class Screened(Struct, frozen=True):
    # How many texts it was sent in that round, or may still be when a late annotator joins.
    texts: int
    # The searches on whose tuning texts it fell clearly behind another annotator.
    behind_in: list[int]
    # Whether that is so in all of them, so that it is not tuned in full.
    stopped: bool
    # Whether it is also too weak to help a combination.
    hopeless: bool = False
