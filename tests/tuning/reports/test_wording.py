import pytest
from msgspec.structs import replace

from tests.tuning.search import toy
from tuning.reports import wording
from tuning.search.result import Gain
from tuning.search.tune import search_and_test


@pytest.fixture(scope="module")
def result():
    return search_and_test(toy.problem(), toy.short(budget=200))


@pytest.mark.parametrize(
    ("numbers", "verdict", "first", "evidence", "advice"),
    [
        (
            (0.49, 0.68, 0.17, 0.21),
            "better",
            "Use",
            "0.680, compared with 0.490",
            "unlikely to be chance",
        ),
        (
            (0.49, 0.494, 0.002, 0.006),
            "better",
            "Use",
            "0.494, compared with",
            "too small to notice",
        ),
        ((0.02, 0.08, 0.03, 0.09), "better", "Use", "likely between 0.030", "score is low"),
        (
            (0.5, 0.51, -0.02, 0.04),
            "no clear difference",
            "Keep",
            "between -0.020 and",
            "may be chance",
        ),
        ((0.5, 0.45, -0.07, -0.03), "worse", "Keep", "by between 0.030 and 0.070", ""),
    ],
)
def test_a_result_says_what_to_do_and_then_why(result, numbers, verdict, first, evidence, advice):
    result = replace(result, gain=Gain("F1", *numbers, verdict))
    assert wording.verdict("TagMe", result).startswith(first)
    assert evidence in wording.verdict("TagMe", result)
    assert advice in wording.advice(result) if advice else not wording.advice(result)


def test_durations_are_round():
    assert [wording.duration(seconds) for seconds in (59, 61, 1190, 7300)] == [
        "under a minute",
        "about 1 minute",
        "about 20 minutes",
        "about 2 hours",
    ]
