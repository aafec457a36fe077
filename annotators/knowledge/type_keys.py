"""One key for the many spellings of a type."""

from functools import lru_cache

_SPELLINGS = {
    "pers": "per",
    "person": "per",
    "location": "loc",
    "organisation": "org",
    "organization": "org",
    "miscellaneous": "misc",
}
_WORDS = {"per": "person", "loc": "location", "org": "organization", "misc": "miscellaneous"}


@lru_cache(maxsize=1 << 10)
def type_key(name: str) -> str:
    """Case does not count, and PER is a person."""
    name = " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
    return _SPELLINGS.get(name, name)


def in_words(name: str) -> str:
    """For a model that reads the name of a type."""
    return _WORDS.get(key := type_key(name), key)
