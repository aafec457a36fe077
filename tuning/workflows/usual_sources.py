"""What the learner combines when the user has named nothing."""

import re
from collections.abc import Iterable

from annotators.core.annotator import Annotator
from annotators.core.directory import Online
from tuning.gold.document import Document
from tuning.gold.profile import Profile
from tuning.workflows.suiting import suits

LINKER = "wiki-linker"
# The kind of pretrained model that gives sentence embeddings.
EMBEDDER = "keybert"
# More words would take several minutes to embed, and the gain shrinks with more labels.
MOST_WORDS_TO_EMBED = 200_000
# The model proposes only phrases of the text, so this share of the keywords must be in theirs.
FEWEST_IN_TEXT = 0.1


def needs_linker(linker: Annotator, gold: Profile, language: str, online: Online) -> bool:
    """A few labels name few of Wikipedia's articles, and the linker knows others."""
    titles = gold.namings.get(f"title|{linker.language}", 0)
    linked = 2 * titles > gold.with_entities and not gold.vocabulary
    return linked and suits(linker, gold, gold.task, language, online)


def gains_from_embeddings(gold: Profile, documents: Iterable[Document]) -> bool:
    """The gain was measured on keywords, and is in docs/benchmarks.md."""
    if gold.task != "KW" or gold.words > MOST_WORDS_TO_EMBED:
        return False
    return sum(map(_keywords_in_text, documents)) >= FEWEST_IN_TEXT * gold.correct


def _keywords_in_text(document: Document) -> int:
    text = f" {_words(document.text)}"
    keywords = (one.mention for one in document.labels if one.mention and not one.incorrect)
    # From the start of a word, so that "rate" counts in "rates" but not in "separate".
    return sum(f" {_words(keyword)}" in text for keyword in keywords)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def can_embed(model: Annotator, gold: Profile, language: str, online: Online) -> bool:
    """A model whose files are missing does not suit, so nothing is ever downloaded."""
    return model.language == language and suits(model, gold, gold.task, language, online)
