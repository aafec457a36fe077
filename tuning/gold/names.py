"""How readers spell the entities that they find."""

import re
from collections.abc import Iterable

from annotators.core.errors import UserError
from annotators.knowledge.entities import (
    NIL,
    entity_key,
    is_identifier,
    page_id_url,
    title_url,
    unbracketed,
)
from annotators.knowledge.identifiers import OWN, Identifier

LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+){0,2}|simple")
# What a name means that is neither an address nor an id with a prefix.
KNOWLEDGE_BASES = {
    "wikipedia": "Wikipedia titles",
    "page-ids": "Wikipedia page ids",
    "own": "Names or ids of my own, compared exactly as written",
}
_PREFIX = re.compile(r"([A-Za-z][A-Za-z0-9.-]*):?")
_ADDRESS_START = re.compile(r"https?://\S+")
_CODE = re.compile(r"[A-Za-z]{0,5}[-_.]?\d[\d._-]*")
# A separator with no space after it counts only if what follows looks like the start of an id.
_BETWEEN_IDS = re.compile(
    r"[,;|]?\s+(?:[,;|]\s*)?|(?<=>)[,;|]?(?=<)|[,;|+](?=https?://|[A-Za-z][\w.-]*:\w|[CDQ]\d)"
)


def from_title(title: str, language: str | None) -> str:
    """A title as it is, or as a link where it would pass for an id or for NIL, as Q65 would."""
    misleading = re.fullmatch(r"q\d+|NIL|nil|NULL", title) or (
        "://" not in title and is_identifier(title)
    )
    return title_url(title, language or "en") if misleading else title


def entity_or_type(tag: str) -> tuple[str | None, str | None]:
    """Labelling tools have one field for both: a link or an id is an entity, the rest a type."""
    # A type such as "loc:city" has a prefix too.
    wordy = entity_key(tag).startswith("urn:") and not re.search(r"\d|://", tag)
    return (tag, None) if is_identifier(tag) and not wordy else (None, tag)


def identifiers_in(cell: str) -> list[str]:
    """The addresses and ids of a cell that holds nothing else, without their brackets."""
    parts = [unbracketed(part) for part in _BETWEEN_IDS.split(cell.strip().rstrip(",;|")) if part]
    whole = all(is_identifier(part) and not re.search("[;|]", part) for part in parts)
    return parts if whole else []


def in_knowledge_base(entity: str, base: str, language: str) -> str:
    """`base` is one of `KNOWLEDGE_BASES`, a prefix such as NCBIGene, or the start of an address."""
    prefix = _PREFIX.fullmatch(base)
    if not prefix and not _ADDRESS_START.fullmatch(base):
        raise UserError(
            f"The knowledge base is one of {', '.join(KNOWLEDGE_BASES)}, a prefix such as "
            "NCBIGene, or the start of an address such as http://example.org/subject/."
        )
    name = entity.strip()
    if base == "wikipedia" or name == NIL or is_identifier(name):
        return entity
    if base == "page-ids":
        return page_id_url(name, language) if name.isdecimal() else entity
    if not prefix:
        return base + name
    return Identifier(OWN if base == "own" else prefix[1], name).key


def look_like_ids(entities: Iterable[str]) -> bool:
    """Whether most of the names that would be taken for titles are numbers or codes."""
    titles = {name for name in set(entities) if name != NIL and not is_identifier(name)}
    return 2 * sum(bool(_CODE.fullmatch(name)) for name in titles) > len(titles) > 0
