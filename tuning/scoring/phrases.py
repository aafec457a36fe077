"""One form for the spellings of a phrase: without case, punctuation or word endings."""

import unicodedata
from functools import cache, lru_cache

from Stemmer import Stemmer


@lru_cache(maxsize=1 << 16)
def stemmed(phrase: str, language: str, whole_compounds: bool = False) -> str:
    """With `whole_compounds`, "real-time" is stemmed as one word, as in lists that come stemmed."""
    stemmer = _stemmer(language)
    words = (phrase.lower() if whole_compounds else plain(phrase)).split()
    if stemmer:
        # Porter's own program spares short words: "us" is not the plural of "u".
        words = [stemmer.stemWord(word) if len(word) > 2 else word for word in words]
    return plain(" ".join(words)) if whole_compounds else " ".join(words)


@lru_cache(maxsize=1 << 16)
def plain(phrase: str) -> str:
    """Punctuation becomes space, but for the signs that tell C++ and C# from C."""
    phrase = unicodedata.normalize("NFKC", phrase).lower()
    kept = (c if c in "+#" or unicodedata.category(c)[0] in "LMN" else " " for c in phrase)
    return " ".join("".join(kept).split()) or phrase.strip()


@cache
def _stemmer(language: str) -> Stemmer | None:
    try:
        return Stemmer("porter" if language in ("en", "simple") else language)
    except KeyError:
        return None
