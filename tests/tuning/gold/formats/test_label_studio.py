import json

import pytest

from annotators.core.errors import UserError
from tests.tuning.gold.found import labels, links, notes, spans
from tuning.gold.csv_writer import csv_text

SPAN = {"start": 3, "end": 7, "text": "Bonn", "labels": ["LOC"]}


def answer(entity, **more):
    choice = {"id": "a", "value": {"start": 3, "end": 7, "choices": [entity]}, **more}
    return {"result": [{"id": "a", "value": SPAN}, choice, {"type": "relation"}]}


def test_annotations_are_gold_and_predictions_are_output(reading):
    task = {
        "data": {"sentence": "In Bonn"},
        "annotations": [answer("Bonn")],
        "predictions": [answer("Rome", score=0.5)],
    }
    files = {"project.json": json.dumps([task])}
    assert links(reading(files)) == [("Bonn", "Bonn")]
    assert [(a.entity, a.scores) for a in labels(reading(files, output=True))] == [
        ("Rome", {"score": 0.5})
    ]


def test_a_task_that_nobody_did_is_not_a_text_without_entities(reading):
    done, skipped = (
        {"data": {"text": "In Bonn"}, "annotations": [{"was_cancelled": c}]} for c in (False, True)
    )
    found = reading({"project.json": json.dumps([done, skipped])})
    assert len(found.documents) == 1
    assert "record 2: This text was left out" in notes(found)


def test_json_min(reading):
    found = reading(
        {"min.json": json.dumps([{"text": "In Bonn", "annotation_id": 1, "label": [SPAN]}])}
    )
    assert spans(found) == [(3, 7)]


def test_json_min_has_controls_of_any_name_and_a_record_for_each_answer(reading):
    records = [
        {"id": 1, "body": "In Bonn", "annotation_id": 1, "ner": [SPAN], "link": "Q586"},
        {"id": 1, "body": "In Bonn", "annotation_id": 2, "ner": [SPAN]},
        {"id": 2, "body": "Not done"},
    ]
    found = reading({"min.json": json.dumps(records)})
    assert ([d.text for d in found.documents], spans(found)) == (["In Bonn"], [(3, 7)] * 2)
    assert "export as JSON" in notes(found)
    assert "labelled 2 times" in notes(found)


def test_the_text_is_the_field_that_holds_the_mentions(reading):
    task = {"data": {"title": "A longer title", "body": "In Bonn"}, "annotations": [answer("Bonn")]}
    assert reading({"project.json": json.dumps([task])}).documents[0].text == "In Bonn"


def test_older_exports_call_the_answers_completions(reading):
    task = {"data": {"text": "In Bonn"}, "completions": [answer("Q586")]}
    assert links(reading({"project.json": json.dumps([task])})) == [("Bonn", "Q586")]


def test_a_file_for_each_answer_gives_each_task_once(reading):
    task = {"task": {"id": 7, "data": {"text": "In Bonn"}}}
    found = reading({name: json.dumps(answer("Q586") | task) for name in "12"})
    assert ([d.id for d in found.documents], links(found)) == (["7"], [("Bonn", "Q586")])


@pytest.mark.parametrize(
    "address",
    [
        "/data/upload/4/1a2b3c4d-my%20text.txt",
        "/data/local-files/?d=my text.txt",
        "s3://b/my text.txt",
    ],
)
def test_a_text_that_is_an_address_is_taken_from_its_file(reading, address):
    export = {"a.json": json.dumps([{"data": {"text": address}, "annotations": [answer("Q586")]}])}
    assert reading(export | {"my text.txt": "In Bonn"}).documents[0].text == "In Bonn"
    with pytest.raises(UserError, match=r"my text\.txt”, but that text is missing"):
        reading(export)


def test_csv_keeps_a_text_without_labels_and_leaves_out_one_that_nobody_did(reading):
    rows = [
        ("annotation_id", "annotator", "id", "ner", "text"),
        (1, 1, 1, json.dumps([SPAN]), "In Bonn"),
        (2, 1, 2, "", "No label"),
        ("", "", 3, "", "Not done"),
    ]
    found = reading(csv_text(rows))
    assert ([d.text for d in found.documents], spans(found)) == (["In Bonn", "No label"], [(3, 7)])


@pytest.mark.parametrize(
    ("value", "medium"), [({"start": "/p[1]", "startOffset": 0}, "HTML"), ({"x": 1.5}, "pictures")]
)
def test_labels_on_other_things_than_text_are_refused(reading, value, medium):
    task = {"data": {"item": "a"}, "annotations": [{"result": [{"value": value}]}]}
    with pytest.raises(UserError, match=f"Label Studio export of labels on {medium}"):
        reading({"project.json": json.dumps([task])})
