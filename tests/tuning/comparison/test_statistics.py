from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import expit
from scipy.stats import studentized_range, t
from statsmodels.formula.api import gee, ols
from statsmodels.stats.multitest import multipletests

from benchmarks.equal_annotators import WORLDS, false_differences, macro_p, micro_p, task_p
from tuning.comparison import analysis
from tuning.comparison.analysis import group_ranks
from tuning.comparison.by_task import compare_tasks
from tuning.comparison.findings import Entry, Place
from tuning.comparison.letters import letter_groups
from tuning.comparison.macro import compare_means
from tuning.comparison.micro import compare_shares
from tuning.comparison.studentized import range_p


def counts(annotators=4, texts=30):
    random = np.random.default_rng(3)
    trials = random.integers(2, 7, (annotators, texts))
    skill = np.linspace(0, 1, annotators)[:, None]
    return random.binomial(trials, expit(skill + random.normal(size=texts))), trials


def clustered_logit(formula, hits, trials, groups):
    """statsmodels' fit, from a row a mention."""
    rows = [
        {"who": who, "gold": text % 2, "group": groups[text], "hit": int(n < hits[who, text])}
        for (who, text), mentions in np.ndenumerate(trials)
        for n in range(mentions)
    ]
    model = gee(formula, "group", pd.DataFrame(rows), family=sm.families.Binomial())
    return model.fit(cov_type="bias_reduced")


def freedom(trials, groups):
    sizes = np.bincount(groups, trials)
    return sizes.sum() ** 2 / (sizes**2).sum() - 1


def corrected_wald(fit, trials, groups):
    pairs, unit = list(combinations(range(len(trials)), 2)), np.eye(len(fit.params))
    raw = [
        2
        * t.sf(
            abs(fit.t_test(unit[a] - unit[b]).tvalue.item()),
            min(freedom(trials[a], groups), freedom(trials[b], groups)),
        )
        for a, b in pairs
    ]
    return dict(zip(pairs, multipletests(raw, method="holm")[1], strict=True))


@pytest.mark.parametrize(("means", "df", "q"), [(2, 1, 10), (6, 245, 4), (20, 3, 9), (20, 9e3, 5)])
def test_the_studentized_range_is_scipys(means, df, q):
    ours = range_p(np.array(q), means, np.array(float(df)))
    assert ours == pytest.approx(studentized_range.sf(q, means, df), abs=1e-5)


@pytest.mark.parametrize("left_out", [0, 0.2])
def test_macro_p_is_tukeys_after_statsmodels_blocked_anova(left_out):
    random = np.random.default_rng(1)
    scores = random.normal(0.4, 0.05, (4, 30)) + random.normal(0, 0.05, 30)
    scores += np.array([0, 0.02, 0.03, 0.06])[:, None]
    scores[random.random(scores.shape) < left_out] = np.nan
    rows = [{"who": who, "text": text, "score": s} for (who, text), s in np.ndenumerate(scores)]
    fit = ols("score ~ 0 + C(who) + C(text)", pd.DataFrame(rows).dropna()).fit()
    unit = np.eye(len(fit.params))
    found = compare_means(scores, np.arange(30))
    for a, b in combinations(range(4), 2):
        q = abs(fit.t_test(unit[a] - unit[b]).tvalue.item()) * 2**0.5
        assert found.p[a, b] == pytest.approx(studentized_range.sf(q, 4, fit.df_resid), abs=1e-4)
    assert found.p.min() < 0.05
    own = sm.stats.DescrStatsW(scores[0][~np.isnan(scores[0])])
    assert (found.low[0], found.high[0]) == pytest.approx(own.tconfint_mean())


def test_micro_scores_are_statsmodels_clustered_logistic_regression():
    (hits, trials), groups = counts(), np.arange(30) // 2
    fit = clustered_logit("hit ~ 0 + C(who)", hits, trials, groups)
    found = compare_shares(hits, trials, groups)
    margins = fit.bse * t.ppf(0.975, [freedom(row, groups) for row in trials])
    assert found.values == pytest.approx(expit(fit.params))
    assert found.low == pytest.approx(expit(fit.params - margins))
    assert found.high == pytest.approx(expit(fit.params + margins))
    expected = corrected_wald(fit, trials, groups)
    assert {pair: found.p[pair] for pair in expected} == pytest.approx(expected, abs=1e-4)
    assert min(expected.values()) < 0.05


def test_the_analysis_by_task_is_statsmodels_additive_model():
    (hits, trials), groups = counts(annotators=3), np.arange(30)
    fit = clustered_logit("hit ~ 0 + C(who) + gold", hits, trials, groups)
    found = compare_tasks(hits, trials, groups % 2, groups)
    for gold, estimates in enumerate(found):
        cells = fit.t_test(np.c_[np.eye(3), np.full(3, gold)])
        freedoms = [freedom(row * (groups % 2 == gold), groups) for row in trials]
        assert estimates.values == pytest.approx(expit(cells.effect))
        assert estimates.low == pytest.approx(
            expit(cells.effect - cells.sd * t.ppf(0.975, freedoms))
        )
    expected = corrected_wald(fit, trials, groups)
    assert {pair: found[0].p[pair] for pair in expected} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("test", [macro_p, micro_p, task_p])
