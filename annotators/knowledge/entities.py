"""One key for the many spellings of an entity."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar
from urllib.parse import quote, unquote

from msgspec.structs import replace

from annotators.core.annotation import Annotation, Scheme
from annotators.core.spool import spooled
from annotators.knowledge.identifiers import identifier

# A mention that no entry of the knowledge base fits. No title can hold angle brackets.
NIL = "<NIL>"


# Maps a batch of keys to the keys that they stand for. Keys that it leaves out stay as they are.
Resolve = Callable[[Collection[str]], Mapping[str, str]]

_LANGUAGE = r"(?P<language>[a-z][a-z-]*)"
_WIKIPEDIA = rf"(?:https?://)?(?:www\.|{_LANGUAGE}\.)?(?:m\.)?wikipedia\.(?:org|com)"
_KEY = re.compile(r"(?P<scheme>title|pageid|wikidata)\|(?P<language>[a-z-]*)\|(?P<name>.*)", re.S)
_PAGE_ID = re.compile(rf"{_WIKIPEDIA}/[^?]*\?(?:.*&)?curid=(?P<name>\d+)")
_ITEM = re.compile(
    r"(?:https?://(?:www\.)?wikidata\.org/(?:wiki|entity)/|(?i:wd|wikidata):)?(?P<name>Q\d+)"
)
_TITLES = (
    re.compile(rf"{_WIKIPEDIA}/w/index\.php\?(?:.*&)?title=(?P<name>[^&]+)"),
    re.compile(rf"{_WIKIPEDIA}/wiki/(?P<name>.+)"),
    re.compile(rf"https?://(?:www\.|{_LANGUAGE}\.)?dbpedia\.org/(?:resource|page)/(?P<name>.+)"),
    re.compile(rf"(?:dbr|(?i:dbpedia))(?:-{_LANGUAGE})?:(?P<name>\S.*)"),
    re.compile(r"(?P<language>[a-z]{2,3}|simple)wiki:(?P<name>\S.*)"),
    re.compile(r"(?P<language>de|en|es|fi|fr|it|ja|nl|pl|pt|ru|sv|tr|zh):(?P<name>[^\s/].*)"),
)
# These say that a title follows, but not of which Wikipedia.
_BARE_TITLE = re.compile(r"(?:wiki|wikipedia):(?P<name>\S.*)")
_URI = re.compile(r"[a-z][a-z0-9+.-]*://|urn:")
_BRACKETED = re.compile(r"<([^<>\s:]+:[^<>]+)>|\[(https?://\S+)\]|\((https?://\S+)\)")
# These Wikipedias write the capital of i with a dot.
_DOTTED_I = ("az", "kaa", "tr")
# Lojban has no capitals.
_WITHOUT_CAPITALS = ("jbo",)

A = TypeVar("A", bound=Annotation)


@lru_cache(maxsize=1 << 16)
def entity_key(spelling: str, language: str = "en") -> str:
    """`SCHEME|LANGUAGE|NAME`, `urn:PREFIX:ID`, or the spelling itself for NIL and other addresses.

    A key is its own key. A bare title belongs to the Wikipedia of `language`.
    """
    spelling = unbracketed(spelling)
    if spelling == NIL or _KEY.fullmatch(spelling):
        return spelling
    if found := _ITEM.fullmatch(spelling):
        return f"wikidata||{found['name']}"
    if found := _PAGE_ID.match(spelling):
        return f"pageid|{found['language'] or 'en'}|{found['name']}"
    for pattern in _TITLES:
        if found := pattern.match(spelling):
            return title_key(found["name"], found["language"] or "en")
    if found := _BARE_TITLE.match(spelling):
        return title_key(found["name"], language)
    if prefixed := identifier(spelling):
        return prefixed.key
    return spelling if _URI.match(spelling) else title_key(spelling, language)


def unbracketed(spelling: str) -> str:
    """An address without the brackets that Turtle and Annif put round it."""
    found = _BRACKETED.fullmatch(spelling.strip())
    return "".join(found.groups("")) if found else spelling.strip()


def is_identifier(spelling: str) -> bool:
    """An address, a Wikidata id or an id with a prefix, rather than NIL or a bare title."""
    key = entity_key(spelling, "")
    return key != NIL and not key.startswith("title||")


def title_key(title: str, language: str) -> str:
    """The key of what is known to be a title, even one that looks like an id, such as Q65."""
    # No title has "%" before two hex digits, so decoding twice only repairs double encoding.
    title = unquote(unquote(title)).partition("#")[0]
    title = unicodedata.normalize("NFC", " ".join(title.replace("_", " ").split()))
    return f"title|{language}|{_capital(title[:1], language)}{title[1:]}"


def _capital(letter: str, language: str) -> str:
    if letter == "i" and language in _DOTTED_I:
        return "İ"
    if "Ა" <= letter <= "Ჿ":
        # Georgian has capitals, but begins no word with one.
        return letter.lower()
    capital = letter.title()
    return capital if len(capital) == 1 and language not in _WITHOUT_CAPITALS else letter


def split_key(key: str) -> tuple[Scheme, str, str]:
    """A key's scheme, language (empty for Wikidata and other URIs) and name."""
    found = _KEY.fullmatch(key)
    if not found:
        return "uri", "", key
    schemes: dict[str, Scheme] = {"title": "title", "pageid": "pageid", "wikidata": "wikidata"}
    return schemes[found["scheme"]], found["language"], found["name"]


def title_url(title: str, language: str) -> str:
    return f"https://{language}.wikipedia.org/wiki/{quote(title.replace(' ', '_'), safe='/(),:')}"


def page_id_url(page_id: int | str, language: str) -> str:
    """How files and replies spell a page id: a bare number would be a title, such as 1984."""
    return f"https://{language}.wikipedia.org/?curid={page_id}"


def entity_name(spelling: str) -> str:
    """An entity as a page shows it."""
    scheme, _, name = split_key(entity_key(spelling))
    if scheme == "uri":
        return str(identifier(name) or name)
    return f"page {name}" if scheme == "pageid" else name


def entity_address(spelling: str, language: str) -> str:
    """An address that means the same entity. It is a URN where PTA knows no other."""
    spelling = unbracketed(spelling)
    if spelling.startswith(("http://", "https://")):
        return spelling
    scheme, wikipedia, name = split_key(entity_key(spelling, language))
    if scheme == "uri":
        return found.address if (found := identifier(name)) else name
    if scheme == "wikidata":
        return f"http://www.wikidata.org/entity/{quote(name)}"
    return title_url(name, wikipedia) if scheme == "title" else page_id_url(quote(name), wikipedia)


def renamed(lists: Collection[Sequence[A]], resolve: Resolve, language: str) -> Sequence[list[A]]:
    """The same annotations with resolved keys for entities, at the cost of one look-up."""
    names = resolved_keys(lists, resolve, language)
    return spooled(with_keys(one, names) for one in lists)


def resolved_keys(
    lists: Iterable[Sequence[Annotation]], resolve: Resolve, language: str
) -> dict[str, str]:
    """By the spellings of these annotations' entities."""
    keys = {a.entity: entity_key(a.entity, language) for one in lists for a in one if a.entity}
    known = resolve(set(keys.values()) - {NIL})
    return {spelling: known.get(key, key) for spelling, key in keys.items()}


def with_keys(annotations: Sequence[A], keys: Mapping[str, str]) -> list[A]:
    return [replace(a, entity=keys[a.entity]) if a.entity else a for a in annotations]


def resolve_nothing(keys: Collection[str]) -> Mapping[str, str]:
    return {}
