import bz2

import pytest

from annotators.calling import wikipedia_access
from annotators.core.errors import UserError
from annotators.knowledge.wikipedia import folder
from annotators.knowledge.wikipedia.dump import Page
from annotators.knowledge.wikipedia.index import open_index
from annotators.knowledge.wikipedia.indexing import index_dump
from annotators.knowledge.wikipedia.parts import WholeDump
from tests.annotators.knowledge.pages import ENGLISH, GERMAN, MORE, dump_xml
from tuning.gold.wikipedia.articles import from_dump
from tuning.gold.wikipedia.selection import select

PARTS = {
    "enwiki-latest-pages-articles2.xml-p1p3.bz2": ENGLISH[:3],
    "enwiki-latest-pages-articles10.xml-p4p6.bz2": ENGLISH[3:6],
    "enwiki-latest-pages-articles10.xml-p7p10.bz2": ENGLISH[6:],
}


def written(path, pages, language="en"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bz2.compress(dump_xml(pages, language)))
    return path


def test_the_parts_of_a_dump_are_offered_as_one_and_give_the_index_of_the_whole(dump, tmp_path):
    for name, pages in PARTS.items():
        written(folder.dump_folder() / name, pages)
    [name] = set(folder.dump_names()) - {dump.name}
    shares = []

    index_dump(
        folder.dump_parts(name), tmp_path / "parts", None, lambda _, done: shares.append(done)
    )
    index_dump([dump], tmp_path / "whole")

    assert open_index(tmp_path / "parts").summary == open_index(tmp_path / "whole").summary
    assert shares == sorted(shares)


def test_the_command_takes_several_parts(pta, migrated, tmp_path):
    parts = [written(tmp_path / name, pages) for name, pages in PARTS.items()]

    built = pta("index", "tiny", *parts, PTA_HOME=str(migrated(tmp_path / "home")))

    assert built.stdout.splitlines()[1].split()[:3] == ["tiny", "en", "6"]


@pytest.mark.parametrize(
    ("pages", "language", "cause"),
    [(GERMAN, "de", "different Wikipedias"), (ENGLISH[:3], "en", "begin with the same page")],
)
def test_files_that_are_not_parts_of_one_dump_are_refused(dump, tmp_path, pages, language, cause):
    with pytest.raises(UserError, match=cause):
        WholeDump([dump, written(tmp_path / "other", pages, language)], print)


def test_turkish_links_reach_their_articles(tmp_path):
    pages = [
        Page(1, "İzmir", f"Bir [[il]] ve [[ilçeler]], {MORE}"),
        Page(2, "İlçeler", "", "İlçe"),
    ]
    parts = [written(tmp_path / "trwiki", pages, "tr")]

    index_dump(parts, tmp_path / "index")
    [text] = from_dump(parts, select("tr", "", ["izmir"], 0, 1), print).documents

    index = open_index(tmp_path / "index")
    assert {entity.title for entity in index.entities(range(9)).values()} == {"İl", "İlçe"}
    assert [label.entity.rpartition("/")[2][:6] for label in text.labels] == ["%C4%B0"] * 2


def test_a_chinese_title_is_found_in_either_script(live_wiki):
    live_wiki.pages["zh"] = [Page(1, "中国", "", "中华"), Page(2, "中华", "文")]
    wiki = wikipedia_access.connect("zh")

    assert wiki.redirects(["中國"]) == {"中國": "中华"}
    assert wiki.articles(["中國"])["中國"].id == 2
