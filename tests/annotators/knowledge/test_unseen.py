"""The linker is never scored on links that its index read from the same text."""

import sqlite3
from contextlib import closing
from random import Random
from shutil import copy

import pytest

from annotators.core.errors import UserError
from annotators.core.parameters import defaults
from annotators.knowledge.wikipedia.dump import Page
from annotators.knowledge.wikipedia.folder import index_path
from annotators.knowledge.wikipedia.indexing import index_dump
from annotators.knowledge.wikipedia.passages import TWO_MARKS
from annotators.knowledge.wikipedia.unseen import unseen_by
from annotators.knowledge.wikipedia.wikitext import paragraphs
from annotators.local.wiki_linker import WikiLinker
from tests.annotators.knowledge.pages import dump_xml
from tuning.gold.dataset import Dataset
from tuning.gold.document import Document, Label, Reading
from tuning.gold.wikipedia.articles import from_dump
from tuning.gold.wikipedia.selection import Selection
from tuning.workflows.seen_links import refuse_seen_links

NAMES = [f"name{letter}" for letter in "abcdefghijkl"]
BOILERPLATE = "This sentence stands at the end of every one of these made-up articles."


def article(number):
    random = Random(number)

    def sentence():
        words = [f"word{random.randrange(500)}" for _ in range(random.randrange(9, 30))]
        for name in random.sample(NAMES, 3):
            link = f"[[{name} {random.randrange(3)}|{name}]]"
            words.insert(random.randrange(len(words)), link if random.random() < 0.6 else name)
        return f"The {' '.join(words)}."

    own = f"Here is [[rarity{number}]] as well."
    return Page(number, f"A{number}", " ".join([sentence(), own, sentence(), BOILERPLATE]))


PAGES = [article(number) for number in range(1, 31)]


def build(dump, name, pages):
    dump.write_bytes(dump_xml(pages))
    index_dump([dump], index_path(name))
    return WikiLinker(name)


def answer(linker, text):
    return linker.annotate(text, defaults(linker.parameters))


def text_of(page):
    return paragraphs(page.wikitext)[0].text


@pytest.mark.parametrize("place", [0, 7, 29])
def test_a_text_is_linked_as_by_an_index_that_never_read_its_article(dump, place):
    whole = build(dump, "whole", PAGES)
    # An empty page keeps the number of articles, which relatedness depends on.
    pages = [Page(p.id, p.title, "") if p is PAGES[place] else p for p in PAGES]
    without, text = build(dump, "without", pages), text_of(PAGES[place])
    words = text.split()
    windows = (" ".join(words[first : first + TWO_MARKS]) for first in range(0, 14))
    for passage in [text, text.lower(), f"Here is rarity{place + 1} as well.", *windows]:
        assert answer(whole, passage) == answer(without, passage)
    assert answer(whole, text)
    assert answer(whole, f"A new text with rarity{place + 1}.")


def test_a_new_text_or_a_commonplace_one_loses_no_article(dump):
    index = build(dump, "whole", PAGES).index
    quoting = " ".join(text_of(PAGES[0]).split()[:8] + ["other"] * TWO_MARKS)
    for text in (BOILERPLATE, quoting, "", "Something new about namea."):
        assert unseen_by(index, text) is index


def test_an_index_of_the_first_format_annotates_but_is_not_scored_on_its_articles(dump):
    new = build(dump, "new", PAGES)
    cut = Dataset.of("cut", from_dump([dump], Selection(), lambda *_: None))
    refuse_seen_links(cut, new)
    copy(index_path("new"), index_path("old"))
    with closing(sqlite3.connect(index_path("old"))) as database:
        database.executescript(
            """DROP TABLE marks; DROP TABLE articles;
            ALTER TABLE anchors DROP links; ALTER TABLE anchors DROP linking;
            UPDATE summary SET json = json_set(CAST(json AS TEXT), '$.format', 1)"""
        )
    old = WikiLinker("old")
    assert old.version == f"1-{new.index.summary.fingerprint}" != new.version
    assert answer(old, "namea and nameb") == answer(new, "namea and nameb") != []
    exported = Reading("NIF", [Document(one.text, one.labels, one.id) for one in cut.documents])
    for gold in (cut, Dataset.of("exported", exported)):
        with pytest.raises(UserError, match="build the index again"):
            refuse_seen_links(gold, old)
    other = Document("namea", (Label(entity="Namea 1"),), article="Not in the dump")
    refuse_seen_links(Dataset.of("other", Reading(cut.reading.format, [other])), old)
