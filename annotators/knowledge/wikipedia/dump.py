"""Reads a MediaWiki XML dump, plain or compressed, one page at a time."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple, cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from annotators.core.errors import UserError

# Wikipedia allows 2 MB a page.
MAX_PAGE_BYTES = 32 << 20
# The codes that stand before wikipedia.org.
LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]{1,9}){0,2}|simple")
_CHUNK = 1 << 16
_ARTICLES = "0"
_WIKIPEDIA = re.compile(r"https?://([a-z-]+)\.wikipedia\.org")
_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_ADVICE = "Use a pages-articles file from dumps.wikimedia.org, or a file from Special:Export."


class Page(NamedTuple):
    id: int
    title: str
    wikitext: str
    redirect: str | None = None


class Dump:
    """A dump's articles and redirects. `on_read` is called with the share that has been read."""

    def __init__(self, path: Path, on_read: Callable[[float], None] = lambda _: None) -> None:
        self.path = path
        self._on_read = on_read
        head = self._elements()
        root = next(head)
        if _name(root) != "mediawiki":
            raise self._refusal("is not a MediaWiki dump")
        self.language = root.get(_XML_LANGUAGE, "en").lower()
        site = next(head, root)
        # The address is surer than xml:lang, which says "en" for simple.wikipedia.org.
        if address := _WIKIPEDIA.match(site.findtext("{*}base", "")):
            self.language = address[1]
        if not LANGUAGE.fullmatch(self.language):
            raise self._refusal("does not say which Wikipedia it comes from")
        # What this wiki writes before the name of a category.
        self.category_prefix = site.findtext(".//{*}namespace[@key='14']") or "Category"

    def __iter__(self) -> Iterator[Page]:
        for element in self._elements():
            if _name(element) == "page" and element.findtext("{*}ns", _ARTICLES) == _ARTICLES:
                redirect = element.find("{*}redirect")
                number = element.findtext("{*}id", "").strip()
                texts = element.findall("{*}revision/{*}text")
                yield Page(
                    id=int(number) if number.isdecimal() else 0,
                    title=element.findtext("{*}title", ""),
                    wikitext=texts[-1].text or "" if texts else "",
                    redirect=None if redirect is None else redirect.get("title"),
                )

    def _elements(self) -> Iterator[Element]:
        """The root, then its children, each forgotten once it has been used."""
        parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
        root = None
        pending = 0
        try:
            for chunk in self._chunks():
                parser.feed(chunk)
                pending += len(chunk)
                for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                    if root is None:
                        root = element
                        yield root
                    elif event == "end" and _name(element) in ("siteinfo", "page"):
                        yield element
                        root.clear()
                        pending = 0
                if pending > MAX_PAGE_BYTES:
                    raise self._refusal(f"has a page of over {MAX_PAGE_BYTES >> 20} MB")
            parser.close()
        except (ParseError, EOFError, OSError, LookupError, ValueError, zlib.error) as error:
            raise self._refusal(f"is damaged, cut short or not XML ({error})") from error

    def _chunks(self) -> Iterator[bytes]:
        size = self.path.stat().st_size
        with self.path.open("rb") as file:
            stream = unpacked(file)
            while chunk := stream.read(_CHUNK):
                self._on_read(file.tell() / size)
                yield chunk

    def _refusal(self, cause: str) -> UserError:
        return UserError(f"{self.path.name} {cause}. {_ADVICE}")


def unpacked(file: IO[bytes]) -> IO[bytes] | bz2.BZ2File | gzip.GzipFile:
    magic = file.read(3)
    file.seek(0)
    if magic == b"BZh":
        return bz2.BZ2File(file)
    return gzip.GzipFile(fileobj=file) if magic[:2] == b"\x1f\x8b" else file


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