class TestEveryAnalysis:
    def test_identical_outputs_never_differ(self, test):
        hits, trials = counts(annotators=3)
        hits[1], trials[1] = hits[0], trials[0]
        assert test(hits, trials, np.arange(30))[0, 1] == 1

    def test_all_hits_and_none_stand_apart_from_the_rest(self, test):
        hits, trials = counts(annotators=3)
        hits[0], hits[2] = trials[0], 0
        assert (test(hits, trials, np.arange(30))[np.triu_indices(3, 1)] < 0.05).all()

    def test_five_articles_are_too_few_however_many_their_fragments(self, test):
        hits, trials = counts(annotators=3, texts=200)
        assert test(hits, trials, np.arange(200)).min() < 0.05
        assert test(hits, trials, np.arange(200) % 5).min() > 0.05

    def test_repeating_every_text_adds_no_evidence(self, test):
        hits, trials = counts(annotators=3)
        twice = test(np.tile(hits, 2), np.tile(trials, 2), np.tile(np.arange(30), 2))
        assert twice == pytest.approx(test(hits, trials, np.arange(30)))

    @pytest.mark.parametrize(
        "world",
        [
            "6 annotators, 50 texts",
            "6 annotators, 8 long texts",
            "200 fragments of 40 articles",
            "5 of 6 annotators nearly the same",
        ],
    )
    def test_equal_annotators_seldom_differ(self, test, world):
        # 5%, and two standard errors of so few studies.
        assert false_differences(WORLDS[world], test, 200) <= 0.08


@given(arrays(int, (2, 3, 8), elements=st.integers(0, 2)), st.integers(1, 8))
def test_any_counts_give_probabilities_within_their_intervals(drawn, articles):
    hits, trials, groups = drawn[0], drawn.sum(axis=0), np.arange(8) % articles
    for found in (
        compare_means(hits / np.where(trials, trials, np.nan), groups),
        compare_shares(hits, trials, groups),
        *compare_tasks(hits, trials, np.arange(8) // 4, groups),
    ):
        known = ~np.isnan(found.values)
        assert (found.low[known] <= found.values[known] + 1e-7).all()
        assert (found.values[known] <= found.high[known] + 1e-7).all()
        assert ((found.p >= 0) & (found.p <= 1 + 1e-9)).all()
        assert found.p == pytest.approx(found.p.T)


def test_a_perfect_score_on_few_texts_has_a_wide_interval():
    ones = np.ones((2, 10), dtype=int)
    exact = sm.stats.proportion_confint(10, 10, method="beta")
    for found in (
        compare_shares(ones, ones, np.arange(10)),
        compare_means(ones * 1.0, np.arange(10)),
    ):
        assert (found.low[0], found.high[0]) == pytest.approx(exact)


@given(arrays(bool, (6, 6)))
def test_two_share_a_letter_exactly_when_they_are_not_different(drawn):
    different = np.triu(drawn, 1) | np.triu(drawn, 1).T
    groups = letter_groups(different)
    assert groups[0][0] == 0
    for (a, b), apart in np.ndenumerate(different):
        assert set(groups[a]).isdisjoint(groups[b]) == apart


def test_a_chain_of_near_ties_is_lettered_as_in_textbooks():
    places = np.arange(4)
    groups = letter_groups(abs(places[:, None] - places) > 1)
    assert groups == [[0], [0, 1], [1, 2], [2]]


def test_a_lower_score_never_ranks_higher():
    groups = {"best": [0], "near": [0, 1], "steady": [1], "erratic": [0, 1], "silent": []}
    ranking = [Place(name, None, None, None, own) for name, own in groups.items()]
    assert list(group_ranks(ranking).values()) == [1, 1, 2, 2, 3]


def test_a_gain_from_folds_needs_more_evidence_than_one_from_untouched_texts():
    entries = [Entry("a", "a", "default", "SA"), Entry("a, tuned", "a", "tuned", "SA")]
    # The paired t is about 2.4.
    f1, groups = np.array([[0.5] * 100, [0.624, 0.424] * 50]), np.arange(100)
    overall = analysis.rank(["a", "a, tuned"], compare_means(f1, groups))
    inflations = [analysis.fold_inflation([False, crossed]) for crossed in (False, True)]
    clear = [analysis.gains(entries, overall, f1, groups, one)[0].clear for one in inflations]
    assert clear == [True, False]


def test_letter_groups_allow_for_folds():
    # Of 1,000 annotations and labels, so many match. The paired t is about 2.4.
    matches = {"a": [500] * 100, "a, tuned": [624, 424] * 50}
    tallies = {name: np.array([[1000, n, 1000, 0] for n in own]) for name, own in matches.items()}
    for crossed, letters in [([], "ab"), (["a, tuned"], "aa")]:
        step = analysis.analyse("full", "span", tallies, np.arange(100), crossed)
        for ranking in (*step.macro.values(), *step.micro.values()):
            assert "".join(place.letters for place in ranking) == letters


def test_an_entrant_whose_folds_changed_nothing_gets_the_letters_of_its_default():
    matches = {"a": [624, 424] * 50, "a, tuned": [624, 424] * 50, "b": [495] * 100}
    tallies = {name: np.array([[1000, n, 1000, 0] for n in own]) for name, own in matches.items()}
    step = analysis.analyse("full", "span", tallies, np.arange(100), ["a, tuned"])
    for ranking in (*step.macro.values(), *step.micro.values()):
        assert [place.letters for place in ranking] == ["a", "a", "b"]
