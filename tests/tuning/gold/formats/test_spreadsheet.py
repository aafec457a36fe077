import pytest

from annotators.core.errors import UserError
from annotators.knowledge.entities import NIL, page_id_url
from tests.tuning.gold.found import labels, links, notes
from tests.tuning.gold.samples import xlsx, zipped
from tuning.gold.choices import UnclearChoice, UnclearColumns
from tuning.gold.columns import Columns

CLEAN = (
    'text,mention,entity,score\n"Bonn, then Köln",Bonn,Bonn,0.5\n"Bonn, then Köln",Köln,Cologne,1\n'
)


@pytest.mark.parametrize(
    "sheet",
    [
        "TEXT;Mention;Entity;Score\r\nBonn, then Köln;Bonn;Bonn;0,5\r\n;Köln;Cologne;1",
        "Text\tSurface form\tWikipedia title\tConfidence\n"
        "Bonn, then Köln\tBonn\tBonn\t50%\n\tKöln\tCologne\t1",
        'text, mention, entity, score\n"Bonn, then Köln", Bonn, "Bonn", .5\n'
        '"Bonn,  then Köln ", Köln, Cologne, 1',
        "sep=,\nMy labels,,,\nBy,Olga\n\n" + CLEAN + ",,,\n\nTotal,,,1.5\n",
        "```csv\n" + CLEAN + "```\n",
        CLEAN + "text,mention,entity,score\n",
        xlsx(
            [
                ["My labels"],
                [],
                [None, "Text", "Mention", "Entity", "Score"],
                [None, "Bonn, then Köln", "Bonn", "Bonn", 0.5],
                [None, None, "Köln", "Cologne", 1],
            ]
        ),
    ],
)
def test_a_sheet_as_people_save_it_gives_the_same_result(reading, sheet):
    expected = reading(CLEAN)
    assert links(expected) == [("Bonn", "Bonn"), ("Köln", "Cologne")]
    assert reading(sheet).documents == expected.documents


@pytest.mark.parametrize(
    ("header", "cell", "expected"),
    [
        ("keywords", "nets, deep; trees", ["nets, deep", "trees"]),
        ("keywords", "1,2-diol, trees", ["1,2-diol", "trees"]),
        ("keywords", "['a, b', 'c']", ["a, b", "c"]),
        ("keyword", "one", ["one"]),
        ("entities", "Paris, Texas; Bonn", ["Paris, Texas", "Bonn"]),
        ("entities", "Q1, Q2", ["Q1", "Q2"]),
        ("entity", "Paris,_Texas", ["Paris,_Texas"]),
        ("entities", "Q1 Q2", ["Q1", "Q2"]),
        ("Mots-clés", "a; b", ["a", "b"]),
        ("entities", "-", []),
        ("entities", "?", []),
    ],
)
def test_a_cell_may_list_several(reading, header, cell, expected):
    found = reading(f'text,{header}\nSome text,"{cell}"\n')
    assert [mention or entity for mention, entity in links(found)] == expected


def test_commas_between_titles_are_the_users_to_decide(reading):
    sheet = 'text,entities\nSome text,"Paris, Texas"\n'
    with pytest.raises(UnclearChoice, match="line 2: “Paris, Texas” may be one entity or several"):
        reading(sheet)
    for role, count in (("entities", 1), ("entities_by_comma", 2)):
        assert len(labels(reading(sheet, columns=Columns(("text", role))))) == count


