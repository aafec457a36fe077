"""Questions to the MediaWiki API of a Wikipedia, and of Wikidata."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import unquote

from annotators.core.errors import Paused, UserError
from annotators.core.faults import Fault, retrying
from annotators.core.version import __version__
from annotators.knowledge.wikipedia.dump import LANGUAGE, Page
from annotators.network.http import Client, Request

# The most titles or ids that the API takes at once.
BATCH = 50
ARTICLE, CATEGORY = 0, 14
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly")
_FORBIDDEN = re.compile(r"[|\[\]{}<>#\x00-\x1f\x7f\ud800-\udfff]")
# Chinese and some other Wikipedias find a title in either of their scripts only when asked to.
_FOLLOWING = {"redirects": "1", "converttitles": "1"}

Json = dict[str, Any]


def is_title(title: str) -> bool:
    return not _FORBIDDEN.search(title) and 0 < len(title.encode()) <= 255


class MediaWiki:
    """`address` holds "{language}". `take_turn` is called before each request, and may wait."""

    def __init__(
        self,
        language: str,
        contact: str,
        address: str,
        wikidata_address: str,
        take_turn: Callable[[], None],
    ) -> None:
        if not LANGUAGE.fullmatch(language):
            raise UserError(
                f"“{language}” is not the language code of a Wikipedia. Use a code such as en or "
                "de."
            )
        self.language = language
        self._address = address.replace("{language}", language)
        self._wikidata_address = wikidata_address
        self._headers = {"User-Agent": f"PTA/{__version__} ({contact})"}
        self._take_turn = take_turn
        self._client = Client()

    def redirects(self, titles: Sequence[str]) -> dict[str, str]:
        """Where each of a batch of titles ends. One that leads into a cycle stays as it is."""
        hops: dict[str, str] = {}
        for part in self._query(titles="|".join(titles), **_FOLLOWING):
            hops |= _hops(part)
        return {title: _end(title, hops) for title in titles}

    def titles_of_pages(self, page_ids: Sequence[str]) -> dict[str, str]:
        """Redirects are not followed: the reply would not tell which id had led where."""
        parts = self._query(pageids="|".join(page_ids))
        pages = (page for part in parts for page in part.get("pages", []))
        return {str(page["pageid"]): page["title"] for page in pages if "title" in page}

    def titles_of_items(self, wikidata_ids: Sequence[str]) -> dict[str, str]:
        site = f"{self.language.replace('-', '_')}wiki"
        fields = {"action": "wbgetentities", "props": "sitelinks", "sitefilter": site}
        reply = self._ask(self._wikidata_address, fields | {"ids": "|".join(wikidata_ids)})
        if "error" in reply:
            # One id that was never issued fails its whole batch.
            others = [one for one in wikidata_ids if one != reply["error"]["id"]]
            return self.titles_of_items(others) if 0 < len(others) < len(wikidata_ids) else {}
        return {
            item.get("redirects", {}).get("from", name): item["sitelinks"][site]["title"]
            for name, item in reply["entities"].items()
            if site in item.get("sitelinks", {})
        }

    def category_title(self, name: str) -> str:
        """A category's full title, whether or not its name came with this language's prefix."""
        parts = self._query(titles=name, converttitles="1")
        pages = (page for part in parts for page in part.get("pages", []))
        titles = [page["title"] for page in pages if page.get("ns") == CATEGORY]
        if titles or name.startswith("Category:"):
            return titles[0] if titles else name
        return self.category_title(f"Category:{name}")

    def members(self, category: str) -> Iterator[tuple[int, str]]:
        """The namespace and title of each article and subcategory."""
        for part in self._query(
            list="categorymembers", cmtitle=category, cmnamespace="0|14", cmlimit="500"
        ):
            yield from ((page["ns"], page["title"]) for page in part["categorymembers"])

    def articles(self, titles: Sequence[str]) -> dict[str, Page]:
        """The article that each of a batch of titles leads to, where there is one."""
        hops: dict[str, str] = {}
        pages: dict[str, Page] = {}
        for part in self._query(
            titles="|".join(titles),
            prop="revisions",
            rvprop="content",
            rvslots="main",
            **_FOLLOWING,
        ):
            hops |= _hops(part)
            for page in part.get("pages", []):
                if page.get("ns") == ARTICLE and page.get("revisions"):
                    wikitext = page["revisions"][0]["slots"]["main"].get("content", "")
                    pages[page["title"]] = Page(page["pageid"], page["title"], wikitext)
        return {title: pages[end] for title in titles if (end := _end(title, hops)) in pages}

    def _query(self, **fields: str) -> Iterator[Json]:
        position: Json | None = {}
        while position is not None:
            reply = self._ask(self._address, {"action": "query", **fields, **position})
            yield reply["query"]
            position = reply.get("continue")

    def _ask(self, address: str, fields: Mapping[str, str]) -> Json:
        form = {"format": "json", "formatversion": "2", **fields}
        request = Request("POST", address, form=form, headers=self._headers)
        try:
            return retrying(lambda: self._attempt(request))
        except Fault as fault:
            cause = f"The request to Wikipedia failed: {str(fault)[:300]}"
            if fault.kind == "busy":
                until = datetime.now(UTC) + timedelta(seconds=max(fault.wait, 60))
                raise Paused(cause, until) from fault
            advice = (
                "Try again later, or ask an admin to check the settings under Admin, Wikipedia."
            )
            raise Paused(f"{cause} {advice}") from fault

    def _attempt(self, request: Request) -> Json:
        self._take_turn()
        response = self._client.send(request)
        response.check()
        reply = response.json()
        if not isinstance(reply, dict) or not reply.keys() & {"query", "entities", "error"}:
            raise response.fault("setup", "does not answer as the MediaWiki API does")
        error = reply.get("error")
        if error and not (error.get("code") == "no-such-entity" and "id" in error):
            passing = error.get("code") in _PASSING_ERRORS
            raise response.fault("busy" if passing else "refused", "reported an error")
        return reply


def _hops(part: Json) -> dict[str, str]:
    steps = [
        step for kind in ("normalized", "converted", "redirects") for step in part.get(kind, [])
    ]
    return {
        unquote(step["from"]) if step.get("fromencoded") else step["from"]: step["to"]
        for step in steps
        if not step.get("tointerwiki")
    }


def _end(title: str, hops: Mapping[str, str]) -> str:
    end = title
    for _ in hops:
        if end not in hops:
            break
        end = hops[end]
    return title if end in hops else end
