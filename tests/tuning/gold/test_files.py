import bz2
import gzip
import io
import lzma
import tarfile

import pytest

from annotators.core.errors import UserError
from tests.tuning.gold.found import links, notes
from tests.tuning.gold.samples import DOCUMENTS, WRITERS, save, zipped
from tuning.gold import limits
from tuning.gold.read import read, read_source
from tuning.gold.unpacking import unpacks_within

CSV = "text,mention,entity\nThe café “Zürich”.,Zürich,Zürich\n"


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


PACKERS = [
    gzip.compress,
    bz2.compress,
    lzma.compress,
    lambda data: zipped({"a/gold.csv": data}),
    lambda data: tarred({"a/gold.csv": data}),
    lambda data: gzip.compress(tarred({"inner.zip": zipped({"gold.csv": data})})),
]


@pytest.mark.parametrize("pack", PACKERS)
def test_archives_are_recognised_by_content(reading, pack):
    assert links(reading({"download": pack(CSV.encode())})) == [("Zürich", "Zürich")]


@pytest.mark.parametrize("pack", PACKERS)
def test_too_much_unpacked_is_refused(reading, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(UserError, match="unpacked, which is PTA's limit"):
        reading({"download": pack(CSV.encode() * 2_000)})


@pytest.mark.parametrize("pack", PACKERS)
def test_half_an_archive_is_refused(reading, pack):
    data = pack(CSV.encode() + str(list(range(5_000))).encode())
    with pytest.raises(UserError, match="damaged, incomplete"):
        reading({"download": data[: len(data) // 2]})


def test_the_unpacked_size_can_be_asked_before_reading(tmp_path):
    paths = [save(tmp_path, {"all.zip": zipped({"gold.csv": "a" * 1_000})})]
    assert (unpacks_within(paths, 999), unpacks_within(paths, 1_000)) == (False, True)


def test_too_large_a_file_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(UserError, match="larger than 500 MB"):
        read([tmp_path])


def test_too_many_files_are_refused(reading, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 5)
    files = {f"{number}.txt": "Text." for number in range(6)}
    for given in (files, {"all.zip": zipped(files)}):
        with pytest.raises(UserError, match="more than 5 files"):
            reading(given)


def test_archives_nest_three_deep_and_no_deeper(reading):
    data = zipped({"b.zip": zipped({"c.zip": zipped({"gold.csv": CSV})})})
    assert len(reading({"a.zip": data}).documents) == 1
    with pytest.raises(UserError, match="more than 3 deep"):
        reading({"outer.zip": zipped({"a.zip": data})})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_give_the_same_text(reading, encoding):
    assert reading(CSV.encode(encoding)).documents[0].text == "The café “Zürich”."


def test_valid_utf8_is_never_taken_for_another_encoding(reading):
    text = "¶§±±€€ ¤¤¤ ½¼ Ã© \x07\x07"
    assert reading({"odd.txt": f"{text} end"}).documents[0].text == f"{text} end"


def test_a_file_that_was_not_read_is_named_but_litter_is_not(reading):
    files = {"gold.csv": CSV, "photo.png": b"\x89PNG\0\0\0", "README.md": "Hello"}
    litter = {".DS_Store": "x", "__MACOSX/._gold.csv": "x"}
    found = reading({"all.zip": zipped(files | litter)})
    assert [problem.place for problem in found.problems] == ["all.zip/photo.png"]


def test_files_of_several_formats_are_read_together(reading):
    found = reading({"more.csv": CSV} | WRITERS["NIF"](DOCUMENTS))
    assert (found.format, len(found.documents)) == ("NIF and Spreadsheet", 4)


def test_the_same_texts_in_a_second_format_are_read_once(reading):
    found = reading(WRITERS["CSV"](DOCUMENTS) | WRITERS["NIF"](DOCUMENTS))
    assert len(found.documents) == 3
    assert "gold.csv: It repeats gold.ttl" in notes(found)


def test_labels_find_their_texts_among_loose_files_of_the_same_name(tmp_path):
    folder = save(tmp_path, WRITERS["Wikifier"](DOCUMENTS))
    assert len(links(read(sorted(folder.glob("*/*"))))) == 5


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"gold.csv": ""}, "gold.csv is empty"),
        ({"gold.csv": "text,entity\n"}, "contains no texts"),
        ({"paper.pdf": "%PDF-1.4 hello"}, "seems to be a PDF"),
        ({"notes.docx": zipped({"word/document.xml": "<w/>"})}, "seems to be a Word"),
    ],
)
def test_what_holds_no_texts_is_refused(reading, files, message):
    with pytest.raises(UserError, match=message):
        reading(files)


def test_a_missing_file_is_named():
    with pytest.raises(UserError, match="no file or folder nowhere"):
        read_source("nowhere")


def test_the_same_seed_draws_the_same_texts(reading):
    files = {"texts.txt": "\n".join(f"Text {number}." for number in range(100))}
    one, same, other = (reading(files, fragments=10, seed=seed) for seed in (1, 1, 2))
    assert (len(one.documents), one.available) == (10, 100)
    assert one.documents == same.documents != other.documents


def test_progress_rises_to_one_and_can_stop_the_reading(reading):
    files, shares = WRITERS["PTA JSON Lines"](DOCUMENTS * 300), []
    reading(files, on_progress=shares.append)
    assert shares == sorted(shares)
    assert shares[0] < 0.2 < 0.98 < shares[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        reading(files, on_progress=lambda _: 1 / 0)


def test_the_language_comes_from_the_user_or_else_the_links(reading):
    sheet = "text,entity\nKöln,https://de.wikipedia.org/wiki/Köln\n"
    assert (reading(sheet).language, reading(sheet, language="fr").language) == ("de", "fr")
    with pytest.raises(UserError, match="not the language code of a Wikipedia"):
        reading(sheet, language="example.org/")


@pytest.fixture
def all_large(monkeypatch):
    """Makes every file a large one."""

    def shrink(size):
        monkeypatch.setattr("tuning.gold.unpacking.IN_MEMORY", size)

    return shrink


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_large_files_encoding_is_told_from_all_of_it(reading, all_large, encoding):
    all_large(100)
    data = (("In Bonn. " * 30_000) + "\nIn Köln.").encode(encoding)
    assert reading({"a.txt": data}).documents[-1].text == "In Köln."


@pytest.mark.parametrize("pack", PACKERS)
def test_a_large_archive_is_still_unpacked(reading, all_large, pack):
    all_large(40)
    assert links(reading({"download": pack(CSV.encode())})) == [("Zürich", "Zürich")]


def test_an_oversized_tar_header_is_refused(reading):
    data = gzip.compress(tarred({"a" * 2 * limits.MB: CSV.encode()}))
    with pytest.raises(UserError, match="cannot be unpacked"):
        reading({"all.tgz": data})
