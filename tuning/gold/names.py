"""How readers spell the entities that they find."""

import re

from annotators.entities import title_url

LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+){0,2}|simple")
_ID = re.compile(r"Q\d+|https?://\S+")


def from_title(title: str, language: str | None) -> str:
    """A title as it is, or as a link where it would pass for an id or for NIL, as Q65 would."""
    misleading = re.fullmatch(r"[Qq]\d+|NIL|nil|NULL", title)
    return title_url(title, language or "en") if misleading else title


def entity_or_type(tag: str) -> tuple[str | None, str | None]:
    """Labelling tools have one field for both: a link or an id is an entity, the rest a type."""
    return (tag, None) if _ID.fullmatch(tag.strip()) else (None, tag)
