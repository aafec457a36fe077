"""Proposes a span's own words as a Wikipedia title, which finds titles that no tuning text had."""

from collections import Counter

import numpy as np

from annotators.knowledge.entities import split_key, title_key
from annotators.local.learner.arrays import Array
from annotators.local.learner.batch import Batch
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.hashes import hashed
from annotators.local.learner.labels import Labels


def wikipedia_of(labels: Labels) -> str | None:
    """The Wikipedia language in which at least a tenth of the labels' words equal their title."""
    if labels.task.value != "entity":
        return None
    languages: Counter[str] = Counter()
    for name, key in zip(labels.name, labels.spelling, strict=True):
        scheme, language, _ = split_key(key)
        languages[language] += scheme == "title" and title_key(name, language) == key
    return next((one for one, times in languages.items() if 10 * times >= len(labels.name)), None)


def propose(batch: Batch, first: Array, last: Array, language: str) -> Candidates:
    tokens = batch.tokens
    spans = tokens.text[first], tokens.offsets[first, 0], tokens.offsets[last, 1]
    keys = [
        title_key(tokens.texts[text][start:end], language)
        for text, start, end in zip(*(column.tolist() for column in spans), strict=True)
    ]
    values = hashed(keys)
    batch.spellings.update(zip(values.tolist(), keys, strict=True))
    return Candidates.at(tokens, first, last, values, {"title.its own words": np.ones(len(keys))})
