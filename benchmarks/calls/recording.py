"""A task's real replies, recorded once as counts for every configuration and text."""

import itertools
from copy import copy
from functools import cache, cached_property
from hashlib import blake2b

import numpy as np
from msgspec import json
from msgspec.structs import replace

from annotators.core.annotation import Call
from annotators.knowledge.wikipedia.folder import made_once
from benchmarks.calls.tasks import CACHE
from tuning.gold.profile import profile
from tuning.scoring.counts import count_all, prepare
from tuning.scoring.measures import f_score
from tuning.search.pool import Pool
from tuning.search.problem import TuningProblem
from tuning.search.space import Config, Space
from tuning.search.split import split_texts


class Recording:
    def __init__(self, task):
        self.task = task
        self.documents = task.documents()
        annotator = task.annotator()
        self.space = space = Space(annotator.parameters)
        self.requests = _numbered(space.request_parameters)
        self.filters = _numbered(space.filter_parameters)
        # The benchmark counts its calls as if they were paid for.
        annotator.free = False
        self.problem = TuningProblem(self.documents, annotator, task.matching)
        made_of = [annotator.name, annotator.version, annotator.parameters, profile(self.documents)]
        self.folder = CACHE / blake2b(json.encode(made_of), digest_size=8).hexdigest()
        self.sides = cache(self._sides)
        # (requests, texts, filter settings, 4)
        self.counts = np.asarray(np.load(made_once(self.folder / "counts", self._record), "r"))

    @cached_property
    def f1(self):
        """(requests, texts, filter settings)"""
        return np.array([f_score(counts).astype(np.float32) for counts in self.counts])

    def _sides(self, seed):
        """The tuning texts in random order, and the texts that no tuner sees."""
        split = split_texts(self.documents, frozenset(), seed)
        return split.tuning(0, split.order), np.flatnonzero(split.fold_of == 0)

    def place(self, config):
        return self.requests[config.request], self.filters[config.filters]

    def with_default(self, place):
        """The same replies, from an annotator whose default is the configuration at this place."""
        config = Config(list(self.requests)[place[0]], list(self.filters)[place[1]])
        settings = self.space.settings(config)
        parameters = [replace(p, default=settings[p.name]) for p in self.space.parameters]
        other = copy(self)
        annotator = copy(self.problem.annotator)
        annotator.parameters = parameters
        other.space, other.problem = Space(parameters), replace(self.problem, annotator=annotator)
        return other

    def _record(self, path):
        task, space = self.task, self.space
        shared = [task.annotator()] * len(self.documents)
        annotators = task.annotators(self.documents) if task.annotators else shared
        values = space.filter_values(list(self.filters))
        counts = np.empty((len(self.requests), len(self.documents), len(values), 4), np.int16)
        for i, (document, annotator) in enumerate(zip(self.documents, annotators, strict=True)):
            calls = [Call(space.request_settings(r), document.text) for r in self.requests]
            replies = annotator.answer(calls)
            prepared = [
                prepare(document, reply, task.matching, space.filter_parameters)
                for reply in replies
            ]
            counts[:, i] = count_all(prepared, values).swapaxes(0, 1)
        with path.open("wb") as file:
            np.save(file, counts)


class ReplayedPool(Pool):
    """Keeps the real account of calls, and looks up the counts that their replies would give."""

    def __init__(self, recording):
        super().__init__(recording.problem, recording.space)
        self.recording = recording

    def count(self, pairs, filters):
        recording = self.recording
        requests = [recording.requests[request] for request, _ in pairs]
        columns = np.array([recording.filters[genes] for genes in filters])[:, None]
        return recording.counts[requests, [place for _, place in pairs], columns].astype(np.int32)

    def _fetch(self, pairs):
        pass


def _numbered(parameters):
    grid = itertools.product(*(range(len(parameter.values)) for parameter in parameters))
    return {genes: number for number, genes in enumerate(grid)}
