"""How the held-out scores grow with the number of labelled texts."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from annotators.core.annotator import Annotator
from annotators.local.course import Course
from tuning.scoring.counts import Counts
from tuning.scoring.measures import macro, micro
from tuning.search.aiming import aim
from tuning.search.fitness import Fitness, tally
from tuning.search.goal import target_of
from tuning.search.learned import CurvePoint
from tuning.search.pool import Pool
from tuning.search.space import Config
from tuning.search.stages import LearningTuner, StagedTuner

# The tuning texts are divided by these. With many texts, that adds a third to the time of a fit.
FEW_TEXTS, DIVISORS_OF_FEW, DIVISORS_OF_MANY = 400, (4, 2), (16, 4)
# With fewer than FEWEST_TEXTS the curve has no smaller fit. With fewer than ENOUGH_FOR_TWO it has
# only one.
FEWEST_TEXTS, ENOUGH_FOR_TWO = 10, 60
# A smaller fit's filters are chosen on at most so many of its texts.
MOST_TO_TUNE_ON = 300


def curve(tuner: LearningTuner, course: Course, working: Callable[[], None]) -> list[CurvePoint]:
    """Every point is scored on the same texts, and has filters chosen on its own tuning texts."""
    plan = tuner.plan
    tests = [(plan.learning_texts(n), n, tuner.pool.usable(held)) for n, held in plan.tests()]
    size = round(float(np.mean([len(places) for places, _, _ in tests])))
    points = []
    for fewer in _smaller(size):
        counts = []
        for places, number, held_out in tests:
            picks, fit = (
                tuner.saved.choices[number],
                course.learn(places[:fewer], lambda _: working()),
            )
            own = places[: min(fewer, MOST_TO_TUNE_ON)]
            pool, own = _asked(tuner, fit.out_of_fold, picks.recommended, own)
            config = picks.recommended
            if own and (target := target_of(picks.judge.goal)):
                # With the same safety margin as the last point, or the curve would fall there.
                config, _ = aim(pool, target, {config.request: own}, plan.split.groups)
            elif own:
                config = _refined(pool, config, own, picks.judge)
            pool, held_out = _asked(tuner, fit.annotator, config, held_out)
            counts.append(pool.score([config], held_out)[0])
        points.append(_point(fewer, np.concatenate(counts)))
    return [*points, _point(size, held_out_counts(tuner))]


def _smaller(size: int) -> list[int]:
    if size < ENOUGH_FOR_TWO:
        return [size // 2] if size >= FEWEST_TEXTS else []
    return [
        size // divisor for divisor in (DIVISORS_OF_FEW if size < FEW_TEXTS else DIVISORS_OF_MANY)
    ]


def held_out_counts(tuner: StagedTuner) -> Counts:
    """(texts, 4), with each fold's recommended settings."""
    counts, choices, default = [], tuner.saved.choices, tuner.pool.space.default
    for number, held_out in tuner.plan.tests():
        # As in the result: where the default is recommended, the default is what gets scored.
        config = default if choices[0].recommended == default else choices[number].recommended
        tuner.pool.buy((config.request, place) for place in held_out)
        mapping = choices[number].type_mapping
        counts.append(tuner.pool.score_with(mapping, [config], tuner.pool.usable(held_out))[0])
    return np.concatenate(counts)


def _point(texts: int, counts: Counts) -> CurvePoint:
    return CurvePoint(texts, macro(counts).f1, micro(counts).f1)


def _asked(
    tuner: LearningTuner, annotator: Annotator, config: Config, places: Sequence[int]
) -> tuple[Pool, list[int]]:
    pool = Pool(replace(tuner.pool.problem, annotator=annotator), tuner.pool.space)
    pool.buy((config.request, place) for place in places)
    return pool, pool.usable(places)


def _refined(pool: Pool, config: Config, places: Sequence[int], judge: Fitness) -> Config:
    """Tries all values of each filter in turn, the nearest first."""
    for axis in range(len(config.filters)):
        configs = list(_along(pool, config, axis))
        means = tally(pool.score(configs, places), judge.beta).mean(axis=1)
        config = configs[int(judge(means).round(9).argmax())]
    return config


def _along(pool: Pool, config: Config, axis: int) -> Iterator[Config]:
    filters, values = config.filters, pool.space.filter_parameters[axis].values
    for gene in sorted(range(len(values)), key=lambda gene: abs(gene - filters[axis])):
        yield Config(config.request, (*filters[:axis], gene, *filters[axis + 1 :]))
