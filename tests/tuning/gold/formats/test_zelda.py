import pytest

from annotators.core.errors import UserError
from annotators.knowledge.entities import page_id_url
from tests.tuning.gold.found import labels
from tests.tuning.gold.samples import json_lines

LINE = {"text": "Q65 bus", "index": [[0, 3]], "wikipedia_ids": [12]}


def test_titles_go_before_page_ids_and_stay_titles(reading):
    found = reading({"gold.jsonl": json_lines([LINE, LINE | {"wikipedia_titles": ["Q65"]}])})
    assert [a.entity for a in labels(found)] == [
        page_id_url(12, "en"),
        "https://en.wikipedia.org/wiki/Q65",
    ]


def test_lists_of_unequal_length_are_refused(reading):
    with pytest.raises(UserError, match="line 1: it has 1 span but 2 entities"):
        reading({"gold.jsonl": json_lines([LINE | {"wikipedia_ids": [1, 2]}])})
