"""From counts per text to rankings: on one gold standard, and over all of them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import isnan

import numpy as np

from annotators.core.annotator import TASKS
from tuning.comparison.by_task import compare_tasks
from tuning.comparison.findings import Entry, Gain, GoldFindings, Place, Ranking, Step, StepName
from tuning.comparison.letters import letter_groups
from tuning.comparison.macro import compare_means
from tuning.comparison.micro import compare_shares
from tuning.comparison.significance import ALPHA, Estimates, Floats, Integers, holm
from tuning.scoring.counts import ANNOTATIONS, GOLD, MATCHED, Counts
from tuning.scoring.measures import f_score, precision, recall
from tuning.scoring.modes import Mode
from tuning.search.paired import FOLD_INFLATION

# What the matches are a share of.
_WHOLES = {"precision": ANNOTATIONS, "recall": GOLD}


def analyse(
    step: StepName,
    mode: Mode,
    tallies: Mapping[str, Counts],
    groups: Integers,
    crossed: Collection[str] = (),
) -> Step:
    """`crossed` are the entrants that were tuned in folds."""
    names, counts = list(tallies), np.array(list(tallies.values()))
    inflation = fold_inflation(changed_by_folds([name in crossed for name in names], counts))
    if step == "disambiguation":
        spotted, linked = counts[..., 0], counts[..., 1]
        scores = {"accuracy": linked / np.where(spotted, spotted, np.nan)}
        shares = {"accuracy": (linked, spotted)}
    else:
        scores = {"precision": precision(counts), "recall": recall(counts), "f1": f_score(counts)}
        shares = {key: (counts[..., MATCHED], counts[..., of]) for key, of in _WHOLES.items()}
    return Step(
        mode,
        macro={
            key: rank(names, compare_means(values, groups, inflation))
            for key, values in scores.items()
        },
        micro={
            key: rank(names, compare_shares(*pair, groups, inflation))
            for key, pair in shares.items()
        },
    )


def changed_by_folds(crossed: Sequence[bool], scores: Floats | Counts) -> list[bool]:
    """An entrant that scores on every text like one with fixed settings is tested like it."""
    fixed = [row for row, folded in zip(scores, crossed, strict=True) if not folded]
    return [not any(np.array_equal(row, other) for other in fixed) for row in scores]


def fold_inflation(crossed: Sequence[bool]) -> Floats:
    """What multiplies each pair's variance. Folds are tuned on each other's texts, so the scores
    of an entrant that was tuned in folds vary together."""
    return np.where(np.logical_or.outer(crossed, crossed), float(FOLD_INFLATION), 1.0)


def rank(names: Sequence[str], found: Estimates) -> Ranking:
    """Best first, with letter groups. Those without a score come last, in no group."""
    order = [
        one for one in np.argsort(-found.values, kind="stable") if not isnan(found.values[one])
    ]
    groups = letter_groups(found.p[np.ix_(order, order)] < ALPHA)
    numbers = np.c_[found.values, found.low, found.high].tolist()
    return [
        *(
            Place(names[one], numbers[one][0], numbers[one][1], numbers[one][2], letters)
            for one, letters in zip(order, groups, strict=True)
        ),
        *(Place(name, None, None, None, []) for one, name in enumerate(names) if one not in order),
    ]


def gains(
    entries: Sequence[Entry], overall: Ranking, f1: Floats, groups: Integers, inflation: Floats
) -> list[Gain]:
    """One annotator at two settings differs far less from text to text than two annotators do,
    so the error that Tukey's test pools would hide most gains."""
    places = {place.name: place for place in overall}
    default = {entry.system: row for row, entry in enumerate(entries) if entry.kind == "default"}
    pairs = [
        (default[entry.system], row)
        for row, entry in enumerate(entries)
        if entry.kind != "default" and entry.system in default
    ]
    p = np.full((len(entries), len(entries)), np.nan)
    for pair in pairs:
        p[pair] = p[pair[::-1]] = compare_means(f1[list(pair)], groups, inflation[pair]).p[0, 1]
    clear = holm(p) < ALPHA
    return [
        Gain(entries[a].system, places[entries[a].name], places[entries[b].name], bool(clear[a, b]))
        for a, b in pairs
    ]


def mean_ranks(golds: Sequence[GoldFindings]) -> dict[StepName, dict[str, tuple[float, float]]]:
    ranks: dict[StepName, dict[str, list[list[int]]]] = defaultdict(lambda: defaultdict(list))
    for gold in golds:
        for name, step in gold.steps.items():
            if name != "disambiguation":
                precise, complete = (group_ranks(step.micro[measure]) for measure in _WHOLES)
                for entrant in precise:
                    ranks[name][entrant].append([precise[entrant], complete[entrant]])
    return {
        step: {name: tuple(np.mean(pairs, axis=0).tolist()) for name, pairs in entrants.items()}
        for step, entrants in ranks.items()
    }


def by_task(
    entries: Sequence[Entry],
    spotting: Mapping[str, Counts],
    groups: Integers,
    crossed: Sequence[bool],
) -> dict[str, dict[str, Ranking]]:
    """`spotting` has (entries, texts, 4) for each gold standard, and `groups` all their texts."""
    tasks = [task for task in TASKS if any(entry.task == task for entry in entries)]
    golds = np.repeat(np.arange(len(spotting)), [one.shape[1] for one in spotting.values()])
    counts = np.concatenate(list(spotting.values()), axis=1)
    sums = np.array([counts[[e.task == task for e in entries]].sum(axis=0) for task in tasks])
    in_folds = {entry.task for entry, folded in zip(entries, crossed, strict=True) if folded}
    inflation = fold_inflation([task in in_folds for task in tasks])
    names = [TASKS[task] for task in tasks]
    return {
        measure: {
            gold: rank(names, found)
            for gold, found in zip(
                spotting,
                compare_tasks(sums[..., MATCHED], sums[..., whole], golds, groups, inflation),
                strict=True,
            )
        }
        for measure, whole in _WHOLES.items()
    }


def group_ranks(ranking: Ranking) -> dict[str, int]:
    """Letter groups overlap, but ranks must not: a new rank begins with the first entrant that
    differs from the leader of the rank above, so a lower score never ranks higher."""
    ranks, leaders = {}, ranking[:1]
    for place in ranking:
        if place.groups != leaders[-1].groups and not place.ties_with(leaders[-1]):
            leaders.append(place)
        ranks[place.name] = len(leaders)
    return ranks
