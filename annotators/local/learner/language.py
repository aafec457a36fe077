"""Finds the stems of a language's words."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from simplemma.strategies import StreamDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from annotators.knowledge.phrases import stemmer_of, stems

# The streamed form of a dictionary takes a third of the memory, and opens faster.
_DICTIONARIES = StreamDictionaryFactory()
# Here case tells words apart: the German "Maus" is a noun, and "maus" a verb.
_CAPITAL_NOUNS = ("de", "lb")


class Language(Struct, frozen=True):
    """It is saved with a model, so the model does not change when libraries add languages."""

    code: str
    stemmer: str | None
    # Whether a dictionary is asked first. It knows the words whose stems change.
    lemmas: bool
    # Whether there is a dictionary at all. Names are often not in it.
    dictionary: bool = False

    @classmethod
    def of(cls, code: str, lemmas: bool) -> "Language":
        stemmer = stemmer_of(code)
        dictionary = code in SUPPORTED_LANGUAGES
        return cls(code, stemmer, lemmas and stemmer != "porter" and dictionary, dictionary)

    def stems(self, spellings: Sequence[str], folded: list[str]) -> list[str]:
        found = stems(folded, self.stemmer)
        if not self.lemmas:
            return found
        words = spellings if self.code in _CAPITAL_NOUNS else folded
        return [_lemma(one, self.code) or stem for one, stem in zip(words, found, strict=True)]

    def entries(self, spellings: Sequence[str]) -> list[str]:
        """For each word: whether the dictionary has it, also in lower case, and its ending."""
        return [_entry(one, self.code) if self.dictionary else "" for one in spellings]


@lru_cache(maxsize=1 << 17)
def _entry(word: str, code: str) -> str:
    if not (lemma := _lemma(word, code)):
        return ""
    small = word.lower()
    common = small == word or _DICTIONARIES.get_dictionary(code).get(small) is not None
    return "ab"[common] + (small.removeprefix(lemma) if small.startswith(lemma) else "?")


@lru_cache(maxsize=1 << 17)
def _lemma(word: str, code: str) -> str:
    if not word.isalpha():
        return ""
    dictionary = _DICTIONARIES.get_dictionary(code)
    forms = dict.fromkeys((word, word.lower(), word.title()))
    return next(filter(None, map(dictionary.get, forms)), "").lower()
