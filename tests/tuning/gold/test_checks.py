import pytest

from annotators.core.errors import UserError
from annotators.knowledge.entities import NIL
from tests.tuning.gold.found import labels, links, notes, spans
from tests.tuning.gold.samples import json_lines


@pytest.fixture
def check(reading):
    def checked(text, *annotations):
        return reading({"gold.jsonl": json_lines([{"text": text, "annotations": annotations}])})

    return checked


@pytest.mark.parametrize("mention", [{"mention": "Berlin"}, {}])
@pytest.mark.parametrize(("start", "unit"), [(2, None), (3, "UTF-16 units"), (5, "bytes")])
def test_offsets_after_an_emoji_are_repaired_and_reported(check, mention, start, unit):
    found = check("😀 Berlin is far", {"start": start, "end": start + 6, **mention})
    assert spans(found) == [(2, 8)]
    assert notes(found) == (
        f"gold.jsonl, line 1: The file's offsets (positions in the text) count {unit}. PTA has "
        "converted them."
        if unit
        else ""
    )


@pytest.mark.parametrize("offsets", ["4,7", "4,8", "3,6"])
def test_offsets_that_were_counted_by_hand_are_repaired(reading, offsets):
    rows = "".join(f"In {city} now,{offsets}\n" for city in ("Bonn", "Köln", "Rome"))
    found = reading("text,start,end\n" + rows)
    assert spans(found) == [(3, 7)] * 3
    assert notes(found).count("converted") == 3


def test_one_odd_span_does_not_change_how_a_file_counts(reading):
    sound = {"text": "é Berlin is far", "annotations": [{"start": 2, "end": 8}]}
    odd = {"text": "é Berlin is far", "annotations": [{"start": 3, "end": 9}]}
    found = reading({"gold.jsonl": json_lines([sound] * 5 + [odd])})
    assert spans(found)[:5] == [(2, 8)] * 5
    assert "bytes" not in notes(found)


@pytest.mark.parametrize("offsets", [(11, 17), (10, 15), (0, 3), (500, 506)])
def test_a_span_is_moved_to_its_mention(check, offsets):
    found = check(
        "We are in Berlin now", {"start": offsets[0], "end": offsets[1], "mention": "Berlin"}
    )
    assert spans(found) == [(10, 16)]
    assert "The label was moved" in notes(found)


def test_a_span_is_not_moved_onto_another_label(check):
    marks = [
        {"start": 0, "end": 5, "mention": "Obama"},
        {"start": 12, "end": 14, "mention": "Obama"},
    ]
    found = check("Obama spoke He left", *marks)
    assert spans(found) == [(0, 5), (12, 14)]
    assert "The offsets were kept" in notes(found)


def test_a_mention_that_is_only_spelt_otherwise_keeps_its_offsets(check):
    found = check("O’Neal met O'Neal", {"start": 0, "end": 6, "mention": "O'Neal"})
    assert links(found) == [("O’Neal", None)]
    assert "The offsets were kept" in notes(found)


@pytest.mark.parametrize("offsets", [{"start": 50, "end": 60}, {"start": 3, "end": 1}, {"end": 2}])
def test_useless_offsets_go_but_the_entity_stays(check, offsets):
    found = check("Berlin", {"entity": "Berlin", **offsets})
    assert (spans(found), links(found)) == ([(None, None)], [(None, "Berlin")])
    assert len(found.problems) == 1


def test_an_empty_label_is_reported_and_parents_follow(check):
    found = check("Berlin", {}, {"entity": "A"}, {"entity": "B", "parent": 1})
    assert [label.parent for label in labels(found)] == [None, 0]
    assert "has no mention, offsets or entity" in notes(found)


def test_spaces_are_taken_off_a_span_that_was_marked_with_a_mouse(check, reading):
    assert spans(check("in Berlin now", {"start": 2, "end": 10})) == [(2, 10)]
    found = reading({"all.jsonl": json_lines([{"text": "in Berlin now", "label": [[2, 10, "X"]]}])})
    assert spans(found) == [(3, 9)]
    assert "spaces around “Berlin”" in notes(found)


def test_spans_that_mostly_cut_words_are_pointed_out(check):
    found = check("We went to Berlin and Bonn", {"start": 12, "end": 19}, {"start": 23, "end": 25})
    assert "in the middle of a word" in notes(found)


def test_a_mention_missing_from_its_text_is_reported_unless_it_is_a_keyword(check):
    marks = [{"mention": "bonn", "entity": "Bonn"}, {"mention": "st louis", "entity": "X"}]
    found = check("In St. Louis", *marks, {"mention": "travel"})
    assert (len(labels(found)), len(found.problems)) == (3, 1)
    assert "“bonn” is not in its text" in notes(found)


def test_nil_has_many_spellings_but_a_title_is_none_of_them(check):
    names = ["NIL", "NIL0042", "--NME--", "*null*", "Nile", "None"]
    found = check("x", *({"entity": name} for name in names))
    assert [label.entity for label in labels(found)] == [NIL] * 4 + ["Nile", "None"]


@pytest.mark.parametrize(
    "marks",
    [
        [{"entity": "A", "parent": 0}],
        [{"entity": "A", "parent": 1}, {"entity": "B", "parent": 0}],
        [{"entity": "A", "parent": -1}],
        [{"entity": "A", "label": "incorrect"}, {"entity": "B", "parent": 0}],
        [{"entity": "A", "score": "nan"}],
    ],
)
def test_impossible_parents_and_scores_are_refused(check, marks):
    with pytest.raises(UserError, match="line 1: "):
        check("x", *marks)


def test_problems_past_a_thousand_are_counted(check):
    found = check("x", *[{}] * 1_200)
    assert len(found.problems) == 1_001
    assert "200 more problems" in found.problems[-1].message
