"""The language of a set of texts, by its Wikipedia's code."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from annotators.core import spool

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

SAMPLED_TEXTS = 100
SAMPLED_CHARACTERS = 500
# The language of all the texts together must have at least this probability.
SURE = 0.9
# Of the single texts whose language is at least likely, this share must agree.
LIKELY, AGREEING = 0.6, 0.75
_NAMES = {
    "dutch": "nl",
    "english": "en",
    "french": "fr",
    "german": "de",
    "italian": "it",
    "polish": "pl",
    "portuguese": "pt",
    "russian": "ru",
    "spanish": "es",
}


def detect_language(texts: Sequence[str]) -> str | None:
    """None where the texts are too short to tell, or in several languages."""
    count = min(len(texts), SAMPLED_TEXTS)
    sample = [_middle(texts[len(texts) * step // count]) for step in range(count)]
    language, probability = _model().classify(" ".join(sample))
    votes = [found for found, share in map(_model().classify, sample) if share >= LIKELY]
    if len(texts) > spool.MOST_IN_MEMORY:
        # Frees the model's 100 MB, which the work on this many texts will need.
        _model.cache_clear()
    agreed = votes.count(language) >= AGREEING * len(votes)
    return language if probability >= SURE and agreed else None


def named_language(name: str) -> str | None:
    """The code for what a data set calls its language, such as "fr" or "French"."""
    name = name.strip().lower()
    return name if len(name) == 2 and name.isascii() and name.isalpha() else _NAMES.get(name)


def _middle(text: str) -> str:
    """A long text often begins with names, or with a summary in another language."""
    start = max(len(text) - SAMPLED_CHARACTERS, 0) // 2
    return text[start : start + SAMPLED_CHARACTERS]


@cache
def _model() -> "LanguageIdentifier":
    # The web server imports the readers, and has no use for NumPy.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The longer codes are mostly those of dialects, which take short texts from their neighbours.
    model.set_languages([code for code in model.labels if len(code) == 2])
    return model
