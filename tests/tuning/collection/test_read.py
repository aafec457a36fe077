import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotators.core.errors import UserError
from tests.tuning.collection.files import pdf, word, workbook, zipped
from tuning.collection.read import NO_TEXT, read
from tuning.collection.texts import Choices
from tuning.gold.csv_writer import csv_text

A = "The glaciers of the Alps are melting faster than they did."
B = "Wind turbines now feed the power grid of our town."


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    def open_file(name, content, **choices):
        path = tmp_path_factory.mktemp("collection") / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read([path], Choices(**choices))

    return open_file


@pytest.mark.parametrize(
    ("name", "content", "ids"),
    [
        ("a.csv", f"id,text\n7,{A}\n8,{B}\n", ["7", "8"]),
        ("a.csv", f"Our notes\n\nNr;Beschreibung;Jahr\n7;{A};2020\n8;{B};2021\n", [None, None]),
        ("a.csv", f"{A}\n{B}\n", [None, None]),
        ("a.csv", f"Antwort\n{A}\n{B}\n", [None, None]),
        ("a.csv", f"Our notes\ntext\n{A}\n{B}\n", [None, None]),
        ("a.csv", f"7,{A}\n8,{B}\n", [None, None]),
        ("a.csv", f"When,What do you think of the town?\nMay,{A}\nJune,{B}\n", [None, None]),
        ("a.txt", f"{A}\n{B}\n", [None, None]),
        ("a.txt", f"id\ttext\r\n7\t{A}\r\n8\t{B}\r\n".encode("utf-16"), ["7", "8"]),
        ("a.xlsx", workbook(Notes=[["n"]], Texts=[["id", "body"], [7, A], [8, B]]), ["7", "8"]),
        ("a.xlsx", workbook(May=[["text"], [A]], June=[["text"], [B]]), [None, None]),
        ("a.jsonl", f'{{"id": 7, "text": "{A}"}}\n{{"text": "{B}", "id": "x"}}', ["7", "x"]),
        ("a.json", f'[{{"summary": "{A}", "n": 1}}, {{"summary": "{B}"}}]', [None, None]),
        ("a.zip", zipped({"x/a.txt": A, "x/b.txt": B, "__MACOSX/._a.txt": "?"}), ["a", "b"]),
        ("a.zip", zipped({"1/a.txt": A, "2/a.txt": B}), ["a.zip/1/a.txt", "a.zip/2/a.txt"]),
        ("a.zip", zipped({"a.txt": A, "a.key": "Alps", "b.txt": B, "b.key": "grid"}), ["a", "b"]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_the_texts_are_found_without_a_choice(opened, name, content, ids):
    found = [(one.text, one.id) for one in opened(name, content)]

    assert found == list(zip([A, B], ids, strict=True))


def test_documents_without_text_are_listed_with_the_cause(opened):
    paragraphs = (
        '<w:p><w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr><w:r><w:t>Gla</w:t></w:r>'
        "<w:del><w:r><w:delText>ss</w:delText></w:r></w:del><w:ins><w:r><w:t>ciers</w:t></w:r>"
        "</w:ins></w:p><w:tbl><w:tr><w:tc><w:p><w:r><w:t>melt</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    )
    members = {
        "a.docx": word(paragraphs),
        "b.PDF": pdf(A, B),
        "c.pdf": pdf(),
        "d.pdf": pdf(A)[:30],
        "e.docx": word(paragraphs)[:50],
        "f.png": b"\x89PNG\r\n\x1a\n\0\0\0",
        "g.txt": " \n",
    }

    found = list(opened("all.zip", zipped(members)))

    assert [one.text for one in found[:2]] == ["Glaciers\n\nmelt", f"{A}\n{B}"]
    causes = ["has no text", "damaged", "damaged", "a picture", NO_TEXT]
    assert all(cause in one.problem for cause, one in zip(causes, found[2:], strict=True))


def test_a_word_file_from_the_web_is_read_without_its_hidden_text(opened):
    run = "<w:r><w:rPr><w:vanish {}/></w:rPr><w:t>{}</w:t></w:r>".format
    body = "<w:p>" + run("", "Private") + run('w:val="0"', "Shown") + "</w:p>"
    assert [one.text for one in opened("a.docx", word(body, "document2"))] == ["Shown"]


def test_a_word_file_gives_the_words_that_a_reader_sees(opened):
    box = "<w:txbxContent><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:txbxContent>"
    body = (
        "<w:p><w:r><w:t>Ann</w:t><w:br/></w:r><w:moveFrom><w:r><w:t>Bo</w:t></w:r></w:moveFrom>"
        '<w:fldSimple w:instr="TITLE"><w:r><w:t>Ulm</w:t></w:r></w:fldSimple></w:p><w:p><w:r>'
        '<AlternateContent xmlns="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f"<Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></w:r></w:p>"
    )

    assert [one.text for one in opened("a.docx", word(body))] == ["Ann\nUlm\n\nBox"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.xlsx", workbook(Texts=[["text"], [B]])[:200]),
        ("b.xlsx", zipped({"xl/workbook.xml": "<"})),
        ("b.zip", zipped({"b.txt": B})[:50]),
        ("b.csv.gz", b"\x1f\x8b\x08\0"),
    ],
    ids=["cut workbook", "broken workbook", "zip", "gzip"],
)
@pytest.mark.parametrize("beside", [{"a.txt": A}, {"a.csv": f"text\n{A}"}], ids=["text", "table"])
def test_a_damaged_file_is_listed_among_others_and_refused_alone(opened, name, content, beside):
    good, bad = opened("all.zip", zipped(beside | {name: content}))

    assert (good.text, bad.place, bool(bad.problem)) == (A, f"all.zip/{name}", True)
    with pytest.raises(UserError, match=name):
        opened(name, content)


def test_the_columns_of_several_files_are_kept_together(opened):
    members = {"a.csv": f"year,text,year\n1,{A},2", "b.csv": f"abstract,year,by\n{B},3,Ann"}

    collection = opened("all.zip", zipped(members))

    assert collection.sheet.columns == ["year", "text", "year", "by"]
    assert [one.cells for one in collection] == [["1", "", "2", ""], ["3", "", "", "Ann"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("index.csv", "file,author\na.txt,Ann Smith\nb.txt,Bo Jones"),
        ("index.csv", 'file,author\n"a.txt,Ann'),
        ("about.json", '{"made by": "Ann Smith"}'),
        ("about.json", '{"made by'),
    ],
)
def test_a_stray_table_among_documents_is_left_out_and_named(opened, name, content):
    collection = opened("all.zip", zipped({"a.txt": A, "b.txt": B, name: content}))

    assert [one.text for one in collection] == [A, B]
    assert f"{name} was not read" in collection.notes[0]


def test_a_table_beside_one_document_is_read_and_named(opened):
    collection = opened("all.zip", zipped({"a.csv": f"id,text\n1,{A}", "about.txt": B}))

    assert [one.text for one in collection] == [A, B]
    assert "a.csv is read as a text, from “text”" in collection.notes[0]


@pytest.mark.parametrize("rows", [0, 40])
def test_a_broken_table_is_listed_and_the_other_tables_are_read(opened, rows):
    broken = "id,text\n" + f"1,{A}\n" * rows + '2,"It rained'

    *before, fault, last = opened("all.zip", zipped({"a.csv": broken, "b.csv": f"text\n{B}"}))

    assert [one.text for one in (*before, last)] == [A] * rows + [B]
    assert f"a.csv, line {rows + 2}: a quotation mark is not closed" in fault.problem


def test_a_file_that_a_gold_standards_reader_leaves_out_is_named(opened):
    members = {"a.txt": A, "a.key": "Alps", "stray.md": B}

    assert "stray.md: This file was not read" in opened("all.zip", zipped(members)).notes[0]


def test_the_user_can_choose_the_column_and_the_sheet(opened):
    book = workbook(Old=[["text"], [A], [B]], New=[["Title", "text"], ["Glaciers", A]])

    assert "sheet New was not read" in opened("a.xlsx", book).notes[0]
    assert [t.text for t in opened("a.xlsx", book, sheet="New", text_column="title")] == [
        "Glaciers"
    ]


@pytest.mark.parametrize(
    ("content", "choices", "cause"),
    [
        ("", {}, "holds no texts"),
        ("id,text\n", {}, "holds no texts"),
        (f"id,text\n1,{A}\n2,Yes, it is.\n", {}, "line 3: this row has more cells"),
        (f"id,text\n1,{A}\n", {"text_column": "body"}, "no column “body”. It has “id”, “text”"),
        (f"id,text\n1,{A}\n", {"encoding": "klingon"}, "not known"),
    ],
)
def test_what_is_unclear_is_refused(opened, content, choices, cause):
    with pytest.raises(UserError, match=cause):
        list(opened("a.csv", content, **choices))


@given(st.lists(st.text("ab ,;\t\"'=\né語", min_size=1).filter(str.strip), min_size=1, max_size=5))
def test_any_cell_is_read_as_it_was_written(opened, texts):
    content = csv_text([("id", "text"), *enumerate(texts)])

    assert [one.text for one in opened("a.csv", content)] == texts


def test_a_text_column_that_starts_with_empty_cells_is_not_passed_over(tmp_path):
    rows = ["text,source", *[",The Daily News"] * 40, "It rained.,The Daily News"]
    (path := tmp_path / "a.csv").write_text("\n".join(rows))

    assert [one.text for one in read([path], Choices()) if not one.problem] == ["It rained."]


def test_one_stray_byte_does_not_garble_the_texts_without_a_word(opened):
    data = "text\nZürich und Köln\n".encode() + b"It\x92s Linz\n"

    assert "line 3: this line has a byte that is not UTF-8" in opened("a.csv", data).notes[0]
    chosen = opened("a.csv", data, encoding="utf-8")
    assert (next(iter(chosen)).text, chosen.notes) == ("Zürich und Köln", [])
