"""A fitted annotator."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotators.core.annotation import Reply
from annotators.core.errors import UserError
from annotators.local.learner.answers import Style
from annotators.local.learner.batch import Batch, pieces
from annotators.local.learner.judge import Judge
from annotators.local.learner.knowledge import Knowledge
from annotators.local.learner.lesson import Match, Replies, Task
from annotators.local.learner.sources import annotators
from annotators.local.learner.sources.vocabulary import Vocabulary
from annotators.local.learner.tokens import Tokens

_LETTERS_A_WORD = 6


class Model(Struct):
    task: Task
    # The other annotators whose replies it needs.
    sources: list[str]
    vocabulary: Vocabulary | None
    knowledge: Knowledge
    judge: Judge
    style: Style

    @property
    def match(self) -> Match:
        return self.task.match

    @property
    def language(self) -> str:
        return self.task.language.code

    @property
    def only_source(self) -> str | None:
        """If no combination beat the best single annotator, the name of that annotator."""
        return self.judge.only

    def annotate(self, texts: Sequence[str], sources: Replies | None = None) -> list[Reply]:
        """For each text, its annotations, most likely first, with `score` and `rank`."""
        sources = sources or {}
        if missing := [name for name in self.sources if name not in sources]:
            raise UserError(f"This annotator also needs the replies of {', '.join(missing)}.")
        replies: list[Reply] = []
        for piece in pieces(np.array([len(text) // _LETTERS_A_WORD for text in texts], np.int64)):
            own = {name: sources[name][piece] for name in self.sources}
            batch = read_batch(texts[piece], self.task, self.vocabulary, own)
            judged = self.judge.judged(self.knowledge.propose(batch, self.vocabulary))
            replies += self.style.replies(batch, *judged, self.vocabulary)
        return replies


def read_batch(
    texts: Sequence[str], task: Task, vocabulary: Vocabulary | None, sources: Replies
) -> Batch:
    batch = Batch(task, Tokens.read(texts, task.language), {}, {})
    for name, replies in sources.items():
        if len(replies) != len(texts):
            raise ValueError(f"{name} has {len(replies)} replies for {len(texts)} texts.")
        batch.given[annotators.prefix(name)] = annotators.read(replies, batch)
    if vocabulary:
        batch.given |= vocabulary.propose(batch)
    return batch
