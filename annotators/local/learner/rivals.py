"""The numbers for the second look: how a candidate compares with the others in its text."""

import numpy as np
from scipy.sparse import csr_array

from annotators.local.learner.arrays import Array, Numbers, highest, logit, ranges, ranks, total
from annotators.local.learner.batch import Batch
from annotators.local.learner.candidates import NOWHERE, Candidates
from annotators.local.learner.hashes import Index, mixed
from annotators.local.learner.vectors import entries

FIRST_LOOK = "first look.logit"
# For each kind of link between values: the values' index, and how strongly each supports another.
Links = dict[str, tuple[Index, csr_array]]


def describe(batch: Batch, found: Candidates, chance: Array, links: Links) -> Numbers:
    text, size, tokens = found.text, len(found), batch.tokens
    numbers = {FIRST_LOOK: logit(chance), "first look.chance": chance}
    if batch.task.by_place:
        for name, key in (
            ("value", found.value),
            ("phrase", tokens.phrase(found.first, found.last)),
            ("phrase and value", mixed(tokens.phrase(found.first, found.last), found.value)),
        ):
            index = Index.of(mixed(text, key))
            numbers |= _fellows(index.find(mixed(text, key)), len(index), chance, name)
    else:
        numbers["rivals.rank"] = np.log1p(ranks(text, chance))
        numbers["rivals.best of the text"] = highest(text, chance, len(batch))[text]
        numbers["rivals.sum of the text"] = np.log1p(total(text, chance, len(batch)))[text]
    one, other = overlapping(found)
    holds = (found.first[one] <= found.first[other]) & (found.last[other] <= found.last[one])
    held = (found.first[other] <= found.first[one]) & (found.last[one] <= found.last[other])
    for name, kind in {
        "at the same span": holds & held,
        "inside": holds & ~held,
        "around": held & ~holds,
        "across": ~holds & ~held,
        "overlapping with its value": found.value[one] == found.value[other],
    }.items():
        numbers[f"rivals.best {name}"] = highest(one[kind], chance[other[kind]], size)
    numbers["rivals.share of the place"] = chance / (
        chance + total(one, chance[other], size) + 1e-6
    )
    for name, (index, strengths) in links.items():
        numbers[f"rivals.{name}"] = _support(found, chance, index, strengths, len(batch))
    return numbers


def overlapping(found: Candidates) -> tuple[Array, Array]:
    """Every pair of candidates that share a word, both ways round."""
    order = np.flatnonzero(found.first != NOWHERE)
    order = order[np.argsort(found.first[order], kind="stable")]
    stops = np.searchsorted(found.first[order], found.last[order], side="right")
    one, other = (order[side] for side in ranges(np.arange(len(order)) + 1, stops))
    return np.concatenate([one, other]), np.concatenate([other, one])


def _fellows(group: Array, size: int, chance: Array, name: str) -> Numbers:
    """The highest and the summed chance of the other candidates in each candidate's group."""
    leads = ranks(group, chance) == 0
    best, second = highest(group, chance, size), highest(group, chance * ~leads, size)
    others = np.maximum(total(group, chance, size)[group] - chance, 0)
    return {
        f"rivals.best with its {name}": np.where(leads, second[group], best[group]),
        f"rivals.sum with its {name}": np.log1p(others),
    }


def _support(found: Candidates, chance: Array, index: Index, links: csr_array, texts: int) -> Array:
    """The summed chances of the text's values that link to each candidate's."""
    column = index.find(found.value)
    known = column >= 0
    pairs, pair = np.unique(
        found.text[known].astype(np.int64) << 32 | column[known], return_inverse=True
    )
    places = (pairs >> 32).astype(np.int32), (pairs & 0xFFFFFFFF).astype(np.int32)
    chances = csr_array((highest(pair, chance[known], len(pairs)), places), (texts, len(index)))
    return np.asarray(np.sqrt(entries(chances @ links, found.text, column)))
