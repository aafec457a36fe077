"""From candidates with probabilities to annotations."""

from functools import lru_cache

import numpy as np
from msgspec import Struct

from annotators.core.annotation import Annotation, Reply
from annotators.core.parameters import RANK
from annotators.local.learner.arrays import Array, descending, ranks
from annotators.local.learner.batch import Batch
from annotators.local.learner.candidates import NOWHERE, Candidates
from annotators.local.learner.hashes import mixed
from annotators.local.learner.labels import Labels
from annotators.local.learner.rivals import overlapping
from annotators.local.learner.sources.vocabulary import Vocabulary
from annotators.local.learner.tokens import undivided

SCORE = "score"
LOWEST_SCORE = 0.01
# How many keywords or subjects a text gets. The first few are given however unlikely they are.
MOST_ANSWERS, _FEWEST_ANSWERS = 50, 10


class Style(Struct):
    """How the labels are written."""

    spellings: dict[int, str]
    # Whether labels share words often enough for annotations to do so too.
    nested: bool

    @classmethod
    def of(cls, labels: Labels) -> "Style":
        rows = labels.wanted
        rows = rows[np.unique(labels.keys(rows), return_index=True)[1]]
        nested = len(np.unique(overlapping(rows)[0])) > 0.02 * len(rows)
        spellings = zip(labels.rows.value[::-1].tolist(), labels.spelling[::-1], strict=True)
        return cls(dict(spellings), nested)

    def replies(
        self, batch: Batch, found: Candidates, chance: Array, vocabulary: Vocabulary | None
    ) -> list[Reply]:
        rows = chosen(batch, found, chance, self.nested)
        found, tokens, kind = found[rows], batch.tokens, batch.task.value
        first, last = found.first, found.last
        if kind == "phrase":
            # A keyword that was found through a synonym gets no offsets, since the words differ.
            first, last = np.where(
                tokens.phrase(first, last) == found.value, [first, last], NOWHERE
            )
        offsets = np.vstack([tokens.offsets, [[NOWHERE, NOWHERE]]])
        concepts = vocabulary.index.find(found.value) if vocabulary else np.full(len(found), -1)
        scores = chance[rows].astype(np.float64).round(3)
        columns = found.text, offsets[first, 0], offsets[last, 1], found.value, concepts, scores
        replies: list[list[Annotation]] = [[] for _ in tokens.texts]
        for text, start, end, value, concept, score in zip(
            *(c.tolist() for c in columns), strict=True
        ):
            own_words = None if start == NOWHERE else tokens.texts[text][start:end]
            if vocabulary and concept >= 0:
                spelling, name = vocabulary.ids[concept], vocabulary.titles[concept]
            else:
                spelling, name = self.spellings.get(value) or batch.spellings.get(value, ""), None
            words = own_words or name
            if kind == "phrase":
                words = name or undivided(own_words or spelling)
            if words is None or words != own_words:
                start = end = None
            entity, type_name = (spelling if kind == one else None for one in ("entity", "type"))
            ranked = _scores(score, len(replies[text]) + 1)
            replies[text].append(Annotation(start, end, words, entity, ranked, type_name))
        return list(replies)


def chosen(batch: Batch, found: Candidates, chance: Array, nested: bool) -> Array:
    """The rows to return as annotations, sorted by text and then most likely first."""
    order = np.argsort(descending(found.text, chance), kind="stable")
    if not batch.task.by_place:
        rank = ranks(found.text[order], chance[order])
        return np.asarray(
            order[
                (rank < _FEWEST_ANSWERS) | (rank < MOST_ANSWERS) & (chance[order] >= LOWEST_SCORE)
            ]
        )
    order = order[chance[order] >= LOWEST_SCORE]
    found = found.with_numbers({})[order]
    better, worse = overlapping(found)
    clash = better < worse
    if nested:
        clash &= found.value[better] == found.value[worse]
    better, worse = better[clash], worse[clash]
    stays = np.ones(len(order), bool)
    # A candidate is dropped only if a better one that overlaps it stays. That one may be dropped
    # in turn, so repeat until nothing changes.
    while not np.array_equal(stays, settled := np.bincount(worse, stays[better], len(order)) == 0):
        stays = settled
    if batch.task.match == "mention":
        rows = np.flatnonzero(stays)
        keys = mixed(found.text, found.value, batch.tokens.phrase(found.first, found.last))[rows]
        return np.asarray(order[rows[np.sort(np.unique(keys, return_index=True)[1])]])
    return np.asarray(order[stays])


@lru_cache(maxsize=1 << 16)
def _scores(score: float, rank: int) -> dict[str, float]:
    """Shared by many annotations, which saves two thirds of their memory."""
    return {SCORE: score, RANK: rank}
