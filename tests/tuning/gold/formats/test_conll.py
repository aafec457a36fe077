import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotators.core.errors import UserError
from annotators.knowledge.entities import NIL
from tests.tuning.gold.found import labels, links, notes
from tuning.gold.choices import UnclearChoice
from tuning.gold.formats.tags import runs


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


def marked(found):
    return [(a.mention, a.entity or a.type) for a in labels(found)]


def texts(found):
    return [document.text for document in found.documents]


NEW_YORK = [("New York", "LOC")]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("In O\nNew B-LOC\nYork E-LOC", NEW_YORK),
        ("1\tIn\tO\n2\tNew\tB-LOC\n3\tYork\tI-LOC", NEW_YORK),
        ("  1  In    O\n  2  New   B-LOC\n  3  York  I-LOC", NEW_YORK),
        ("d1 7 1 In O\nd1 7 2 New B-LOC\nd1 7 3 York I-LOC", NEW_YORK),
        ("O\tIn\nB-LOC\tNew\nI-LOC\tYork", NEW_YORK),
        ("Word\tTag\nIn\tO\nNew\tB-LOC\nYork\tI-LOC", NEW_YORK),
        ("# text = In New York O\n# I wrote this\n#\nIn O\nNew B-LOC\nYork I-LOC", NEW_YORK),
        ("#\thttp://a.example\t[2010]\n1\tIn\tO\n2\tNew\tB-LOC\n3\tYork\tI-LOC", NEW_YORK),
        ("In IN B-PP O\nNew NNP B-NP B-LOC\nYork NNP I-NP I-LOC", NEW_YORK),
        ("1\tIn\tO\t-\t-\n2\tNew\tB-LOC\t-\tolga\n3\tYork\tI-LOC\t-\tolga", NEW_YORK),
        ("1-2\tInNew\t_\n1\tIn\tO\n2\tNew\tB-LOC\n3\tYork\tI-LOC", NEW_YORK),
        ("In X O\n  X O\nNew X B-LOC\nYork X I-LOC", NEW_YORK),
        ("In\tO\n \tO\nNew\tB-LOC\nYork\tI-LOC", NEW_YORK),
        ("Sentence #,Word,Tag\nSentence: 1,In,O\n,New,B-LOC\n,York,I-LOC", NEW_YORK),
        ("id;words;label\n0;In;O\n0;New;B-LOC\n0;York;I-LOC", NEW_YORK),
        ('"In"\t"O"\n"New"\t"B-LOC"\n"York"\t"I-LOC"', NEW_YORK),
        ("In O O\nNew B LOC\nYork I LOC", NEW_YORK),
        ("In O\nNew B\nYork I", [("New York", None)]),
        ("In O\nNew B-Place\nYork I-Place", [("New York", "Place")]),
        ("In O\nNew B-Q60\nYork I-Q60", [("New York", "Q60")]),
        ("In O _\nNew B-LOC Q60\nYork I-LOC _", [("New York", "Q60")]),
        ("In O O\nNew B Q60\nYork I Q60", [("New York", "Q60")]),
        ("In O null\nNew B-LOC null\nYork I-LOC null", NEW_YORK),
        ("In\tO\nNew\tB-LOC\tNew_York\nYork\tI-LOC\tNew_York", [("New York", "New_York")]),
        ("In O\nNew B-ORG\nYork I-ORG|B-LOC", [("New York", "ORG"), ("York", "LOC")]),
        ("In O O\nNew B-ORG O\nYork I-ORG B-LOC\n\nBonn B-LOC O", None),
    ],
)
def test_the_columns_are_worked_out(reading, lines, expected):
    found = reading({"gold.txt": lines})
    assert texts(found)[0] == "In New York"
    assert marked(found) == (expected or [("New York", "ORG"), ("York", "LOC"), ("Bonn", "LOC")])


def test_types_without_b_and_i_run_while_they_are_repeated(reading):
    found = reading({"a.tsv": "We\tO\nare\tO\nin\tO\nNew\tLOC\nYork\tLOC\n"})
    assert marked(found) == NEW_YORK


def test_numbers_and_hashtags_in_a_text_are_its_words(reading):
    found = reading({"a.conll": "#Bonn B-LOC\n# O\n1 O\nin O\n1984 O\nI O\n"})
    assert (texts(found), marked(found)) == (["#Bonn # 1 in 1984 I"], [("#Bonn", "LOC")])


def test_a_column_of_sentence_numbers_parts_the_texts(reading):
    rows = "sentence_id\twords\tlabel\n0\tIn\tO\n0\tBonn\tB-LOC\n1\tIn\tO\n1\tUlm\tB-LOC\n"
    assert texts(reading({"a.tsv": rows})) == ["In Bonn", "In Ulm"]


def test_a_tag_is_a_title_only_where_it_resembles_its_words(reading):
    diseases = {"a.conll": "Gout B-Disease\nor O\nWilson B-Disease\ndisease I-Disease\n"}
    people = {"a.conll": "Obama B-Barack_Obama\nin O\nBonn B-Bonn\n"}
    assert links(reading(diseases)) == [("Gout", None), ("Wilson disease", None)]
    assert links(reading(diseases, layer="2-titles"))[0] == ("Gout", "Disease")
    assert links(reading(people)) == [("Obama", "Barack_Obama"), ("Bonn", "Bonn")]


