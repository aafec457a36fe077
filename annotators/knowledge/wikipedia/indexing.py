"""Builds a linker index from a stream of articles. What grows with the dump is kept on disk."""

import re
import sqlite3
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import msgspec

from annotators.core.errors import UserError
from annotators.knowledge.wikipedia.dump import Page, unpacked
from annotators.knowledge.wikipedia.folder import made_once
from annotators.knowledge.wikipedia.index import (
    COMMONPLACE,
    FORMAT,
    MIN_COMMONNESS,
    MIN_LINK_PROBABILITY,
    Summary,
)
from annotators.knowledge.wikipedia.occurrences import Occurrences
from annotators.knowledge.wikipedia.parts import WholeDump
from annotators.knowledge.wikipedia.passages import marks_to_keep
from annotators.knowledge.wikipedia.wikitext import Paragraph, page_title, paragraphs
from annotators.knowledge.wikipedia.words import phrase_of, words

MOST_ARTICLES_A_MARK = 20
MAX_REDIRECTS = 10
_ITEM_ROW = re.compile(rb"\((\d+),'wikibase_item','(Q\d+)'")

_TABLES = """
PRAGMA journal_mode = OFF; PRAGMA scratch.journal_mode = OFF; PRAGMA scratch.synchronous = OFF;
CREATE TABLE scratch.links (phrase TEXT, title TEXT, source INTEGER);
CREATE TABLE scratch.phrases (phrase TEXT PRIMARY KEY, total INTEGER, linking INTEGER)
    WITHOUT ROWID;
CREATE TABLE scratch.texts (words BLOB);
CREATE TABLE scratch.marked (mark INTEGER, article INTEGER);
CREATE TABLE scratch.hops (title TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
CREATE TABLE pages (page INTEGER PRIMARY KEY, title TEXT);
CREATE TABLE items (item TEXT PRIMARY KEY, page INTEGER) WITHOUT ROWID;
CREATE TABLE redirects (title TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
CREATE TABLE entities (number INTEGER PRIMARY KEY, title TEXT UNIQUE, sources BLOB);
CREATE TABLE anchors (
    phrase TEXT PRIMARY KEY, link_probability REAL, links INTEGER, linking INTEGER
) WITHOUT ROWID;
CREATE TABLE articles (number INTEGER PRIMARY KEY, links BLOB);
CREATE TABLE marks (mark INTEGER, article INTEGER, PRIMARY KEY (mark, article)) WITHOUT ROWID;
CREATE TABLE senses (phrase TEXT, entity INTEGER, commonness REAL, PRIMARY KEY (phrase, entity))
    WITHOUT ROWID;
CREATE TABLE summary (json TEXT);
"""
# A cycle never reaches an article, so its titles stay as they are.
_FOLLOW_REDIRECTS = f"""
WITH RECURSIVE chains (title, target, length) AS (
    SELECT title, target, 1 FROM hops
    UNION ALL
    SELECT chains.title, hops.target, length + 1 FROM chains JOIN hops ON hops.title = chains.target
    WHERE length < {MAX_REDIRECTS}
)
INSERT INTO redirects SELECT title, target FROM chains WHERE target NOT IN (SELECT title FROM hops);
UPDATE links SET title = (SELECT target FROM redirects WHERE redirects.title = links.title)
WHERE title IN (SELECT title FROM redirects);
"""
_GATHER_ENTITIES = """
INSERT INTO entities (title, sources)
SELECT title, packed(group_concat(DISTINCT source)) FROM links GROUP BY title ORDER BY title;
"""
_GATHER_PHRASES = f"""
INSERT INTO phrases
SELECT phrase, count(*), count(DISTINCT source) FROM links WHERE phrase NOT NULL GROUP BY phrase;
INSERT INTO senses
SELECT phrase, number, uses * 1.0 / total
FROM (SELECT phrase, title, count(*) AS uses FROM links GROUP BY phrase, title)
CROSS JOIN phrases USING (phrase) CROSS JOIN entities USING (title)
WHERE uses >= {MIN_COMMONNESS} * total;
"""
_KEEP_ANCHORS = f"""
INSERT INTO anchors
SELECT phrase, linking * 1.0 / max(linking, occurrences(phrase)) AS probability, total, linking
FROM phrases WHERE probability >= {MIN_LINK_PROBABILITY};
"""
# What it takes to recognise an article's text, and to leave that article's links out.
_REMEMBER_ARTICLES = f"""
INSERT INTO articles SELECT source, compressed(json_group_array(json_array(phrase, number)))
FROM links CROSS JOIN entities USING (title) WHERE phrase NOT NULL GROUP BY source;
INSERT OR IGNORE INTO marks
SELECT mark, iif(count(*) OVER (PARTITION BY mark) > {MOST_ARTICLES_A_MARK}, {COMMONPLACE}, article)
FROM marked;
"""

Report = Callable[[str, float], None]


