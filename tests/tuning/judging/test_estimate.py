import numpy as np
import pytest

from tuning.judging.estimate import estimate, estimate_from_texts


def test_the_interval_of_a_huge_pool_is_wilsons():
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion": 81 of 263.
    assert estimate(81, 263, 10**9)[2:] == pytest.approx((0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize(("right", "pool"), [(30, 300), (50, 100), (1400, 2000)])
def test_the_interval_covers_the_truth_about_as_often_as_it_says(right, pool):
    draws = np.random.default_rng(0).hypergeometric(right, pool - right, 40, size=2000)
    found = [estimate(int(correct), 40, pool) for correct in draws]
    assert 0.92 < np.mean([one.low <= right / pool <= one.high for one in found]) < 0.99


@pytest.mark.parametrize("finished", [5, 15])
@pytest.mark.parametrize("alike", [0.5, 2, 1000])
def test_it_does_so_from_whole_texts_whose_annotations_are_right_together(finished, alike):
    random, covered = np.random.default_rng(0), []
    for _ in range(500):
        sizes = random.integers(2, 20, size=30)
        right = random.binomial(sizes, random.beta(2 * alike, alike, size=30))
        found = estimate_from_texts(list(zip(right, sizes, strict=True))[:finished], 30)
        covered.append(found.low <= right.sum() / sizes.sum() <= found.high)
    assert 0.92 < np.mean(covered) < 1


def test_a_pool_that_is_all_judged_leaves_no_doubt():
    assert estimate(1, 4, 4) == (4, 0.25, 0.25, 0.25)


def test_too_few_judgements_give_no_estimate():
    assert estimate(9, 9, 100) is None
    assert estimate(0, 0, 0) is None
    assert estimate_from_texts([(5, 9)] * 4, 30) is None


@pytest.mark.parametrize(
    ("correct", "variant", "settled"),
    [(5, "pessimistic", True), (50, "stochastic", True), (70, "optimistic", False)],
)
def test_the_variant_follows_the_share(correct, variant, settled):
    found = estimate(correct, 100, 10_000)
    assert (found.variant, found.settled) == (variant, settled)