@pytest.mark.parametrize("predicted", [("B-LOC", "O"), ("O", "O"), ("B-PER", "B-LOC")])
def test_the_user_says_which_of_two_tag_columns_is_gold(reading, predicted):
    files = {"both.txt": "Bonn B-LOC {}\nand O O\nUlm B-LOC {}\n".format(*predicted)}
    with pytest.raises(UnclearChoice, match="several columns of tags"):
        reading(files)
    assert marked(reading(files, layer="2")) == [("Bonn", "LOC"), ("Ulm", "LOC")]
    assert len(labels(reading(files, layer="3"))) == 2 - predicted.count("O")


def test_a_header_says_which_column_is_gold(reading):
    files = {"both.tsv": "token\tpredicted\tlabel\nBonn\tO\tB-LOC\nor\tO\tO\nUlm\tB-PER\tO\n"}
    assert marked(reading(files)) == [("Bonn", "LOC")]
    assert marked(reading(files, output=True)) == [("Ulm", "PER")]


def test_the_user_says_which_of_two_link_columns_is_gold(reading):
    files = {"both.txt": "In O _ _\nBonn B-LOC Q586 Q1\n"}
    with pytest.raises(UnclearChoice, match="several columns of links"):
        reading(files)
    assert links(reading(files, layer="2+4")) == [("Bonn", "Q1")]


def test_one_mark_above_all_sentences_does_not_make_them_one_text(reading):
    mark, two = "-DOCSTART- -X- O\n", "Bonn -X- _ B-LOC\n\nUlm -X- _ B-LOC\n\n"
    assert texts(reading({"a.conll": mark + two})) == ["Bonn", "Ulm"]
    assert texts(reading({"a.conll": (mark + two) * 2})) == ["Bonn Ulm"] * 2


HIPE = """TOKEN\tNE-COARSE-LIT\tNE-COARSE-METO\tNEL-LIT\tNEL-METO\tMISC
# hipe2022:document_id = one
# hipe2022:language = de
Bonn\tB-loc\tB-org\tQ586|Q1\tQ183\tNoSpaceAfter
.\tO\tO\t_\t_\tEndOfSentence

#\tO\tO\t_\t_\t_
Au\tB-loc\tO\tNIL\t_\t_
"""


def test_hipe_is_read_in_the_literal_sense_unless_another_is_chosen(reading):
    found = reading({"a.tsv": HIPE})
    assert (texts(found), found.documents[0].id, found.language) == (["Bonn. # Au"], "one", "de")
    assert [(a.entity, a.type) for a in labels(found)] == [("Q586", "loc"), (NIL, "loc")]
    assert links(reading({"a.tsv": HIPE}, layer="NE-COARSE-METO")) == [("Bonn", "Q183")]


@pytest.mark.parametrize(
    "lines",
    ["Take vitamin B\nMake a plan B\nSleep well", "apples\nvitamin B\npears", "Type O\nis rare"],
)
def test_prose_is_not_taken_for_tokens(reading, lines):
    assert texts(reading({"a.txt": lines})) == lines.split("\n")


def test_a_bad_tag_far_down_is_refused(reading):
    with pytest.raises(UserError, match="line 601: “York” is not a tag"):
        reading({"a.txt": "In O\nBonn B-LOC\n" * 300 + "New York B-LOC\n"})


@given(st.lists(st.tuples(st.integers(1, 3), st.sampled_from(["", "LOC", "PER"])), max_size=8))
def test_each_scheme_of_tags_gives_the_same_spans(parts):
    expected, at = [], 0
    for length, kind in parts:
        expected += [(at, at + length - 1, kind)] * bool(kind)
        at += length
    for alone, first, middle, last in ("BBII", "SBIE", "UBIL", "SBME"):
        cells = [
            (f"{position}-{kind}" if kind else "O", "")
            for length, kind in parts
            for position in (alone if length == 1 else first + middle * (length - 2) + last)
        ]
        assert sorted((run.first, run.last, run.name) for run in runs(cells)) == expected


def test_in_hipe_an_i_of_another_type_begins_no_label(reading):
    found = reading({"a.tsv": HIPE + "Berg\tI-pers\tO\tQ2\t_\t_\n" * 2})
    assert links(found)[1:] == [("Au Berg Berg", NIL)]
    assert notes(found).endswith("line 9: “I-pers” follows “B-loc”, and was joined to it.")


def test_a_column_of_links_needs_no_tags(reading):
    found = reading({"a.tsv": "We\t_\nlive\t_\nin\t_\nNew\tQ60\nYork\tQ60\n"})
    assert links(found) == [("New York", "Q60")]


def test_ids_without_a_prefix_are_links_and_confidences_are_not(reading):
    coded = reading({"a.tsv": "On\tO\nTP53\tB-Gene\t7157\n"}, knowledge_base="NCBIGene")
    scored = reading({"a.tsv": "On\tO\nTP53\tB-Gene\t0.98\n"})
    assert (links(coded), links(scored)) == ([("TP53", "urn:NCBIGene:7157")], [("TP53", None)])
    assert "Column 3, which contains “0.98”, was not read" in notes(scored)
