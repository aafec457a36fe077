import pytest

from annotators.entities import NIL
from annotators.errors import UserError
from tests.tuning.gold.found import labels, links


def test_aida_mentions_that_touch_stay_apart(reading):
    lines = (
        "-DOCSTART- (1 X)\nA\tB\tA\tA\\u002e\n"
        "A\tB\tA B\tA\\u002e\nB\tI\tA B\tA\\u002e\n\nC\tB\tC\t--NME--\n"
    )
    found = reading({"aida.tsv": lines})
    assert links(found) == [("A", "A."), ("A B", "A."), ("C", NIL)]
    assert found.documents[0].id == "1 X"


def test_zeldas_columns_give_titles_and_a_hash_is_a_token(reading):
    found = reading({"z.conll": "-DOCSTART-\n\n# Name\t0.3\n#\tO\tO\nNASA\tB-7\tB-NASA\n"})
    assert (found.documents[0].id, found.documents[0].text) == ("Name", "# NASA")
    assert links(found) == [("NASA", "NASA")]


def test_named_entity_tags_are_types_and_each_sentence_is_a_text(reading):
    found = reading({"ner.txt": "New NNP B-LOC\nYork NNP I-LOC\n\nBonn NNP I-LOC\nis VB O\n"})
    assert [(a.mention, a.entity, a.type) for a in labels(found)] == [
        ("New York", None, "LOC"),
        ("Bonn", None, "LOC"),
    ]
    assert len(found.documents) == 2


def test_a_line_without_a_tag_is_refused(reading):
    with pytest.raises(UserError, match="line 2: “Bonn” is not a tag"):
        reading({"gold.tsv": "-DOCSTART-\nBonn\tBonn\n"})
