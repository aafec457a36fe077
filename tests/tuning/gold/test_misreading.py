import pytest

from tests.tuning.gold.found import links, notes
from tests.tuning.gold.samples import json_lines
from tuning.gold.choices import UnclearChoice, UnclearColumns


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Żubry żyją w Puszczy Białowieskiej i są pod ścisłą ochroną."),
        ("cp1251", "Зубры живут в Беловежской пуще и находятся под охраной."),
        ("mac-roman", "Les élèves de l’école française ont visité le château en été."),
        ("cp932", "京都の古いお寺には、毎年たくさんの人が訪れます。"),
    ],
)
def test_old_encodings_are_told_and_shown(reading, encoding, text):
    found = reading(f"text\n{text}\n".encode(encoding))
    assert found.documents[0].text == text
    assert found.read_as["encoding"].values == [encoding]


def test_one_stray_byte_does_not_garble_a_file(reading):
    data = "text,keywords\nZürich und Köln,Zürich; Köln\n".encode() + b"It\x92s Linz,Linz\n"
    with pytest.raises(UnclearChoice, match="line 3: this line has a byte that is not UTF-8"):
        reading(data)
    found = reading(data, encoding="UTF8")
    assert [mention for mention, _ in links(found)] == ["Zürich", "Köln", "Linz"]
    assert "A letter could not be read" in notes(found)


def test_an_encoding_that_cannot_fit_is_refused(reading):
    with pytest.raises(UnclearChoice, match="cannot be read in that encoding"):
        reading("text\nIn Bonn\n", encoding="utf-16")


def test_texts_that_are_numbers_are_put_to_the_user(reading):
    with pytest.raises(UnclearColumns, match="Most texts are numbers"):
        reading("sentence,keywords\n1,snow\n2,rain\n3,hail\n")


def test_texts_that_are_paths_are_put_to_the_user(reading):
    files = {"a.jsonl": json_lines([{"text": "/data/upload/1/a.txt", "annotations": []}])}
    with pytest.raises(UnclearChoice, match="Most texts are paths"):
        reading(files)
    assert "Most texts are paths" in notes(reading(files, format="PTA JSON Lines"))


@pytest.mark.parametrize(
    ("rows", "sign"),
    [
        ("1,Bonn or Rome,Bonn,Bonn\n2,Bonn or Rome,Rome,Rome", "another text under a different id"),
        ("\n".join(f"{c},In {c},{c},link" for c in "ABCD"), "have the same entity, “link”"),
        ("\n".join(f"{n},Text {n},word {n}," for n in range(20)), "Almost none of the labels"),
    ],
)
def test_weaker_signs_are_listed(reading, rows, sign):
    assert sign in notes(reading(f"text id,text,mention,entity\n{rows}"))
