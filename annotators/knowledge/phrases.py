"""One form for the spellings of a phrase: without case, punctuation or word endings."""

import re
import unicodedata
from functools import cache, lru_cache

from Stemmer import Stemmer

# Porter's own program, which made the lists that come stemmed, goes one letter further here.
_LAST_I = re.compile(r"(?<=log|.bl)i\b")


@lru_cache(maxsize=1 << 16)
def stemmed(phrase: str, language: str) -> str:
    return " ".join(stems(plain(with_own_i(phrase, language)).split(), stemmer_of(language)))


def with_own_i(text: str, language: str) -> str:
    """Some languages have an i with a dot and one without, each with its own capital."""
    return text.replace("İ", "i").replace("I", "ı") if language in ("az", "tr") else text


@cache
def stemmer_of(language: str) -> str | None:
    """Porter's stemmer in English, else the language's Snowball stemmer, if there is one."""
    if language in ("en", "simple"):
        return "porter"
    try:
        Stemmer(language)
    except KeyError:
        return None
    return language


def stems(words: list[str], stemmer: str | None) -> list[str]:
    """Stems lower-case words. Short words are left alone, because "us" is not the plural of "u"."""
    if not stemmer:
        return words
    # A stemmer must not be shared between threads. Without a cache, it is quick to make.
    cut = Stemmer(stemmer, 0).stemWords(words)
    found = [stem if len(word) > 2 else word for word, stem in zip(words, cut, strict=True)]
    return [_LAST_I.sub("", stem) for stem in found] if stemmer == "porter" else found


@lru_cache(maxsize=1 << 16)
def plain(phrase: str) -> str:
    """Punctuation becomes spaces, except for the signs that distinguish C++ and C# from C."""
    phrase = unicodedata.normalize("NFKC", phrase).lower()
    kept = (c if c in "+#" or unicodedata.category(c)[0] in "LMN" else " " for c in phrase)
    return " ".join("".join(kept).split()) or phrase.strip()
