"""The tuning texts' labels, found again by their words."""

from collections import Counter

import numpy as np

from annotators.local.learner.candidates import NOWHERE
from annotators.local.learner.labels import Labels
from annotators.local.learner.names import Names
from annotators.local.learner.sources.vocabulary import Vocabulary
from annotators.local.learner.tokens import Tokens
from annotators.local.learner.values import BLANK

MEMORY = "memory"


def remembered(labels: Labels, vocabulary: Vocabulary | None) -> Names:
    rows = labels.rows
    telling = (rows.value != BLANK) | (labels.task.value == "nothing")
    if vocabulary:
        # The vocabulary has the concepts' names already, so only a text's own words add anything.
        telling &= (rows.first != NOWHERE) | ~vocabulary.index.has(rows.value)
    uses = dict.fromkeys(
        zip(
            labels.name[telling],
            rows.value[telling].tolist(),
            rows.text[telling].tolist(),
            strict=True,
        )
    )
    texts = Counter((name, value) for name, value, _ in uses if name).most_common()
    most = {value: times for (_, value), times in reversed(texts)}
    return Names.of(
        Tokens.read([name for (name, _), _ in texts], labels.task.language),
        np.array([value for (_, value), _ in texts], np.uint64),
        np.array([times / most[value] for (_, value), times in texts]),
    )
