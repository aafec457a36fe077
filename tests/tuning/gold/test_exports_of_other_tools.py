import pytest

from annotators.core.errors import UserError
from tests.tuning.gold.found import labels, links, notes
from tests.tuning.gold.samples import json_lines
from tuning.gold.choices import UnclearChoice, UnclearColumns

OTTERS = "Otters eat fish and live along the rivers of Europe."
ANNIF = f"{OTTERS}\t<http://x.org/1> <http://x.org/2>\nThe Thames floods.\t<http://x.org/3>\n"


def keywords(*cells):
    return "text,keywords\n" + "".join(f'Text {n},"{cell}"\n' for n, cell in enumerate(cells))


def test_the_link_of_a_record_is_no_entity(reading):
    sheet = f"Link,Abstract,Author Keywords\nhttps://example.org/record/1,{OTTERS},otter; fish\n"
    found = reading(sheet)
    assert links(found) == [("otter", None), ("fish", None)]
    assert "not used: “Link”" in notes(found)
    linked = reading(sheet.replace("example.org/record/1", "en.wikipedia.org/wiki/Otter"))
    assert (None, "https://en.wikipedia.org/wiki/Otter") in links(linked)


@pytest.mark.parametrize(
    "title",
    ["", "My corpus\n", "Export of May\t\n\n", "Text\tSubjects\n", "Mine\nTeksti\tAiheet\n"],
)
def test_annif_texts_may_stand_below_a_title_or_a_header(reading, title):
    found = reading({"gold.tsv": title + ANNIF})
    assert len(found.documents) == 2
    assert links(found) == [(None, f"http://x.org/{n}") for n in (1, 2, 3)]


def test_the_first_annif_text_may_have_no_subjects(reading):
    found = reading({"gold.tsv": f"Nobody has given this text a subject.\t\n{ANNIF}"})
    assert [len(document.labels) for document in found.documents] == [0, 2, 1]


@pytest.mark.parametrize(
    "cell", ["(otter, fish)", "'otter', 'fish'", "dict_keys(['otter', 'fish'])", "otter · fish"]
)
def test_lists_lose_their_punctuation(reading, cell):
    assert links(reading(keywords(cell))) == [("otter", None), ("fish", None)]


@pytest.mark.parametrize(
    "cell", ["[('Paris', 'LOC'), ('Ann', 'PER')]", "[('Paris', 'LOC', 'Q90')]"]
)
def test_types_in_a_printed_list_do_not_become_labels(reading, cell):
    with pytest.raises(UserError, match="something other than words and scores"):
        reading(keywords(cell))


def test_slashes_may_or_may_not_separate_keywords(reading):
    sheet = keywords("otter / fish", "river / flood")
    with pytest.raises(UnclearChoice, match="may be one keyword or several"):
        reading(sheet)
    assert len(labels(reading(sheet, list_separator="slash"))) == 4


@pytest.mark.parametrize(
    "tokens",
    [
        "Ann PER-B\nLee PER-I\nsleeps O\n\nIn O\nParis LOC_B\n",
        "Sentence,Word,Tag\ns1,Ann,B-PER\n,Lee,I-PER\n,sleeps,O\ns2,In,O\n,Paris,B-LOC\n",
    ],
)
def test_other_layouts_of_tokens(reading, tokens):
    found = reading(tokens)
    assert [document.text for document in found.documents] == ["Ann Lee sleeps", "In Paris"]
    assert [(a.mention, a.type) for a in labels(found)] == [("Ann Lee", "PER"), ("Paris", "LOC")]


def test_scored_pairs_by_id(reading):
    found = reading({"out.json": '{"d1": [["otter", 0.5], [0.2, "fish"]]}'}, output=True)
    assert [(a.mention, a.scores["score"]) for a in labels(found)] == [
        ("otter", 0.5),
        ("fish", 0.2),
    ]


def test_an_abstract_is_a_text(reading):
    found = reading({"gold.jsonl": json_lines([{"abstract": OTTERS, "keyphrases": ["fish"]}])})
    assert [document.text for document in found.documents] == [OTTERS]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.csv", "text,tags\nAnn sleeps here,B-PER O O\n", "a list of tags for each text"),
        ("a.csv", "text,label\nIn Rome,\"[[3, 7, 'LOC']]\"\n", "a list of spans for each text"),
        ("a.csv", "uri,label_en\nhttp://x.org/1,otter\n", "a vocabulary"),
        ("a.txt", "Ann b-per\nsleeps o\n", "tags in lower case"),
        ("a.txt", "Ann/B-PER sleeps/O here/O ./O\n", "a tag after each word"),
        ("a.txt", "__label__otter Otters eat fish.\n", "fastText"),
        ("a.json", '{"tokenized_text": ["Ann"], "ner": [[0, 0, "PER"]]}', "an unknown layout"),
    ],
)
def test_what_is_not_read_is_named(reading, name, content, kind):
    with pytest.raises(UserError, match=f"seems to be .*{kind}"):
        reading({name: content})


def test_paths_with_spaces_are_no_texts(reading):
    with pytest.raises(UnclearColumns, match="Most texts are paths"):
        reading("text,keywords\ndata/my file.txt,otter\nannual report.pdf,fish\n")


def test_one_stray_byte_does_not_garble_a_single_accent(reading):
    with pytest.raises(UnclearChoice, match="a byte that is not UTF-8"):
        reading(f"text,keywords\n{OTTERS},Zürich\n".encode() + b"It\x92s here,fish\n")


def test_scored_pairs_below_a_comment_are_no_wiki_links(reading):
    with pytest.raises(UserError, match="line 1: this is not valid JSON"):
        reading({"out.jsonl": '# May\n{"id": 1, "keywords": [["otter", 0.5], ["fish", 0.2]]}'})


def test_a_numbered_record_without_a_text_keeps_its_keyword(reading):
    found = reading(f"id,text,keywords\n1,{OTTERS},otter\n2,,genetics\n3,Rivers flood.,river\n")
    assert [label.mention for label in found.documents[0].labels] == ["otter"]


def test_rows_that_may_be_records_are_not_filled_down_silently(reading):
    found = reading(f"title,text,keywords\nOne,{OTTERS},otter\nTwo,,genetics\nThree,,cells\n")
    assert "line 3: This row has no text, so its labels were added to the text above" in notes(
        found
    )


def test_keywords_that_look_like_tags_are_read(reading):
    assert len(labels(reading(keywords("B-cell", "B-lymphocyte")))) == 2
