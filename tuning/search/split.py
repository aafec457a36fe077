"""Which texts tune and which are held out. Labels have no say in it."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from annotators.core.errors import DeadEnd
from tuning.gold.document import Document
from tuning.scoring.groups import bare, group_ids, traced_groups

Ints = NDArray[np.int64]

FEW_TEXTS = 150
FEW_GROUPS = 15
FOLDS = 5
HELD_OUT_SHARE = 1 / 3
MOST_HELD_OUT = 1_000
# A full test holds out every text once, up to this many.
MOST_IN_FULL_TEST = 6_000


class Split(Struct, frozen=True):
    """Texts go by their place in the gold standard."""

    groups: Ints
    # Every text, in the random order in which searches and scoring take them up.
    order: Ints
    # For each text, the fold that holds it out, or -1.
    fold_of: Ints
    folds: int
    # Whether the recommendation is chosen on all texts, and only its method is tested in folds.
    crossed: bool

    def held_out(self, fold: int, among: Ints) -> list[int]:
        places: list[int] = among[self.fold_of[among] == fold].tolist()
        return places

    def tuning(self, fold: int, among: Ints) -> list[int]:
        places: list[int] = among[self.fold_of[among] != fold].tolist()
        return places

    def in_turns(self) -> Ints:
        """Every text, with the folds taking turns, so that even the first few hold some of each."""
        turns = np.empty(len(self.order), dtype=int)
        for fold in range(-1, self.folds):
            members = self.fold_of[self.order] == fold
            turns[members] = np.arange(members.sum())
        return self.order[np.argsort(turns, kind="stable")]

    def of_part(self, places: Sequence[int]) -> "Split":
        """For only these texts, in ascending places. Each stays on its side."""
        kept = np.array(places)
        sides, fold_of = np.unique(self.fold_of[kept], return_inverse=True)
        if len(sides) < 2:
            raise DeadEnd(
                "Too few texts were answered by all the annotators to tune and test on. Choose "
                "more effort (a larger budget), or leave out the annotator that answered the "
                "fewest texts."
            )
        fold_of -= int(sides[0] < 0)
        order = np.searchsorted(kept, self.order[np.isin(self.order, kept)])
        groups = np.unique(self.groups[kept], return_inverse=True)[1]
        return Split(groups, order, fold_of, int(fold_of.max()) + 1, self.crossed)


def split_texts(
    documents: Sequence[Document],
    inherited: frozenset[str],
    seed: int,
    full_test: bool = False,
    form: Callable[[str], str] = bare,
) -> Split:
    """Raises DeadEnd where no text could be held out.

    A full test keeps the first fold as it is, and makes two more of the texts that tune for it.
    """
    groups = group_ids(documents, form)
    sizes = np.bincount(groups)
    if len(sizes) < 2:
        raise DeadEnd(
            "This gold standard has only copies of one text, or parts of one article. Tuning "
            "needs some texts to choose the settings and different ones to test them. Add more "
            "texts; 30 is a good start."
        )
    random = np.random.default_rng(seed)
    order, free = random.permutation(len(documents)), random.permutation(len(sizes))
    if inherited:
        free = free[~np.isin(free, traced_groups(documents, groups, inherited))]
    if not len(free):
        raise DeadEnd(
            "Every text here, or its article, was already used to choose the recommendation that "
            "you start from, so none is left to test on. Add new texts, or start from the "
            "defaults: untick “Start from my saved recommendation”."
        )
    fold_of = np.full(len(sizes), -1)
    crossed = len(documents) < FEW_TEXTS or len(sizes) < FEW_GROUPS
    if crossed:
        fold_of[free] = np.arange(len(free)) % FOLDS
    else:
        enough = np.searchsorted(sizes[free].cumsum(), len(documents) * HELD_OUT_SHARE) + 1
        # However uneven the articles are, each side gets enough of them for a paired test.
        first, others = np.split(free, [np.clip(enough, len(sizes) // 3, len(sizes) // 2)])
        fold_of[first] = 0
        if full_test and sizes[first].sum() < MOST_IN_FULL_TEST / 2:
            fold_of[others] = 1 + np.arange(len(others)) % 2
    return Split(groups, order, fold_of[groups], int(fold_of.max()) + 1, crossed)


def labelled_evenly(places: Sequence[int], documents: Sequence[Document]) -> list[int]:
    """The same texts, so ordered that every stretch has its share of those with labels."""
    labelled = np.array([bool(documents[place].labels) for place in places], dtype=bool)
    position = np.empty(len(places))
    for kind in (labelled, ~labelled):
        position[kind] = np.linspace(0, 1, kind.sum(), endpoint=False)
    return [places[i] for i in np.lexsort((~labelled, position))]
