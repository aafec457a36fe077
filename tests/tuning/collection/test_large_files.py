import tracemalloc
from datetime import date, datetime, time, timedelta

import pytest
from xlsxwriter import Workbook

from annotators.core import spool
from annotators.core.errors import UserError
from tests.tuning.collection.files import workbook
from tuning.collection import large_workbooks
from tuning.collection.read import read
from tuning.collection.texts import Choices
from tuning.gold import files, limits, unpacking

FORMATTED = [
    (date(2024, 2, 29), 14),
    (datetime(2024, 2, 29, 13, 5, 7), "dd.mm.yyyy hh:mm"),
    (time(13, 5), "h:mm"),
    (timedelta(hours=30), "[h]:mm"),
    (12.5, '0.0 "days";[Red]-0.0'),
    (7, "000"),
    (1e21, "General"),
    (True, 0),
]


@pytest.fixture
def as_large(monkeypatch):
    def lower_the_bounds():
        monkeypatch.setattr(large_workbooks, "LARGE", 0)
        monkeypatch.setattr(unpacking, "IN_MEMORY", 0)

    return lower_the_bounds


@pytest.mark.parametrize("options", [{}, {"constant_memory": True}, {"date_1904": True}])
def test_a_large_workbook_reads_as_a_small_one_does(tmp_path, as_large, options):
    path = tmp_path / "a.xlsx"
    with Workbook(path, options) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Notes")
        sheet.write_row(2, 1, ["id", "text", "when"])
        for row, (value, form) in enumerate(FORMATTED, 3):
            sheet.write_row(row, 1, [row, f" Text {row}\r\n<&> _x0041_ 😀 "])
            sheet.write(row, 3, value, book.add_format({"num_format": form}))
        sheet.write_rich_string(20, 2, "Partly ", book.add_format({"bold": True}), "bold.")
        sheet.write_formula(21, 2, '="Made"', None, "Made by a formula.")
        sheet.write_formula(21, 3, "=1/0", None, "#DIV/0!")
        sheet.write(21, 5, "A stray remark")
        sheet.write_blank(21, 9, None, book.add_format({"bold": True}))
    small = read([path], Choices())
    expected = small.sheet, small.notes, list(small)

    as_large()
    large = read([path], Choices())

    assert len(expected[2]) == len(FORMATTED) + 2
    assert (large.sheet, large.notes, list(large)) == expected


def test_a_damaged_large_workbook_is_refused(tmp_path, as_large):
    content = bytearray(workbook(Texts=[["text"], *([f"Text {n}."] for n in range(500))]))
    at = content.index(b"sheet1.xml") + 500
    content[at : at + 50] = bytes(50)
    (path := tmp_path / "a.xlsx").write_bytes(content)
    as_large()

    with pytest.raises(UserError, match="damaged"):
        list(read([path], Choices()))


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "jsonl", "txt"])
def test_the_texts_are_never_all_in_memory(tmp_path, as_large, monkeypatch, suffix):
    as_large()
    monkeypatch.setattr(files, "ENCODING_BYTES", 1_000)
    monkeypatch.setattr(spool, "MOST_IN_MEMORY", 10)
    monkeypatch.setattr(limits, "MB", 50_000)
    texts = [f"Text {number} {'goes on and on ' * 1_000}." for number in range(600)]
    content = {
        "xlsx": lambda: workbook(Texts=[["text"], *zip(texts)]),
        "csv": lambda: "\n".join(["text", *texts]).encode(),
        "jsonl": lambda: "\n".join(f'{{"text": "{text}"}}' for text in texts).encode(),
        "txt": lambda: "\n".join(texts).encode(),
    }[suffix]()
    (path := tmp_path / f"a.{suffix}").write_bytes(content)
    collection = read([path], Choices())

    tracemalloc.start()
    same = all(one.text == text for one, text in zip(collection, texts, strict=True))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert same
    assert peak < sum(map(len, texts)) / 3
