import pytest

from tests.tuning.gold.found import labels
from tests.tuning.gold.samples import json_lines


@pytest.mark.parametrize(
    "line",
    [
        {"text": "In Bonn", "label": [[3, 7, "LOC"]]},
        {"data": "In Bonn", "label": [[3, 7, "LOC"]]},
        {"text": "In Bonn", "labels": [[3, 7, "LOC"]]},
        {"text": "In Bonn", "entities": [{"label": "LOC", "start_offset": 3, "end_offset": 7}]},
    ],
)
def test_each_versions_layout_gives_types_not_entities(reading, line):
    [label] = labels(reading({"all.jsonl": json_lines([line])}))
    assert (label.mention, label.entity, label.type) == ("Bonn", None, "LOC")
