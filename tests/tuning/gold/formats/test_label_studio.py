import json

from tests.tuning.gold.found import labels, links, notes, spans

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
