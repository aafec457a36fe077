"""Where titles and ids can be looked up: Wikipedia itself if that is allowed, else an index."""

import os
import sqlite3
import sys
from collections.abc import Collection
from contextlib import closing, suppress
from typing import Protocol

from annotators.errors import UserError
from annotators.wikipedia.folder import index_paths
from annotators.wikipedia.index import Index, open_index
from pta_site.home import home


class Directory(Protocol):
    """Each method leaves out what it does not know."""

    def redirects(self, titles: Collection[str]) -> dict[str, str]: ...

    def titles_of_pages(self, page_ids: Collection[str]) -> dict[str, str]: ...

    def titles_of_items(self, wikidata_ids: Collection[str]) -> dict[str, str]: ...


def live_directory(language: str) -> Directory | None:
    if "django.apps" not in sys.modules or not sys.modules["django.apps"].apps.ready:
        if not _may_be_enabled():
            return None
        from pta_site.setup import set_up

        set_up()
    from annotators.wikipedia import access

    return access.StoredAnswers(language) if access.current().enabled else None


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


def _may_be_enabled() -> bool:
    """A look at the setting that spares a command the half second that Django takes to start."""
    if os.environ.get("DATABASE_URL"):
        return True
    file = home() / "pta.sqlite3"
    if not file.exists():
        return False
    query = "SELECT 1 FROM annotators_wikipediaaccess WHERE enabled"
    try:
        with closing(sqlite3.connect(file)) as database:
            return bool(database.execute(query).fetchone())
    except sqlite3.Error:
        return True
