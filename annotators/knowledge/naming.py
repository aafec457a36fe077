"""Brings the entities of gold standards and annotators into one naming: a Wikipedia's titles."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from annotators.core.annotator import Annotator
from annotators.core.directory import Directory, Online
from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.knowledge.entities import Resolve, resolve_nothing, split_key, title_key
from annotators.knowledge.wikipedia.index import largest_index

# A naming that is rarer than this, such as the title "Q65" among titles, is not a reason to refuse.
# Scoring reports the entities that could not be converted.
MIN_SHARE = 0.1
SCHEMES = {
    "title": "Wikipedia titles",
    "pageid": "Wikipedia page ids",
    "wikidata": "Wikidata ids",
    "uri": "ids outside Wikipedia",
}
HOW_TO_RESOLVE = (
    "Ask an admin to let PTA contact Wikipedia, under Admin, Wikipedia or with `pta wikipedia "
    "--enable --contact EMAIL`, or to build an index from a full dump."
)


class Side(Protocol):
    """An annotator, or the profile of a gold standard or an output."""

    @property
    def namings(self) -> Mapping[str, int]:
        """Labels by "SCHEME|LANGUAGE"."""


class Naming(NamedTuple):
    schemes: frozenset[str]
    # Of most of its titles and page ids; empty without any.
    language: str


def common_naming(sides: Sequence[Side], language: str, online: Online) -> Resolve:
    """Contacts nothing itself. `language` applies where no side names a Wikipedia."""
    counts = [side.namings for side in sides if side.namings]
    namings = [_naming(found) for found in counts]
    _refuse_strangers(namings)
    schemes = {scheme for naming in namings for scheme in naming.schemes} - {"uri"}
    if all(kind.startswith(("wikidata", "uri")) for found in counts for kind in found):
        return resolve_nothing
    language = next((naming.language for naming in namings if naming.language), language)
    if live := online(language):
        return Resolver(live, language)
    # A file that mixes titles and ids can still be scored against itself.
    mixed = len(schemes) > 1 and any(found != counts[0] for found in counts)
    index = largest_index(language, with_wikidata=mixed and "wikidata" in schemes)
    if index:
        return Resolver(index, language, needs_ids=mixed)
    if mixed:
        kinds = " and ".join(name for scheme, name in SCHEMES.items() if scheme in schemes)
        raise UserError(
            f"The gold standard and the annotations name entities in different ways ({kinds}), "
            f"which cannot be matched without looking them up. {HOW_TO_RESOLVE}"
        )
    if own := [side.directory for side in sides if isinstance(side, Annotator) and side.directory]:
        return lambda keys: Resolver(own[0](), language)(keys)
    return resolve_nothing


class Resolver:
    """A `Resolve`. Names of other languages' Wikipedias, and unknown ids, stay as they are."""

    def __init__(self, directory: Directory, language: str, needs_ids: bool = False) -> None:
        self._directory = directory
        self._language = language
        # The first ids that are looked up show whether the index comes from only a part of a dump.
        self._unproven = needs_ids

    def __call__(self, keys: Collection[str]) -> dict[str, str]:
        named: dict[str, dict[str, str]] = defaultdict(dict)
        for key in keys:
            scheme, language, name = split_key(key)
            if language in ("", self._language):
                named[scheme][name] = key
        pages, items = named["pageid"], named["wikidata"]
        found = {pages[page]: to for page, to in self._directory.titles_of_pages(pages).items()}
        found |= {items[item]: to for item, to in self._directory.titles_of_items(items).items()}
        ids = len(pages) + len(items)
        if self._unproven and 2 * len(found) < ids:
            raise UserError(
                f"The indexed dump knows only {len(found):,} of {counted(ids, 'id')}, so the "
                f"scores would be far too low. {HOW_TO_RESOLVE}"
            )
        self._unproven &= not ids
        found |= {key: title for title, key in named["title"].items()}
        ends = self._directory.redirects(set(found.values()))
        return {key: title_key(ends.get(to, to), self._language) for key, to in found.items()}


def _naming(counts: Mapping[str, int]) -> Naming:
    wiki = {kind: count for kind, count in counts.items() if not kind.startswith("uri")}
    usual = [kind for kind, count in wiki.items() if count > MIN_SHARE * sum(wiki.values())]
    schemes = {kind.partition("|")[0] for kind in (*usual, *(counts.keys() - wiki.keys()))}
    languages = (kind.partition("|")[2] for kind in sorted(usual, key=lambda kind: -wiki[kind]))
    return Naming(frozenset(schemes), next(filter(None, languages), ""))


def _refuse_strangers(namings: Sequence[Naming]) -> None:
    languages = sorted({naming.language for naming in namings} - {""})
    if len(languages) > 1:
        raise UserError(
            "The gold standard and the annotations link to different Wikipedias "
            f"({' and '.join(languages)}), whose titles never match. Choose an annotator for the "
            "gold standard's language, or add the gold standard or the output again with the "
            "language of its titles."
        )
    only_elsewhere = any(naming.schemes == {"uri"} for naming in namings)
    if only_elsewhere and not all("uri" in naming.schemes for naming in namings):
        raise UserError(
            "The gold standard and the annotations link to different knowledge bases (only one "
            "links to Wikipedia or Wikidata), so no entity could match. Use the same knowledge "
            "base for both, or a match mode that ignores entities (spot or keyword)."
        )
