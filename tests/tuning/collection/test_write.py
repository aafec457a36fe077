import csv
import io
import zipfile

import pytest

import pta
from tests.tuning.collection.files import sheets_of
from tuning.collection import workbook
from tuning.collection.rows import Frame, Gives
from tuning.collection.texts import Annotated, Sheet, Text
from tuning.collection.write import WRITERS
from tuning.gold.document import Label

PARIS = "https://en.wikipedia.org/wiki/Paris"
FRAME = Frame(Sheet(["id", "text", "scores"], 1), Gives(True, True, False), "Linker", "en")
LABELS = [
    Label(2, 7, "Paris", PARIS, {"score": 0.5}, name="Paris"),
    Label(12, 17, "Paris", PARIS, {"score": 0.75}, name="Paris"),
]
TEXTS = [
    Annotated(Text("😀 Paris, oh Paris.", "line 2", "007", ["007", "", "=1+1"]), LABELS),
    Annotated(Text("Nothing is here.", "line 3", "b", ["b", "", "<r>x</r>"])),
    Annotated(Text("It was refused.", "line 4", "c", ["c", "", ""]), problem="Too odd."),
]


def written(to, texts=TEXTS):
    target = io.BytesIO()
    WRITERS[to].write(target, FRAME, iter(texts))
    return target.getvalue()


def test_the_workbook_is_her_sheet_with_added_columns_and_its_cells_stay_text():
    content = written("xlsx")

    assert sheets_of(content)["Texts"] == [
        ["id", "text", "scores", "entity names", "entities", "scores (PTA)", "problem"],
        ["007", "😀 Paris, oh Paris.", "=1+1", "Paris", PARIS, "0.75", ""],
        ["b", "Nothing is here.", "<r>x</r>", "", "", "", ""],
        ["c", "It was refused.", "", "", "", "", "Too odd."],
    ]
    assert sheets_of(content)["Annotations"][2][2:9] == [12, 17, "Paris", PARIS, "Paris", "", 0.75]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")


def test_a_csv_cell_is_no_formula():
    assert list(csv.reader(io.StringIO(written("csv").decode())))[1][2] == "'=1+1"


def test_what_excel_cannot_hold_is_said_or_moved_on(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 3)
    long = Annotated(Text("😀" * 20_000, "line 5", cells=["", "", ""]))

    sheets = sheets_of(written("xlsx", [*TEXTS, long]))

    assert [len(sheets[name]) for name in ("Texts", "Texts 2")] == [3, 3]
    assert sheets["Texts 2"][2][1].endswith(f"😀{workbook.CUT}")


@pytest.mark.parametrize("to", ["jsonl", "nif", "label-studio"])
def test_pta_reads_it_back_and_a_failed_text_is_no_empty_answer(to, tmp_path):
    (path := tmp_path / f"out.{WRITERS[to].extension}").write_bytes(written(to))

    documents = pta.read(path, output=True).documents

    assert [one.text for one in documents] == [one.text.text for one in TEXTS[:2]]
    found = [(a.start, a.end, a.entity, a.scores["score"]) for a in documents[0].labels]
    assert found == [(2, 7, PARIS, 0.5), (12, 17, PARIS, 0.75)]