class Article(NamedTuple):
    page: Page
    paragraphs: Sequence[Paragraph]


def index_dump(
    parts: Sequence[Path],
    path: Path,
    page_props: Path | None = None,
    report: Report = lambda *_: None,
) -> None:
    """`page_props` is the dump's page_props.sql.gz, which holds its Wikidata ids."""
    dump = WholeDump(parts, lambda share: report("Reading the dump", 0.7 * share))
    articles = (
        Article(page, [] if page.redirect else paragraphs(page.wikitext, dump.language))
        for page in dump
    )
    items = _wikidata_ids(page_props) if page_props else ()
    made_once(path, lambda draft: write_index(draft, articles, dump.language, items, report))


def write_index(
    path: Path,
    articles: Iterable[Article],
    language: str = "en",
    items: Iterable[tuple[str, int]] = (),
    report: Report = lambda *_: None,
) -> None:
    scratch = path.with_suffix(".scratch")
    with closing(sqlite3.connect(path)) as database:
        database.execute("ATTACH ? AS scratch", [str(scratch)])
        database.executescript(_TABLES)
        database.create_function("packed", 1, _packed)
        database.create_function("compressed", 1, lambda text: zlib.compress(text.encode()))
        database.executemany("INSERT OR IGNORE INTO items VALUES (?, ?)", items)
        count, fingerprint = _store(database, articles, language)
        report("Following redirects", 0.7)
        database.executescript(_FOLLOW_REDIRECTS)
        report("Gathering each article's links", 0.73)
        database.executescript(_GATHER_ENTITIES)
        report("Gathering each phrase's meanings", 0.78)
        database.executescript(_GATHER_PHRASES)
        if not _size(database, "phrases"):
            raise UserError("The dump has no article with links in its text. Use another dump.")
        report("Recording which text belongs to each article", 0.81)
        database.executescript(_REMEMBER_ARTICLES)
        database.create_function("occurrences", 1, _occurrences(database, report).of)
        database.executescript(_KEEP_ANCHORS)
        sizes = _size(database, "anchors"), _size(database, "items")
        summary = Summary(FORMAT, language, count, *sizes, fingerprint)
        database.execute("INSERT INTO summary VALUES (?)", [msgspec.json.encode(summary)])
        database.commit()
    scratch.unlink()


def _store(
    database: sqlite3.Connection, articles: Iterable[Article], language: str
) -> tuple[int, str]:
    """The number of articles, and a digest of them."""
    count = 0
    digest = blake2b(digest_size=8)
    for page, prose in articles:
        digest.update(msgspec.json.encode([page.id, page.title, page.redirect, prose]))
        database.execute("INSERT OR IGNORE INTO pages VALUES (?, ?)", [page.id, page.title])
        if page.redirect:
            hop = [page_title(page.title, language), page_title(page.redirect, language)]
            database.execute("INSERT OR IGNORE INTO hops VALUES (?, ?)", hop)
            continue
        database.executemany(
            "INSERT INTO links VALUES (?, ?, ?)",
            (
                (phrase_of(text[start:end]), title, count)
                for text, links in prose
                for start, end, title in links
            ),
        )
        # No phrase holds a full stop, so none is counted across paragraphs.
        plain = " . ".join(" ".join(words(paragraph.text)) for paragraph in prose)
        database.execute("INSERT INTO texts VALUES (?)", [zlib.compress(plain.encode(), 1)])
        marks = {mark for paragraph in prose for mark in marks_to_keep(paragraph.text)}
        database.executemany("INSERT INTO marked VALUES (?, ?)", ((one, count) for one in marks))
        count += 1
    return count, digest.hexdigest()


def _occurrences(database: sqlite3.Connection, report: Report) -> Occurrences:
    found = Occurrences(phrase for (phrase,) in database.execute("SELECT phrase FROM phrases"))
    articles = _size(database, "texts")
    for done, (packed,) in enumerate(database.execute("SELECT words FROM texts")):
        report("Counting how often each phrase is a link", 0.85 + 0.15 * done / articles)
        found.count(zlib.decompress(packed).decode().split(" "))
    return found


def _wikidata_ids(page_props: Path) -> Iterator[tuple[str, int]]:
    found = False
    advice = "Use the page_props.sql.gz that was published with the dump."
    try:
        with page_props.open("rb") as file:
            for line in unpacked(file):
                for page, item in _ITEM_ROW.findall(line):
                    found = True
                    yield item.decode(), int(page)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{page_props.name} cannot be read ({error}). {advice}") from error
    if not found:
        raise UserError(f"{page_props.name} contains no Wikidata ids. {advice}")


def _packed(numbers: str) -> bytes:
    sources = sorted(map(int, numbers.split(",")))
    return struct.pack(f"<{len(sources)}i", *sources)


def _size(database: sqlite3.Connection, table: str) -> int:
    return int(database.execute(f"SELECT count(*) FROM {table}").fetchone()[0])
