import io
import zipfile

import pytest

from tests.tuning.gold.found import labels, links, notes
from tests.tuning.gold.samples import ods, xlsx, zipped
from tuning.gold.choices import UnclearChoice, UnclearColumns
from tuning.gold.columns import Columns

RHINE = "The Rhine flows past Bonn on its way north."
ALPS = "The snow came early to the Alps this year."
HEADER = ["Meldung", "Stelle", "Ziel"]
ROWS = [[RHINE, "Rhine", "Rhine"], [RHINE, "Bonn", "Bonn"], [ALPS, "Alps", "Alps"]]
MAPPED = Columns(("text", "mention", "entity"))
BONN = "https://en.wikipedia.org/wiki/Bonn"


def by_text(found):
    return {d.text: [a.mention or a.entity for a in d.labels] for d in found.documents}


EXPECTED = {RHINE: ["Rhine", "Bonn"], ALPS: ["Alps"]}


@pytest.mark.parametrize(
    "titles",
    [
        [["Project:", "Rivers"], ["Updated:", "3 March"]],
        [["Project", "A long description of all that this project is about"]],
        [["Rivers", "Olga", "March"], []],
        [["Rivers"], [], ["Olga", None, "March"]],
    ],
)
def test_titles_above_her_own_headers_are_no_texts(reading, titles):
    found = reading({"a.xlsx": xlsx([*titles, HEADER, *ROWS])}, columns=MAPPED)
    assert by_text(found) == EXPECTED
    assert found.read_as["header_row"].values == [str(len(titles) + 1)]


def test_a_title_as_wide_as_the_table_is_put_to_the_user(reading):
    book = {"a.xlsx": xlsx([["Rivers", "Olga", "March"], HEADER, *ROWS])}
    with pytest.raises(UnclearChoice, match="row 1 may be the header or a title"):
        reading(book, columns=MAPPED)
    assert by_text(reading(book, columns=MAPPED, header_row="2")) == EXPECTED
    with pytest.raises(UnclearChoice, match="Header row cannot be “9”"):
        reading(book, columns=MAPPED, header_row="9")


def test_a_text_that_was_taken_for_the_header_is_named(reading):
    assert "seems to contain a text" in notes(reading({"a.xlsx": xlsx(ROWS)}, columns=MAPPED))


@pytest.mark.parametrize("name", ["Nr.", "ID", None])
def test_a_mapped_column_that_numbers_rows_does_not_split_texts(reading, name):
    rows = [[name, *HEADER], *([n, *row] for n, row in enumerate(ROWS))]
    found = reading({"a.xlsx": xlsx(rows)}, columns=Columns(("id", *MAPPED.roles)))
    assert by_text(found) == EXPECTED
    assert len(found.documents) == 2


def test_a_mapping_is_for_the_main_sheet_and_those_with_its_header(reading):
    rooms = [["Desk", "Use", "Floor"], ["Front", "Loans", "Ground"]]
    about = [["Description"], ["Labelled in March."]]
    book = {"a.xlsx": xlsx(rooms, about, [HEADER, *ROWS[:2]], [HEADER, ROWS[2]])}
    with pytest.raises(UnclearColumns) as asked:
        reading(book)
    assert asked.value.table.rows[0] == HEADER
    found = reading(book, columns=MAPPED)
    assert by_text(found) == EXPECTED
    assert found.read_as["sheet"].values == ["Sheet3", "Sheet4"]
    assert notes(found).count("This sheet was not read") == 2
    assert by_text(reading(book, columns=MAPPED, sheet="Sheet1")) == {"Front": ["Loans"]}


@pytest.mark.parametrize(
    "rows",
    [
        f"Rivers,{RHINE},river; Bonn\nSoil,,erosion; clay\nSnow,{ALPS},snow",
        f",{RHINE},river; Bonn\n,,erosion\n,{ALPS},snow",
        f"Soil,,erosion\nRivers,{RHINE},river; Bonn\nSnow,{ALPS},snow",
        f"Rivers,{RHINE},river; Bonn\nSoil,[No abstract available],erosion\nSnow,{ALPS},snow",
        f"Rivers,{RHINE},river\n,,Bonn\nSoil,,erosion\nSnow,{ALPS},snow",
    ],
)
def test_a_record_without_a_text_is_left_out_and_listed(reading, rows):
    found = reading(f"Title,Abstract,Author Keywords\n{rows}")
    assert by_text(found) == {RHINE: ["river", "Bonn"], ALPS: ["snow"]}
    assert "This row has no text, and was left out" in notes(found)


def test_a_row_that_marks_words_of_the_text_above_continues_it(reading):
    rows = f"{RHINE},Rhine,Rhine,a river\n,Bonn,Bonn,a city\n{ALPS},Alps,Alps,mountains"
    assert by_text(reading(f"text,mention,entity,remark\n{rows}")) == EXPECTED


def test_cells_that_went_nowhere_are_listed_however_far_down(reading):
    rows = [[f"Text {n} on Bonn", "Bonn", "Bonn", "LOC"] for n in range(40)]
    rows += [["In Rome", None, None, "LOC"], ["In Linz", "Linz", "Linz", "LOC", "Austria"]]
    said = notes(reading({"a.xlsx": xlsx([["text", "mention", "entity", "type"], *rows])}))
    assert "row 42: This row has a type or a score, but no mention" in said
    assert "not used: number 5" in said


def with_parts(book, change):
    archive = zipfile.ZipFile(io.BytesIO(book))
    return zipped(change({name: archive.read(name).decode() for name in archive.namelist()}))


def hyperlink(parts):
    sheet = "xl/worksheets/sheet1.xml"
    link = '<hyperlinks><hyperlink ref="C2" r:id="h"/></hyperlinks></worksheet>'
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink"
    relation = f'<Relationship Id="h" Type="{kind}" Target="{BONN}" TargetMode="External"/>'
    return parts | {
        sheet: parts[sheet].replace("</worksheet>", link),
        "xl/worksheets/_rels/sheet1.xml.rels": f"<Relationships>{relation}</Relationships>",
    }


def formula(parts):
    sheet = "xl/worksheets/sheet1.xml"
    cell = f't="str"><f>HYPERLINK("{BONN}","link")</f><v>link</v>'
    return parts | {sheet: parts[sheet].replace('t="inlineStr"><is><t>link</t></is>', cell)}


def anchor(parts):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    root = f'<office:document-content {spaces} xmlns:xlink="http://www.w3.org/1999/xlink"'
    content = parts["content.xml"].replace("<office:document-content", root)
    link = f'><text:a xlink:href="{BONN}">link</text:a><'
    return parts | {"content.xml": content.replace(">link<", link)}


@pytest.mark.parametrize(("write", "change"), [(xlsx, hyperlink), (xlsx, formula), (ods, anchor)])
def test_an_entity_is_the_address_behind_its_cell(reading, write, change):
    book = write([["text", "mention", "entity"], [RHINE, "Bonn", "link"]])
    assert links(reading({"book": with_parts(book, change)})) == [("Bonn", BONN)]


def test_any_of_several_ids_for_a_mention_will_do(reading):
    found = reading(f"text,mention,entity\n{RHINE},Rhine,Q584\n{RHINE},Bonn,Q586|Q1\n")
    assert [(a.entity, a.parent) for a in labels(found)] == [
        ("Q584", None),
        ("Q586", None),
        ("Q1", 1),
    ]
