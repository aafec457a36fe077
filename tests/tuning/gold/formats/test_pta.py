import json

import pytest

from annotators.core.errors import UserError
from tests.tuning.gold.found import notes, spans
from tests.tuning.gold.samples import json_lines
from tuning.gold.export import EXPORTS

GOOD = '{"text": "Bonn", "annotations": []}\n'


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a", "annotations": [', "not valid JSON"),
        ('{"text": "\\ud800", "annotations": []}', "not valid JSON"),
        ('{"text": "a", "annotations": [{"entity": "A", "score": NaN}]}', "not valid JSON"),
        ('{"id": 1, "annotations": []}', '"text" is missing'),
        ('{"text": "a"}', 'the field "annotations" is missing'),
        ('{"text": "a", "annotations": [{"entity": "A", "label": "PER"}]}', "“PER”, not"),
        ('{"text": "a", "annotations": [], "labelled_range": [5, 2]}', "labelled range"),
    ],
)
def test_a_bad_line_is_named(reading, line, message):
    with pytest.raises(UserError, match=f"gold.jsonl, line 3: .*{message}"):
        reading({"gold.jsonl": f"{GOOD}\n{line}"})


def test_an_array_and_numbers_in_quotes_are_accepted(reading):
    records = [{"id": 7, "text": "Bonn", "annotations": [{"start": "0", "end": 4.0}]}]
    found = reading({"gold.json": json.dumps(records, indent=2)})
    assert (found.documents[0].id, spans(found)) == ("7", [(0, 4)])


def test_a_misspelt_field_is_pointed_out_wherever_it_is(reading):
    line = '{"text": "Bonn", "annotations": [{"entity": "A", "lable": "incorrect"}]}'
    assert "not used: “lable”" in notes(reading({"gold.jsonl": GOOD * 60 + line}))


def test_nul_characters_become_spaces(reading):
    found = reading({"gold.jsonl": json_lines([{"text": "a\0b", "annotations": []}])})
    assert found.documents[0].text == "a b"
    assert "NUL" in notes(found)


@pytest.mark.parametrize("one", [GOOD.replace("}", "},"), json.dumps(json.loads(GOOD), indent=1)])
def test_objects_may_end_in_commas_or_be_spread_over_lines(reading, one):
    assert len(reading({"gold.jsonl": f"{one}\n{one}"}).documents) == 2


def test_a_text_that_comes_again_with_other_labels_is_pointed_out(reading):
    lines = [{"id": 1, "text": "Bonn", "annotations": [{"entity": name}]} for name in "AB"]
    assert "text “1”: This text appears again" in notes(reading({"gold.jsonl": json_lines(lines)}))


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_an_output_keeps_its_costs_and_what_absent_texts_mean(reading, kind):
    first = reading("id,keyword,cost\n1,otter,0.25\n", output=True)
    written = "".join(EXPORTS[kind].write(first))
    [document] = reading({f"out.{kind}": written}, output=True).documents
    assert "-0.25" not in written
    assert (document.labels[0].scores["cost"], document.others_empty) == (0.25, "assumed")


def test_the_name_of_an_id_is_kept_from_elevant_through_an_export(reading):
    label = {"id": 0, "span": [0, 4], "entity_id": "Q586", "name": "Bonn"}
    first = reading({"a.jsonl": json_lines([{"text": "Bonn", "labels": [label]}])})
    again = reading({"b.jsonl": "".join(EXPORTS["jsonl"].write(first))})
    assert again.documents[0].labels[0].name == "Bonn"
