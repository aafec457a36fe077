import json

import pytest

import pta as api
from tuning.gold.document import Label

OBO = """[Term]
id: HP:0001250
name: Seizure
alt_id: HP:0002279
synonym: "Fits" EXACT []
synonym: "Attack" EXACT []

[Term]
id: HP:0001658
name: Heart attack
synonym: "Attack" EXACT []
synonym: "Seizure" RELATED []

[Term]
id: HP:0000001
name: obsolete Convulsion
is_obsolete: true
replaced_by: HP:0001250
"""
SEIZURE = Label(entity="HP:0001250", name="Seizure")
SPELLINGS = [
    *("HP:0001250", "http://purl.obolibrary.org/obo/HP_0001250", "HP_0002279", "HP:0000001"),
    *("Seizure", "SEIZURE", "fits", "Convulsion", "0001250"),
]


@pytest.fixture
def vocabulary(tmp_path):
    (tmp_path / "hp.obo").write_text(OBO)
    return tmp_path / "hp.obo"


@pytest.fixture
def sheet(tmp_path):
    def write(name, column, cells):
        rows = [f"The patient in room {n} was ill.,{cell}" for n, cell in enumerate(cells)]
        (tmp_path / name).write_text("\n".join([f"text,{column}", *rows]))
        return tmp_path / name

    return write


@pytest.mark.parametrize("column", ["entities", "keywords"])
def test_every_spelling_is_the_same_concept(sheet, vocabulary, column):
    gold = api.read(sheet("gold.csv", column, SPELLINGS), vocabulary=vocabulary)
    assert [one.labels for one in gold.documents] == [(SEIZURE,)] * len(SPELLINGS)
    assert (gold.task, gold.reading.problems) == ("SA", [])
    assert gold.concepts[0].old_ids == ("urn:HP:0002279", "urn:HP:0000001")


@pytest.mark.parametrize("column", ["entities", "keywords"])
def test_an_output_may_spell_them_in_any_way_too(sheet, vocabulary, column):
    gold = api.read(sheet("gold.csv", "entities", SPELLINGS), vocabulary=vocabulary)
    output = sheet("output.csv", column, [*SPELLINGS[:0:-1], "Rash"])
    result = api.evaluate(gold, output)
    assert (result.match, result.tp, result.fp, result.fn) == ("entity", 8, 1, 1)


def test_ids_match_where_a_spreadsheet_has_dropped_their_leading_zeros(sheet, tmp_path):
    (tmp_path / "codes.csv").write_text("id,name\n0042,Rash\n7,Fever\n01,Cough\n001,Cold")
    labels = sheet("gold.csv", "keywords", ["42; 007", "01", "1"])
    gold = api.read(labels, vocabulary=tmp_path / "codes.csv")
    names = [label.name for one in gold.documents for label in one.labels]
    assert names == ["Rash", "Fever", "Cough", None]
    assert "“1” (1 label) is ambiguous" in gold.reading.problems[-1].message


def test_ambiguous_and_unknown_labels_are_listed_and_still_count(pta, sheet, vocabulary):
    gold = sheet("gold.csv", "keywords", ["Fits; Rash", "Attack", "Rash; Fits", "HP:0009999"])
    shown = json.loads(pta("inspect", gold, "--vocabulary", vocabulary, "--json").stdout)
    assert [one["message"] for one in shown["problems"]] == [
        "“Attack” (1 label) is ambiguous: it could be Seizure (HP:0001250) or Heart attack "
        "(HP:0001658).",
        "“Rash” (2 labels) is not in the vocabulary.",
        "“HP:0009999” (1 label) is not in the vocabulary.",
    ]
    output = sheet("output.csv", "entities", ["HP:0001250"] * 4)
    counts = json.loads(pta("evaluate", gold, output, "--vocabulary", vocabulary, "--json").stdout)
    assert (counts["tp"], counts["fp"], counts["fn"]) == (2, 2, 4)


def test_free_keywords_stay_keywords(sheet, vocabulary):
    path = sheet("gold.csv", "keywords", ["fits; nursing", "sleep"])
    gold = api.read(path, vocabulary=vocabulary)
    assert (gold.documents, gold.task) == (api.read(path).documents, "KW")
    assert "only 1 of the 3 labels" in gold.reading.problems[0].message


def test_a_function_may_answer_with_names(sheet, vocabulary):
    gold = api.read(sheet("gold.csv", "entities", SPELLINGS * 4), vocabulary=vocabulary)
    found = [api.Annotation(entity="fits", scores={"score": 0.9})]
    own = api.Function(lambda text: found, [api.top_n(3)], entities="uri")
    assert api.tune(gold, own).recommended.held_out.f1 == 1
