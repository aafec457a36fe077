from tests.tuning.gold.found import labels, notes

REFERENCES = '{"C-1": [["number of sensor", "sensor number"], ["grid"]]}'


def test_spellings_are_alternatives_and_the_name_says_stemmed(reading):
    found = reading({"test.stem.json": REFERENCES, "C-1.txt": "Text"})
    assert [(a.parent, a.stemmed) for a in labels(found)] == [(None, True), (0, True), (None, True)]
    assert found.documents[0].text == "Text"


def test_references_without_texts_say_what_they_are_good_for(reading):
    found = reading({"system.json": REFERENCES})
    assert not found.documents[0].has_text
    assert not labels(found)[0].stemmed
    assert "enough to score a recorded output" in notes(found)


def test_keywords_that_could_head_columns_do_not_make_a_spreadsheet(reading):
    assert len(labels(reading({"gold.json": '{"1": ["a", "text", "entity", "b"]}'}))) == 4
