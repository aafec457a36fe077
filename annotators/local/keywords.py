import re
from collections.abc import Iterator
from typing import NamedTuple

from annotators.core.annotator import Annotator
from annotators.local.stop_words import has_own_stop_words, stop_words

MOST_KEYWORDS = 40
# With the accents and vowel signs of Latin, Hebrew, Arabic and Indian scripts.
_LETTER = r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff]"
# A word, or what ends a phrase: punctuation or an empty line.
_TOKEN = re.compile(rf"(\w{_LETTER}*(?:[-/]{_LETTER}+)*[+#]*)|[^\w\s]|\n\s*\n")


class Word(NamedTuple):
    lower: str
    start: int
    end: int


def word_runs(text: str, language: str) -> Iterator[list[Word]]:
    """The words between stop words, numbers and punctuation."""
    run: list[Word] = []
    stops = stop_words(language)
    for token in _TOKEN.finditer(f"{text}."):
        word = (token[1] or "").lower()
        if word and word not in stops and not word.isdigit():
            run.append(Word(word, *token.span()))
        elif run:
            yield run
            run = []


class KeywordFinder(Annotator):
    """What the finders of keywords share: they work in any language whose stop words are known."""

    task = "KW"
    # A keyword stands for all its occurrences; any offsets only point at the first.
    gives_offsets = False
    scheme = None

    def read_in(self, language: str) -> None:
        if has_own_stop_words(language):
            self.language = language
            # Replies that were made with other stop words must not be reused.
            self.version = f"{self.version}-{language}"
