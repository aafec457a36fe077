import numpy as np
import pytest
from scipy import stats

from tuning.search.paired import interval, significant, t_quantile
from tuning.search.summary import ROWS, summarise

NAMES = ("default", "pessimistic", "apathetic", "optimistic", "stochastic", "delta")
# The means of Cuzzola et al.'s Tables 5 to 8 in the order of ROWS, each with its cell of Table 9:
# the places in NAMES of the best and of the worst.
PAPER = {
    "TagMe": [
        ((9.567, 1.631, 8.778, 3.721, 4.915, 4.029), "0", "1"),
        ((3.347, 1.403, 3.346, 2.757, 3.128, 2.861), "02", "1"),
        ((6.22, 0.228, 5.432, 0.964, 1.787, 1.168), "1", "0"),
        ((1.6, 33.8, 1.6, 6.9, 2.8, 5.6), "02", "1"),
        ((0.827, 0.324, 0.827, 0.673, 0.768, 0.699), "02", "1"),
        ((0.375, 0.607, 0.407, 0.728, 0.659, 0.710), "3", "0"),
        ((0.493, 0.401, 0.521, 0.672, 0.683, 0.677), "4", "1"),
    ],
    "Wikipedia Miner": [
        ((3.862, 3.862, 14.229, 4.435, 6.027, 4.185), "2", "01"),
        ((2.099, 2.099, 3.029, 2.303, 2.718, 2.217), "2", "01"),
        ((1.763, 1.763, 11.2, 2.132, 3.309, 1.968), "01", "2"),
        ((15.3, 16.8, 2.9, 11.6, 5.1, 13.4), "2", "1"),
        ((0.511, 0.511, 0.755, 0.566, 0.674, 0.543), "2", "01"),
        ((0.525, 0.525, 0.245, 0.519, 0.468, 0.519), "01", "2"),
        ((0.485, 0.485, 0.350, 0.508, 0.525, 0.498), "4", "2"),
    ],
    "Spotlight": [
        ((14.89, 0.072, 4.227, 5.042, 1.496, 3.153), "0", "1"),
        ((2.085, 0.055, 1.477, 1.8, 0.878, 1.022), "0", "1"),
        ((12.8, 0.017, 2.75, 3.242, 0.618, 2.131), "1", "0"),
        ((12.4, 96, 22.6, 17.6, 48.5, 36), "0", "1"),
        ((0.522, 0.0157, 0.372, 0.451, 0.218, 0.263), "0", "1"),
        ((0.190, 0.0373, 0.403, 0.406, 0.403, 0.334), "3", "1"),
        ((0.251, 0.0211, 0.345, 0.384, 0.259, 0.262), "3", "1"),
    ],
    "Yahoo": [
        ((1.439, 0.243, 1.457, 1.233, 1.444, 1.443), "2", "1"),
        ((1.071, 0.199, 1.082, 0.938, 1.075, 1.070), "2", "1"),
        ((0.368, 0.044, 0.375, 0.295, 0.369, 0.373), "1", "2"),
        ((39.9, 83.6, 38.7, 42.4, 39.2, 39.6), "2", "1"),
        ((0.268, 0.0491, 0.271, 0.238, 0.268, 0.266), "2", "1"),
        ((0.520, 0.160, 0.529, 0.511, 0.525, 0.521), "2", "1"),
        ((0.331, 0.0719, 0.335, 0.306, 0.332, 0.329), "0245", "1"),
    ],
}


def test_the_papers_means_give_its_table_9_but_for_two_near_ties():
    differing = []
    for annotator, rows in PAPER.items():
        columns = {
            name: {
                measure: np.array([means[i]])
                for (measure, _), (means, _, _) in zip(ROWS.values(), rows, strict=True)
            }
            for i, name in enumerate(NAMES)
        }
        summary = summarise(columns, np.array([0]))
        for (row, standing), (_, *cell) in zip(summary.items(), rows, strict=True):
            if [standing.best, standing.worst] != [[NAMES[int(i)] for i in side] for side in cell]:
                differing.append((annotator, row))
    assert differing == [("TagMe", "most_matched"), ("Yahoo", "overall")]


def test_those_that_a_paired_test_cannot_tell_from_the_best_are_marked():
    random = np.random.default_rng(0)
    best, noise = random.random(100), random.normal(0, 0.1, 100)
    values = {"best": best, "near": best + noise - noise.mean() - 0.005, "far": best + noise - 0.1}
    columns = {name: {measure: v for measure, _ in ROWS.values()} for name, v in values.items()}
    standing = summarise(columns, np.arange(100))["overall"]
    assert (standing.best, standing.close, standing.worst) == (["best"], ["near"], ["far"])


@pytest.mark.parametrize("groups", [6, 40])
def test_equal_configurations_differ_about_one_time_in_twenty_though_texts_cluster(groups):
    random = np.random.default_rng(1)
    members = np.repeat(np.arange(groups), 10)
    wrong_intervals = wrong_tests = 0
    for _ in range(300):
        differences = random.normal(size=groups)[members] + random.normal(size=len(members))
        low, high = interval(differences, members, random)
        wrong_intervals += not low <= 0 <= high
        wrong_tests += significant(differences, members, 0.05)
    assert 5 <= wrong_intervals <= 25
    assert 5 <= wrong_tests <= 25


def test_folds_that_choose_among_equal_settings_seldom_find_them_better():
    random, texts = np.random.default_rng(1), np.arange(30)
    better = {True: 0, False: 0}
    for scores in random.normal(size=(200, 8, len(texts))):
        chosen = np.array([scores[:, texts % 5 != fold].sum(axis=1).argmax() for fold in range(5)])
        differences = scores[chosen[texts % 5], texts] - scores[0]
        for crossed in better:
            better[crossed] += interval(differences, texts, random, crossed)[0] > 0
    assert better[True] <= 200 / 40 < better[False]


@pytest.mark.parametrize("freedom", [4, 10, 200])
@pytest.mark.parametrize("share", [0.8, 0.975])
def test_the_t_quantile_is_scipys(share, freedom):
    assert t_quantile(share, freedom) == pytest.approx(stats.t.ppf(share, freedom), rel=0.003)
