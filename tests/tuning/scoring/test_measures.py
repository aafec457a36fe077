import numpy as np
import pytest

from tuning.gold.document import Document
from tuning.scoring.groups import group_ids
from tuning.scoring.measures import Scores, f_score, macro, micro, precision, recall


def test_a_text_with_nothing_to_find_and_nothing_found_is_perfect_and_no_other_empty_one():
    counts = np.array([[1, 1, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0], [1, 0, 0, 0]])
    for measure in (precision, recall, f_score):
        assert measure(counts).tolist() == [1, 0, 1, 0]
    assert macro(counts) == micro(counts) == Scores(0.5, 0.5, 0.5)


def test_macro_f1_can_lie_below_macro_precision_and_recall():
    scores = macro(np.array([[1, 1, 10, 0], [10, 1, 1, 0]]))
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((0.55, 0.55, 2 / 11))


def test_beta_weighs_recall():
    counts = np.array([9, 4, 5, 0])
    assert 1 - f_score(counts) == pytest.approx(0.4286, abs=1e-4)
    assert f_score(counts, beta=2) == pytest.approx(5 * (4 / 9) * 0.8 / (4 * 4 / 9 + 0.8))


def test_equal_texts_join_their_articles_into_one_group():
    texts = [("a", "1"), ("b", "2"), ("c", None), ("d", "2"), ("d", "1"), ("e", None), ("c", None)]
    documents = [Document(text, article=article) for text, article in texts]
    assert group_ids(documents).tolist() == [0, 0, 1, 0, 0, 2, 1]


@pytest.mark.parametrize(
    ("text", "other", "together"),
    [
        ("Don't stop, Anna.", "DON’T  STOP\nANNA!", True),
        ("``Straße'' co-op", "“STRASSE” co\u00adop", True),
        ("Cafe\u0301", "café", True),
        ("你好，世界。", "你好 世界", True),
        ("Room 12", "Room 13", False),
        ("Good 👍", "Good 👎", False),
        ("दिल", "दाल", False),
    ],
)
def test_copies_with_other_case_spacing_or_punctuation_are_one_group(text, other, together):
    assert (len(set(group_ids([Document(text), Document(other)]))) == 1) == together
