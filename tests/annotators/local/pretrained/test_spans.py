"""These need no model, and so run without the extra."""

import numpy as np
import pytest

from annotators.local.pretrained.spans import pieces_of, spans_of
from annotators.local.pretrained.tags import tag_of


def found(text, spans, labels, chances, joining="first", word_ends="punctuation"):
    pieces = pieces_of(text, spans, np.log(np.array(chances, np.float32) + 1e-9))
    made = spans_of(pieces, [tag_of(label) for label in labels], joining, word_ends)
    return [(text[one.start : one.end], one.type) for one in made]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("B-X I-X B-X O I-X", ["a b", "c", "e"]),
        ("B-X L-X U-X U-X O", ["a b", "c", "d"]),
        ("B-X I-X E-X I-X S-X", ["a b c", "d", "e"]),
        ("X X O X O", ["a b", "d"]),
        ("X-B X-I X-B O O", ["a b", "c"]),
        ("B_X I_X 0 0 0", ["a b"]),
    ],
)
def test_every_way_of_tagging_gives_its_spans(given, expected):
    spans = [(place, place + 1) for place in range(0, 10, 2)]
    assert found("a b c d e", spans, given.split(), np.eye(5)) == [(one, "X") for one in expected]


def test_labels_may_be_in_lower_case():
    assert [*map(tag_of, ["o", "b-per", "i-per"])] == [*map(tag_of, ["O", "B-per", "I-per"])]


def test_a_type_keeps_its_own_hyphens_and_first_letter():
    labels = ["B-creative-work", "LOC", "B", "I-Sign_symptom"]
    assert [tag_of(one).type for one in labels] == [
        "creative-work",
        "LOC",
        "entity",
        "Sign_symptom",
    ]


@pytest.mark.parametrize(
    ("joining", "expected"),
    [
        ("first", [("abc", "X")]),
        ("average", [("abc", "Y")]),
        ("max", [("abc", "Z")]),
        ("pieces", [("a", "X"), ("b", "Y"), ("c", "Z")]),
    ],
)
def test_each_joining_labels_a_split_word_in_its_own_way(joining, expected):
    chances = [[0.55, 0.45, 0], [0.25, 0.75, 0], [0, 0.2, 0.8]]
    assert found("abc", [(0, 1), (1, 2), (2, 3)], "XYZ", chances, joining) == expected


def test_a_word_ends_at_punctuation_or_only_at_a_space():
    given = ("@ada ok", [(0, 1), (1, 4), (5, 7)], ["O", "PER"], [[1, 0], [0, 1], [1, 0]])
    assert found(*given) == [("ada", "PER")]
    assert found(*given, word_ends="space") == []


def test_chinese_is_not_one_long_word_and_an_accent_stays_with_its_letter():
    chances = [[1, 0], [0, 1], [0, 1]]
    assert found("在北京", [(0, 1), (1, 2), (2, 3)], ["O", "LOC"], chances) == [("北京", "LOC")]
    assert found("Jose\u0301", [(0, 4)], ["O", "PER"], [[0, 1]]) == [("Jose\u0301", "PER")]


def test_the_bytes_of_one_character_never_give_overlapping_spans():
    assert found("é", [(0, 1), (0, 1)], ["B-X"], [[1], [1]], "pieces") == [("é", "X")]
