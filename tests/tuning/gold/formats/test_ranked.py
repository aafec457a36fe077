from tests.tuning.gold.found import labels


def test_keywords_keep_their_order_and_an_id_alone_is_an_empty_answer(reading):
    found = reading({"run": "270.abstr\tb;a\n271.abstr\tc; d\n272.abstr\t\n"}, output=True)
    assert [(d.id, len(d.labels)) for d in found.documents] == [("270", 2), ("271", 2), ("272", 0)]
    assert [label.mention for label in labels(found)] == ["b", "a", "c", "d"]
