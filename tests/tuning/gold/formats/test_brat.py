import pytest

from annotators.core.errors import UserError
from annotators.knowledge.entities import NIL, page_id_url
from tests.tuning.gold.found import labels, notes, spans


def test_links_of_each_kind(reading):
    references = ["Wikidata:Q586", "Wikidata:NULL", "Wikipedia:3295", "MeSH:D1"]
    lines = "".join(
        f"T{n}\tX {n} {n + 1}\t{'abcd'[n]}\nN{n}\tReference T{n} {to}\tx\n"
        for n, to in enumerate(references)
    )
    found = reading({"d.ann": lines + "R1\tIn Arg1:T0 Arg2:T1\n", "d.txt": "abcd"})
    assert [a.entity for a in labels(found)] == [
        "Q586",
        NIL,
        page_id_url(3295, "en"),
        "urn:MeSH:D1",
    ]


def test_a_span_in_pieces_runs_from_first_to_last(reading):
    found = reading(
        {"d.ann": "T1\tX 0 5;16 23\tNorth America\n", "d.txt": "North and South America"}
    )
    assert spans(found) == [(0, 23)]
    assert "d.ann, line 1: “North America” has several separate parts" in notes(found)


@pytest.mark.parametrize("start", [4, 6])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_line_ends_may_count_as_one_or_two(reading, start, end):
    found = reading({"d.ann": f"T1\tX {start} {start + 4}\tBonn\n", "d.txt": f"a{end}b{end}Bonn"})
    assert (found.documents[0].text, spans(found), found.problems) == ("a\nb\nBonn", [(4, 8)], [])


def test_a_strange_line_is_refused(reading):
    with pytest.raises(UserError, match=r"d\.ann, line 1"):
        reading({"d.ann": "T1\tX zero 4\tBonn\n", "d.txt": "Bonn"})


def test_a_link_in_a_note_is_the_entity_unless_the_span_has_one(reading):
    lines = "T1\tX 0 1\ta\nT2\tX 2 3\tb\n#1\tAnnotatorNotes T1\tQ1\n#2\tAnnotatorNotes T2\tQ9\n"
    files = {"d.ann": lines + "N1\tReference T2 Wikidata:Q2\tb\n", "d.txt": "a b"}
    found = reading(files | {"annotation.conf": "[entities]"})
    assert ([a.entity for a in labels(found)], found.problems) == (["Q1", "Q2"], [])
