"""Gives candidates their probabilities: a first look at all, and a second at a shortlist."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotators.local.learner import rivals
from annotators.local.learner.arrays import Array, ranks
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.knowledge import Proposal
from annotators.local.learner.network import Network
from annotators.local.learner.sources.annotators import gave_it

_HOPELESS = 0.003
# The length of a text's shortlist of keywords or subjects.
_SHORTEST_LIST, _LONGEST_LIST = 15, 60

# Candidates and their probabilities.
Judged = tuple[Candidates, Array]


class Judge(Struct):
    first: Network
    second: Network | None = None
    # If set, only this annotator's candidates are judged.
    only: str | None = None

    @classmethod
    def mean(cls, judges: Sequence["Judge"]) -> "Judge":
        seconds = [one.second for one in judges if one.second]
        first = Network.mean([one.first for one in judges])
        return cls(first, Network.mean(seconds) if seconds else None, judges[0].only)

    def judged(self, proposal: Proposal) -> Judged:
        if self.second:
            found, network = shortlist(proposal, self.first), self.second
        else:
            found, network = given_by(self.only, proposal.found), self.first
        return found.with_numbers({}), network.chances(found.numbers, len(found))


def given_by(source: str | None, found: Candidates) -> Candidates:
    return found if source is None else found[found.numbers[gave_it(source)] > 0]


def shortlist(proposal: Proposal, first: Network) -> Candidates:
    """The candidates that deserve a second look, with the numbers for it."""
    found = proposal.found
    chance = first.chances(found.numbers, len(found))
    keep = chance > _HOPELESS
    if not proposal.batch.task.by_place:
        rank = ranks(found.text, chance)
        keep = (keep | (rank < _SHORTEST_LIST)) & (rank < _LONGEST_LIST)
    found = found[np.flatnonzero(keep)]
    found.numbers |= rivals.describe(proposal.batch, found, chance[keep], proposal.links)
    return found