def test_unclear_columns_come_with_their_first_rows_and_can_be_mapped(reading):
    sheet = "Meine Liste\nSatz;Wort;Ziel\nEin langer Satz, der in Bonn spielt.;Bonn;Bonn\n"
    with pytest.raises(UnclearColumns) as caught:
        reading(sheet)
    assert caught.value.table.rows[0] == ["Satz", "Wort", "Ziel"]
    assert caught.value.table.columns == Columns(("text", "", ""))
    found = reading(sheet, columns=Columns(("text", "mention", "entity")))
    assert links(found) == [("Bonn", "Bonn")]
    assert found.table.columns.roles == ("text", "mention", "entity")


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("text,mention,target\nIn Bonn,Bonn,Bonn", "“target” may contain the entities"),
        ("text,entity,entity\nIn Bonn,Bonn,Q586", "more than one column"),
        ("text,mention,entity,label\nIn Bonn,Bonn,Bonn,LOC", "neither correct nor incorrect"),
        ("text,entity,label\nA,B,yes\nC,D,maybe", "line 3: the label is “maybe”"),
        ("text,mention,entity\nBonn, then Köln,Bonn,Bonn", "line 2: this row has more cells"),
        ('text,entity\n"Bonn,Bonn\nKöln,Cologne', "line 2: a quotation mark"),
        ("id,text,entity\n1,A,B\n1,C,D", "line 3: the id “1” has another text"),
        ("text,start,end\nIn Bonn,3.5,7", "line 2: “3.5” should be a whole number"),
        ("text,entity,correct\nA,B,yes\nC,D,", "line 3: other labels are ticked"),
        ("text,entity,score\nA,B,high", "line 2: the score “high”"),
        ("text,entity,check\nA,B,right\nC,D,wrong", "“check” may say which labels are correct"),
        ("text,entity,richtig\nA,B,ja\nC,D,nein", "“richtig” may say which labels are correct"),
        ("text,keywords,\nA,one,two", "column 3 has no name, and may contain more keywords"),
        ("text,entity\n,B", "line 2: This row has no text"),
        (xlsx({"A1": "text", "XFD1048576": "stray"}), "more than 20,000,000 cells"),
        (zipped({"xl/workbook.xml": "<"}), "cannot be opened as a workbook"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line(reading, sheet, message):
    with pytest.raises(UserError, match=message):
        reading(sheet)


def test_verdicts_page_ids_and_lengths(reading):
    found = reading(
        "text,offset,length,page id,correct?\nIn Bonn,3.0,4,3295,No\nIn Bonn,0,2,NIL,YES"
    )
    assert links(found) == [("Bonn", page_id_url(3295, "en")), ("In", NIL)]
    assert [label.incorrect for label in labels(found)] == [True, False]


def test_a_column_of_mistakes_and_lists_side_by_side(reading):
    found = reading("text,mention,entity,wrong\nIn Bonn,In; Bonn,India; Bonn,\nIn Bonn,In,Indium,x")
    assert links(found) == [("In", "India"), ("Bonn", "Bonn"), ("In", "Indium")]
    assert [label.incorrect for label in labels(found)] == [False, False, True]


def test_a_problem_names_its_own_row(reading):
    found = reading('text,start,mention\n"In\nBonn",3,Bonn\n"In\nBonn",1,In\n')
    assert notes(found).startswith("gold.csv, line 4: “In” is not at 1–3")


def test_each_sheet_is_read_or_named(reading):
    sheets = [["text", "keywords", "year"], [1984, "novel", 1949]], [["Notes"], ["By Olga"]]
    found = reading({"book.xlsx": xlsx(*sheets)})
    assert (found.documents[0].text, links(found)) == ("1984", [("novel", None)])
    assert "not used: “year”" in notes(found)
    assert "sheet Sheet2: This sheet was not read" in notes(found)


def test_quotation_marks_in_tab_separated_text_may_be_bare(reading):
    found = reading('text\tentity\n"Bonn" is small\tBonn\n')
    assert found.documents[0].text == '"Bonn" is small'


def test_one_column_of_texts_may_hold_commas(reading):
    assert [d.text for d in reading("Text\nOne, two\nThree").documents] == ["One, two", "Three"]


def test_an_id_that_numbers_rows_does_not_split_a_text(reading):
    rows = "1,Bonn or Köln,Bonn,Bonn\n2,Bonn or Köln,Köln,Cologne\n"
    found = reading("ID,text,mention,entity\n" + rows)
    assert [(d.id, len(d.labels)) for d in found.documents] == [(None, 2)]
    assert "it numbers rows" in notes(found)
    assert len(reading("text id,text,mention,entity\n" + rows).documents) == 2


def test_an_output_needs_only_ids(reading):
    [document] = reading("id,entity,score\n7,Bonn,0.5\n7,Rhine,0.2", output=True).documents
    assert (document.id, document.has_text, len(document.labels)) == ("7", False, 2)


def test_numbered_rows_without_a_text_belong_to_the_text_above(reading):
    found = reading("id,text,entity\n1,Bonn or Köln,Bonn\n2,,Cologne\n3,Rome,Rome\n")
    assert [(d.text, len(d.labels)) for d in found.documents] == [("Bonn or Köln", 2), ("Rome", 1)]


LABELS = [["text id", "start", "end", "entity"], [7, 3, 7, "Bonn"]]
LABELS_CSV = "text id,start,end,entity\n7,3,7,Bonn\n"


@pytest.mark.parametrize(
    "files",
    [
        {"book.xlsx": xlsx([["id", "text"], [7, "In Bonn"]], LABELS)},
        {"labels.csv": LABELS_CSV, "texts.csv": "id,text\n7,In Bonn\n"},
        {"labels.csv": LABELS_CSV, "7.txt": "In Bonn"},
    ],
)
def test_labels_find_their_texts_in_another_sheet_or_file(reading, files):
    found = reading(files)
    assert [(d.id, d.text) for d in found.documents] == [("7", "In Bonn")]
    assert (links(found), found.problems) == ([("Bonn", "Bonn")], [])


def test_a_column_of_texts_may_hold_wiki_links(reading):
    found = reading("id,text\n7,In [[Cologne|Köln]]\n")
    assert (found.documents[0].text, links(found)) == ("In Köln", [("Köln", "Cologne")])


def test_a_mention_in_another_case_still_mends_offsets_that_count_from_one(reading):
    assert links(reading("text,start,end,mention\nIn Bonn now,4,7,bonn\n")) == [("Bonn", None)]


def test_a_table_keeps_its_rows_and_columns_wherever_it_stands_in_a_sheet(reading):
    book = xlsx({"B3": "Satz", "C3": "Wort", "B4": "In Bonn", "C4": "Rome", "D4": "Rome"}, [])
    found = reading({"book.xlsx": book}, columns=Columns(("", "text", "mention", "entity")))
    assert found.documents[0].text == "In Bonn"
    assert "row 4: The mention “Rome” is not in its text" in notes(found)
