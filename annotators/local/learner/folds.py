"""Fits a judge for each fold, on the candidates of the other folds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from annotators.local.learner.arrays import Array, sigmoid
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.judge import Judge, Judged, given_by, shortlist
from annotators.local.learner.knowledge import Proposal
from annotators.local.learner.labels import Labels
from annotators.local.learner.lesson import Progress
from annotators.local.learner.network import Network, matrix
from annotators.local.learner.rivals import FIRST_LOOK
from annotators.local.learner.sources.annotators import score_prefix
from annotators.local.learner.training import regression, with_units

# With fewer right or wrong candidates than this, nothing can be learned about their numbers.
_FEWEST = 5
# These fixed weights are used instead.
_UNTAUGHT = Network.by_hand(
    {
        "vocabulary.match": 1.5,
        "vocabulary.in order": 0.5,
        "vocabulary.same spelling": 0.5,
        "vocabulary.only meaning": 1.0,
        "vocabulary.grams in the text": 1.0,
        "vocabulary.grams like the text": 2.0,
        "memory.in order": 3.0,
        "annotators.share that gave it": 5.0,
        "abbreviation.of its long form": 3.0,
        "span.letters": 0.6,
        "span.stop words": -3.0,
        "span.whole phrase": 0.5,
        "value.times": 0.7,
        "value.early": 0.3,
    },
    -5.5,
)
# A sample of the wrong candidates is enough to learn from: about `_WRONG_ONES` in each fold. The
# second look gets all those whose first probability is above `_PLAINLY_WRONG`, and some others.
_WRONG_ONES, _PLAINLY_WRONG = 12_000, 0.05


class Fold(NamedTuple):
    """One fold's labels, and its candidates, which were proposed from the other folds' labels."""

    proposal: Proposal
    labels: Labels


class Verdict(NamedTuple):
    """For each fold: a judge that was fitted on the other folds, and its results on this one."""

    judges: list[Judge]
    judged: list[Judged]


class _Sample:
    """The candidates that a network learns from."""

    def __init__(
        self,
        folds: Sequence[Fold],
        tables: Sequence[Candidates],
        share_of: Callable[[Candidates], Array],
        seed: int,
    ) -> None:
        names = sorted({name for one in tables for name in one.numbers if one.numbers[name].any()})
        rows, rights, shares = [], [], []
        for number, ((_, labels), table) in enumerate(zip(folds, tables, strict=True)):
            right, share = labels.best(table), np.minimum(share_of(table), 1)
            drawn = right | (_random(seed, number).random(len(table)) < share)
            used = np.flatnonzero(drawn & labels.counted(table))
            rows.append(matrix(table[used].numbers, names, len(used)))
            rights.append(right[used])
            shares.append(share[used])
        self.fold = np.repeat(np.arange(len(folds)), [len(one) for one in rights])
        self.right = np.concatenate(rights)
        # This is added to each logit, to correct for the wrong candidates that were left out.
        self.offset = -np.log(np.concatenate(shares), dtype=np.float32)
        self.blank = Network.blank(names, unscaled := np.concatenate(rows))
        self.rows = self.blank.scaled(unscaled)
        self.can_teach = all(
            np.sum((self.right == answer) & (self.fold != number)) >= _FEWEST
            for answer in (True, False)
            for number in range(len(folds))
        )

    def without(self, number: int) -> tuple[Network, Array, Array, Array]:
        others = self.fold != number
        return self.blank, self.rows[others], self.right[others], self.offset[others]


def combined(folds: Sequence[Fold], seed: int, on_progress: Progress) -> Verdict:
    """Fits judges that use all sources and all numbers."""
    sample = _Sample(folds, [fold.proposal.found for fold in folds], _even_share, seed)
    if not sample.can_teach:
        return _verdict(folds, [Judge(_UNTAUGHT)] * len(folds))
    firsts = [regression(*sample.without(number)) for number in range(len(folds))]
    lists = [shortlist(fold.proposal, first) for fold, first in zip(folds, firsts, strict=True)]
    sample = _Sample(folds, lists, _share_by_chance, seed + 1)
    if not sample.can_teach or FIRST_LOOK not in sample.blank.names:
        return _verdict(folds, [Judge(first) for first in firsts])
    verdict = Verdict([], [])
    for number, (first, found) in enumerate(zip(firsts, lists, strict=True)):
        on_progress(number / len(folds))
        second = _correction(*sample.without(number), _random(seed + 2, number))
        verdict.judges.append(Judge(first, second))
        verdict.judged.append((found.with_numbers({}), second.chances(found.numbers, len(found))))
    return verdict


def single(folds: Sequence[Fold], source: str, seed: int) -> Verdict:
    """Fits a judge that keeps one annotator's candidates, and uses only that one's scores."""
    tables = [given_by(source, fold.proposal.found) for fold in folds]
    for table in tables:
        own = [name for name in table.numbers if name.startswith(score_prefix(source))]
        table.numbers = {name: table.numbers[name] for name in own}
    sample = _Sample(folds, tables, _even_share, seed)
    # One network serves all folds. Separate ones would give an annotator without scores a
    # different probability in each, and a threshold would then cut off whole folds.
    network = regression(sample.blank, sample.rows, sample.right, sample.offset, caution=1)
    return _verdict(folds, [Judge(network, only=source)] * len(folds))


def _verdict(folds: Sequence[Fold], judges: list[Judge]) -> Verdict:
    pairs = zip(judges, folds, strict=True)
    return Verdict(judges, [judge.judged(fold.proposal) for judge, fold in pairs])


def _correction(
    blank: Network, rows: Array, right: Array, offset: Array, random: np.random.Generator
) -> Network:
    """A network that starts from the first look's result, and learns only a correction to it."""
    place = blank.names.index(FIRST_LOOK)
    centre, spread = blank.centre[place], blank.spread[place]
    network = with_units(blank, rows, right, offset + centre + spread * rows[:, place], random)
    network.direct[place] += spread
    return replace(network, bias=network.bias + float(centre))


def _even_share(table: Candidates) -> Array:
    return np.full(len(table), _WRONG_ONES / (len(table) + 1))


def _share_by_chance(table: Candidates) -> Array:
    return np.asarray(sigmoid(table.numbers[FIRST_LOOK]) / _PLAINLY_WRONG + _even_share(table) / 10)


def _random(seed: int, number: int) -> np.random.Generator:
    return np.random.default_rng([seed % 2**63, number])
