from types import SimpleNamespace

import pytest

from tuning import wording
from tuning.search.result import Gain


@pytest.mark.parametrize(
    ("winner", "numbers", "verdict", "words"),
    [
        ("delta", (0.49, 0.68, 0.17, 0.21), "better", "0.680 against 0.490 by default"),
        ("delta", (0.49, 0.494, 0.002, 0.006), "better", "0.494 against 0.490"),
        ("delta", (0.5, 0.51, -0.02, 0.04), "no clear difference", "(-0.020 to 0.040)"),
        ("delta", (0.5, 0.45, -0.07, -0.03), "worse", "that is worse, by 0.030 to 0.070"),
        ("default", (0.5, 0.5, 0, 0), "no clear difference", "Keep the default settings"),
    ],
)
def test_the_verdict_says_what_was_measured(winner, numbers, verdict, words):
    result = SimpleNamespace(winner=winner, gain=Gain("F1", *numbers, verdict))
    assert words in wording.verdict("TagMe", result)


@pytest.mark.parametrize(
    ("numbers", "verdict", "words"),
    [
        ((0.49, 0.68, 0.17, 0.21), "better", "use them"),
        ((0.49, 0.494, 0.002, 0.006), "better", "too small to notice"),
        ((0.02, 0.08, 0.03, 0.09), "better", "That is low"),
        ((0.5, 0.51, -0.02, 0.04), "no clear difference", "may be luck"),
        ((0.5, 0.45, -0.07, -0.03), "worse", "Keep the default"),
    ],
)
def test_the_advice_follows_the_size_of_score_and_gain(numbers, verdict, words):
    result = SimpleNamespace(winner="delta", gain=Gain("F1", *numbers, verdict))
    assert words in wording.advice(result)


def test_durations_are_round():
    assert [wording.duration(seconds) for seconds in (59, 61, 1190, 7300)] == [
        "under a minute",
        "about 1 minute",
        "about 20 minutes",
        "about 2 hours",
    ]
