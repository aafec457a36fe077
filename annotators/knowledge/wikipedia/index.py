"""A linker index: one SQLite file of a Wikipedia's phrases, links, page ids and redirects."""

import json
import sqlite3
import zlib
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import msgspec

from annotators.core.errors import UserError
from annotators.knowledge.wikipedia.folder import index_paths

# Raise it when the same dump would give another index: stored replies are then not reused.
FORMAT = 2
# An index of this format has no marks of the texts that it has read.
WITHOUT_MARKS = 1
# Replaces the list of articles for a mark that is too common to identify any of them.
COMMONPLACE = -1
# As in TagMe, phrases that are hardly ever links and senses that are hardly ever meant are dropped.
MIN_LINK_PROBABILITY = 0.001
MIN_COMMONNESS = 0.02


class Summary(msgspec.Struct, frozen=True):
    format: int
    language: str
    articles: int
    phrases: int
    wikidata_ids: int
    # A digest of all that went in.
    fingerprint: str


class Sense(NamedTuple):
    entity: int
    # The share of the phrase's links that go to this entity.
    commonness: float


class Anchor(NamedTuple):
    # Of the articles that hold the phrase, the share that link it.
    link_probability: float
    # The most common first.
    senses: list[Sense]


class Entity(NamedTuple):
    title: str
    # The numbers of the articles that link here, as little-endian 32-bit integers.
    sources: bytes


class Index:
    def __init__(self, path: Path) -> None:
        self._lock = Lock()
        try:
            self._database = sqlite3.connect(
                f"{path.as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
            )
            (summary,) = self._database.execute("SELECT json FROM summary").fetchone()
        except sqlite3.Error as error:
            raise UserError(f"The index {path.name} is damaged. Build it again.") from error
        self.summary = msgspec.json.decode(summary, type=Summary)
        if self.summary.format not in (WITHOUT_MARKS, FORMAT):
            raise UserError(f"Another version of PTA made the index {path.name}. Build it again.")

    @property
    def recognises_texts(self) -> bool:
        return self.summary.format != WITHOUT_MARKS

    def articles_marked(self, marks: Collection[int]) -> dict[int, int]:
        """How many of these marks each article has."""
        query = """SELECT article, count(*)
            FROM json_each(?) JOIN marks ON mark = value GROUP BY article"""
        return dict(self._rows(query, marks))

    def links_of(self, articles: Collection[int]) -> list[list[tuple[str, int]]]:
        """Each article's links, as a phrase and an entity."""
        query = "SELECT links FROM json_each(?) JOIN articles ON number = value"
        return [json.loads(zlib.decompress(packed)) for (packed,) in self._rows(query, articles)]

    def link_counts(self, phrases: Collection[str]) -> list[tuple[str, int, int]]:
        """Each phrase, how often it is a link, and in how many articles."""
        query = "SELECT phrase, links, linking FROM json_each(?) JOIN anchors ON phrase = value"
        return self._rows(query, phrases)

    def has_any_page(self, titles: Collection[str]) -> bool:
        query = "SELECT 1 FROM pages WHERE title IN (SELECT value FROM json_each(?)) LIMIT 1"
        return bool(self._rows(query, titles))

    def anchors(self, phrases: Collection[str]) -> dict[str, Anchor]:
        found: dict[str, Anchor] = {}
        for phrase, probability, entity, commonness in self._rows(
            """SELECT phrase, link_probability, entity, commonness
            FROM json_each(?) JOIN anchors ON phrase = value JOIN senses USING (phrase)
            ORDER BY commonness DESC, entity""",
            phrases,
        ):
            anchor = found.setdefault(phrase, Anchor(probability, []))
            anchor.senses.append(Sense(entity, commonness))
        return found

    def entities(self, numbers: Collection[int]) -> dict[int, Entity]:
        query = "SELECT number, title, sources FROM json_each(?) JOIN entities ON number = value"
        return {number: Entity(*rest) for number, *rest in self._rows(query, numbers)}

    def redirects(self, titles: Collection[str]) -> dict[str, str]:
        """Where the redirects among these titles end."""
        query = "SELECT title, target FROM json_each(?) JOIN redirects ON title = value"
        return dict(self._rows(query, titles))

    def titles_of_pages(self, page_ids: Collection[str]) -> dict[str, str]:
        query = "SELECT value, title FROM json_each(?) JOIN pages ON page = CAST(value AS INTEGER)"
        return dict(self._rows(query, page_ids))

    def titles_of_items(self, wikidata_ids: Collection[str]) -> dict[str, str]:
        query = """SELECT item, title
            FROM json_each(?) JOIN items ON item = value JOIN pages USING (page)"""
        return dict(self._rows(query, wikidata_ids))

    def _rows(self, query: str, keys: Collection[object]) -> list[Any]:
        with self._lock:
            return self._database.execute(query, [json.dumps(list(keys))]).fetchall()


def open_index(path: Path) -> Index:
    try:
        return _opened(path.resolve(), path.stat().st_mtime_ns)
    except FileNotFoundError:
        raise UserError(
            f"The index {path.name} is not in {path.parent}. Ask an admin to build it, or to share "
            "that folder with every host."
        ) from None


@lru_cache(maxsize=16)
def _opened(path: Path, _changed: int) -> Index:
    return Index(path)


def largest_index(language: str, with_wikidata: bool) -> Index | None:
    """Of those that admins have built."""
    fitting = []
    for path in index_paths():
        with suppress(UserError):
            index = open_index(path)
            summary = index.summary
            if summary.language == language and (summary.wikidata_ids or not with_wikidata):
                fitting.append(index)
    return max(fitting, key=lambda index: index.summary.articles, default=None)
