"""Runs every tuner on a task's recording, with each seed."""

import inspect
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import optuna
from msgspec import json

from annotators.knowledge.wikipedia.folder import made_once
from benchmarks.calls import baselines
from benchmarks.calls.recording import Recording, ReplayedPool
from tuning.search.options import Options
from tuning.search.tune import Tuner

SEEDS = range(20)
# Whole budgets, of which the search gets three fifths: 833 leaves it 500.
BUDGETS = (40, 80, 160, 320, 500, 833, 1_333, 2_500, 5_333)
OPTUNA_TEXTS = (30, 100)


class Score(NamedTuple):
    """For each seed: the calls that a tuner made, and the F1 of its choice."""

    by_seed: np.ndarray

    @property
    def calls(self):
        return self.by_seed[:, 0].mean()

    @property
    def f1(self):
        return self.by_seed[:, 1].mean()


class Replay(NamedTuple):
    name: str
    half: str
    default: float
    # The best with the default request values, and the best of all, both known from all texts.
    filters_only: float
    best: Score
    # The best of the whole grid on every tuning text: what no tuner can expect to beat.
    exhaustive: Score
    rivals: dict[str, Score]
    pta: dict[int, Score]
    # By budget: the F1 that tuning loses where the default is already the best setting.
    losses: dict[int, float]

    def with_seeds(self, seeds):
        """As if these had been the seeds of the best setting, the rivals and PTA."""
        return self._replace(
            best=Score(self.best.by_seed[seeds]),
            rivals={name: Score(one.by_seed[seeds]) for name, one in self.rivals.items()},
            pta={budget: Score(one.by_seed[seeds]) for budget, one in self.pta.items()},
        )


def replay(task, with_optuna=True):
    recording = Recording(task)
    everywhere = recording.f1.mean(axis=1)
    best = np.unravel_index(everywhere.argmax(), everywhere.shape)
    default = recording.place(recording.space.default)
    filters_only = default[0], everywhere[default[0]].argmax()
    rivals = {"paper": score(recording, [baselines.paper(recording, seed) for seed in SEEDS])}
    if with_optuna:
        rivals["optuna"] = best_optuna(recording, stored=False)
        rivals["optuna_stored"] = best_optuna(recording, stored=True)
    return Replay(
        task.name,
        task.half,
        default=score(recording, [(0, default)] * len(SEEDS)).f1,
        filters_only=score(recording, [(0, filters_only)] * len(SEEDS)).f1,
        best=score(recording, [(0, best)] * len(SEEDS)),
        exhaustive=score(recording, [exhaustive(recording, seed) for seed in SEEDS]),
        rivals=rivals,
        pta={b: score(recording, [pta(recording, seed, b) for seed in SEEDS]) for b in BUDGETS},
        losses={b: loss(recording, best, b) for b in (500, 2_500)},
    )


def pta(recording, seed, budget):
    pool = ReplayedPool(recording)
    choice = Tuner(pool, Options(budget=budget, seed=seed), lambda *_: None).search()
    return pool.calls, recording.place(choice.recommended)


def loss(recording, best, budget):
    ideal = recording.with_default(best)
    tuned = score(ideal, [pta(ideal, seed, budget) for seed in SEEDS])
    return score(ideal, [(0, best)] * len(SEEDS)).f1 - tuned.f1


def exhaustive(recording, seed):
    tuning = recording.sides(seed)[0]
    means = recording.f1[:, tuning].mean(axis=1)
    return len(means) * len(tuning), np.unravel_index(means.argmax(), means.shape)


def best_optuna(recording, stored):
    """Optuna is slow, so its choices are kept until something that they rest on changes."""
    tuning = [recording.sides(seed)[0] for seed in SEEDS]
    made_of = [optuna.__version__, inspect.getsource(baselines.tpe), tuning]
    version = blake2b(json.encode(made_of), digest_size=4).hexdigest()
    scores = []
    for texts in OPTUNA_TEXTS:
        path = recording.folder / f"optuna-{version}-{texts}-{stored}.json"
        made_once(path, partial(_write_optuna, recording, texts, stored))
        scores.append(score(recording, json.decode(path.read_bytes())))
    return max(scores, key=lambda one: one.f1)


def score(recording, runs):
    """From each seed's calls and choice, on the texts that the seed keeps from every tuner."""
    rows = [
        (calls, recording.f1[request, recording.sides(seed)[1], filters].mean())
        for seed, (calls, (request, filters)) in zip(SEEDS, runs, strict=True)
    ]
    return Score(np.array(rows))


def _write_optuna(recording, texts, stored, path):
    runs = [baselines.tpe(recording, seed, texts, stored) for seed in SEEDS]
    path.write_bytes(json.encode(runs))
