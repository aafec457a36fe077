"""Fits a model, and answers each of its texts as if that text were new."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from annotators.core.annotation import Reply
from annotators.local.learner.answers import Style
from annotators.local.learner.arrays import Array, running
from annotators.local.learner.batch import Batch, pieces
from annotators.local.learner.choosing import Contribution, best_verdict, f1
from annotators.local.learner.folds import Fold, combined, single
from annotators.local.learner.hashes import hashed, mixed
from annotators.local.learner.judge import Judge, Judged
from annotators.local.learner.knowledge import Knowledge
from annotators.local.learner.labels import Labels
from annotators.local.learner.lesson import Lesson, Progress, Task
from annotators.local.learner.model import Model, read_batch
from annotators.local.learner.sources.annotators import prefix
from annotators.local.learner.sources.ridge import Ridge
from annotators.local.learner.sources.vocabulary import Vocabulary

FOLDS = 5
# The networks are small, and would learn little from more of a fold's texts than this.
_MOST_WORDS = 130_000
# Where labels have no places, even a short text has a hundred candidates.
_MOST_TEXTS = 600


class Learned(NamedTuple):
    model: Model
    # For each text that was learned from, in the order given.
    replies: list[Reply]


class _Split(NamedTuple):
    # The texts of all folds.
    places: Array
    ridge: Ridge | None
    # A mask of the places that belong to this fold.
    own: Array
    # The fold's texts that the networks learn from, and its remaining texts.
    sample: Array
    rest: Array


def learn(lesson: Lesson, on_progress: Progress = lambda _: None) -> Learned:
    return Learner(lesson).learn(None, on_progress)


class Learner:
    """Reads a lesson's texts and vocabulary once, and then learns from any part of the texts."""

    def __init__(self, lesson: Lesson) -> None:
        task = Task.of(lesson.match, lesson.language)
        texts = [example.text for example in lesson.examples]
        named = lesson.concepts and task.value in ("entity", "phrase")
        self._vocabulary = Vocabulary.of(lesson.concepts, task) if named else None
        self._sources, self._seed = sorted(lesson.sources), lesson.seed
        sources = {name: lesson.sources[name] for name in self._sources}
        self._batch = read_batch(texts, task, self._vocabulary, sources)
        self._labels = Labels.of(lesson.examples, self._batch.tokens, task)
        # These order the texts at random, whatever order they came in.
        self._lots = mixed(lesson.seed % 2**63, hashed(texts))
        self._groups = self._lots if lesson.groups is None else np.asarray(lesson.groups)

    def learn(
        self, texts: Sequence[int] | None = None, on_progress: Progress = lambda _: None
    ) -> Learned:
        """`texts` are places among the lesson's examples. The others have no say in the result."""
        texts = range(len(self._batch)) if texts is None else texts
        places = self._shuffled(texts)
        style, ridge = self._style(places), self._ridge(places)
        # The matrices are small, and on a busy machine threads mostly wait for each other.
        with threadpool_limits(1):
            judge, replies = self._out_of_fold(places, style, ridge, _stage(on_progress, 0, 0.9))
            model = self._model(places, style, ridge, judge)
        on_progress(1.0)
        return Learned(model, [replies[place] for place in texts])

    def refit(self, like: Model, on_progress: Progress = lambda _: None) -> Model:
        """Learns from all texts. If `like` only passes on one annotator's replies, so does this.

        That way, the filters that were tuned for `like` also suit the new model.
        """
        places = self._shuffled(range(len(self._batch)))
        ridge = self._ridge(places)
        with threadpool_limits(1):
            folds = self._folds(places, ridge, _stage(on_progress, 0, 0.7))
            if like.only_source is None:
                judges = combined(folds, self._seed, _stage(on_progress, 0.7, 0.9)).judges
            else:
                judges = single(folds, like.only_source, self._seed).judges
            del folds
            model = self._model(places, self._style(places), ridge, Judge.mean(judges))
        on_progress(1.0)
        return model

    def contributions(
        self, texts: Sequence[int] | None = None, on_progress: Progress = lambda _: None
    ) -> dict[str, Contribution]:
        """What each other annotator adds, measured on out-of-fold replies to these texts."""
        places = self._shuffled(range(len(self._batch)) if texts is None else texts)
        nested = self._style(places).nested

        def score(folds: list[Fold], sources: list[str]) -> float:
            return f1(folds, best_verdict(folds, sources, nested, self._seed), nested)

        with threadpool_limits(1):
            splits = self._splits(places, self._ridge(places), _stage(on_progress, 0, 0.3))
            taught = [(self._taught(split), split.sample) for split in splits]
            folds = [self._fold(*one) for one in taught]
            together, found = score(folds, self._sources), {}
            for done, source in enumerate(self._sources):
                on_progress(0.3 + 0.7 * done / len(self._sources))
                others = [other for other in self._sources if other != source]
                without = score([self._fold(*one, source) for one in taught], others)
                alone = f1(folds, single(folds, source, self._seed), nested)
                found[source] = Contribution(alone, without, together)
        on_progress(1.0)
        return found

    def _out_of_fold(
        self, places: Array, style: Style, ridge: Ridge | None, on_progress: Progress
    ) -> tuple[Judge, dict[int, Reply]]:
        folds = self._folds(places, ridge, _stage(on_progress, 0, 0.6))
        stage = _stage(on_progress, 0.6, 0.8)
        verdict = best_verdict(folds, self._sources, style.nested, self._seed, stage)
        batches = [fold.proposal.batch for fold in folds]
        del folds
        replies: dict[int, Reply] = {}

        def answer(texts: Array, batch: Batch, judged: Judged) -> None:
            own = style.replies(batch, *judged, self._vocabulary)
            replies.update(zip(texts.tolist(), own, strict=True))
            on_progress(0.8 + 0.2 * len(replies) / max(len(places), 1))

        def answer_the_rest(split: _Split, judge: Judge) -> None:
            # Computed again, since keeping it for all folds would take too much memory.
            knowledge = self._taught(split)
            for piece in pieces(self._batch.tokens.sizes[split.rest]):
                batch = self._batch.take(split.rest[piece])
                judged = judge.judged(knowledge.propose(batch, self._vocabulary))
                answer(split.rest[piece], batch, judged)

        splits = self._splits(places, ridge, lambda _: None)
        for split, batch, judge, judged in zip(splits, batches, *verdict, strict=True):
            answer(split.sample, batch, judged)
            if len(split.rest):
                answer_the_rest(split, judge)
        return Judge.mean(verdict.judges), replies

    def _splits(
        self, places: Array, ridge: Ridge | None, on_progress: Progress
    ) -> Iterator[_Split]:
        fold_of = _dealt(self._groups[places])
        for number in range(FOLDS):
            on_progress(number / FOLDS)
            own = places[fold_of == number]
            enough = int(np.sum(running(self._batch.tokens.sizes[own])[:-1] < _MOST_WORDS))
            if not self._batch.task.by_place:
                enough = min(enough, _MOST_TEXTS)
            yield _Split(places, ridge, fold_of == number, own[:enough], own[enough:])

    def _folds(self, places: Array, ridge: Ridge | None, on_progress: Progress) -> list[Fold]:
        splits = self._splits(places, ridge, on_progress)
        return [self._fold(self._taught(split), split.sample) for split in splits]

    def _fold(self, knowledge: Knowledge, texts: Array, without: str | None = None) -> Fold:
        batch, labels = self._part(texts)
        if without is not None:
            del batch.given[prefix(without)]
        return Fold(knowledge.propose(batch, self._vocabulary), labels)

    def _taught(self, split: _Split) -> Knowledge:
        """What can be learned from the other folds."""
        ridge = split.ridge.without(split.own) if split.ridge else None
        return self._knowledge(split.places[~split.own], ridge)

    def _model(self, places: Array, style: Style, ridge: Ridge | None, judge: Judge) -> Model:
        sources = self._sources if judge.only is None else [judge.only]
        knowledge = self._knowledge(places, ridge)
        return Model(self._batch.task, sources, self._vocabulary, knowledge, judge, style)

    def _style(self, places: Array) -> Style:
        return Style.of(self._labels.take(places, self._batch.tokens.take(places)))

    def _ridge(self, places: Array) -> Ridge | None:
        """It contains no labels, so it is computed once and each fold uses a part of it."""
        return None if self._batch.task.by_place else Ridge.of(self._batch.take(places))

    def _knowledge(self, places: Array, ridge: Ridge | None) -> Knowledge:
        return Knowledge.of(*self._part(places), self._vocabulary, self._sources, ridge)

    def _part(self, places: Array) -> tuple[Batch, Labels]:
        batch = self._batch.take(places)
        return batch, self._labels.take(places, batch.tokens)

    def _shuffled(self, texts: Sequence[int]) -> Array:
        places = np.asarray(texts, np.int64)
        return places[np.argsort(self._lots[places], kind="stable")]


def _dealt(groups: Array) -> Array:
    """Each text's fold. Each group in turn goes to the fold with the fewest texts."""
    _, first, group, sizes = np.unique(groups, True, True, True)
    filled, fold_of = [0] * FOLDS, np.zeros(len(first), np.int64)
    for one in np.argsort(first).tolist():
        fold_of[one] = emptiest = filled.index(min(filled))
        filled[emptiest] += sizes[one]
    return np.asarray(fold_of[group])


def _stage(on_progress: Progress, start: float, end: float) -> Progress:
    return lambda done: on_progress(start + done * (end - start))
