from tests.tuning.gold.found import links, notes


def test_hulths_phrases_wrap_and_the_free_ones_are_read(reading):
    found = reading(
        {"1.abstr": "Text", "1.contr": "thesaurus", "1.uncontr": "neural\r\n\tnets; trees\r\n"}
    )
    assert links(found) == [("neural nets", None), ("trees", None)]
    assert "controlled keywords were left out" in notes(found)


def test_two_sets_with_the_same_names_keep_their_own_texts(reading):
    files = {f"{name}/{part}": name for name in "ab" for part in ("keys/1.key", "docs/1.txt")}
    assert [(d.text, d.labels[0].mention) for d in reading(files).documents] == [
        ("a", "a"),
        ("b", "b"),
    ]


def test_keywords_without_a_text_and_a_text_without_keywords_are_reported(reading):
    said = notes(reading({"1.key": "nets", "2.txt": "Text"}))
    assert "1.key: There is no text" in said
    assert "2.txt: This file was not read" in said
