"""Texts that are not independent, and so are split and resampled together."""

from collections.abc import Callable, Collection, Iterable, Sequence
from unicodedata import category, normalize

import numpy as np
from numpy.typing import NDArray

from annotators.core.annotation import text_digest
from tuning.gold.document import Document, unspaced


class _WithoutPunctuation(dict[int, int | None]):
    """A table for `str.translate`. Emoji and the vowel signs of Indian scripts stay."""

    def __missing__(self, code: int) -> int | None:
        # Punctuation, spaces, control characters, invisible ones, and accents used as quotes.
        dropped = category(chr(code)).startswith(("P", "Z", "Cc", "Cf", "Sk"))
        return self.setdefault(code, None if dropped else code)


_WITHOUT_PUNCTUATION = _WithoutPunctuation()


def bare(text: str) -> str:
    """What copies with other case, spacing or punctuation share. A learner remembers them all."""
    return normalize("NFKC", text).casefold().translate(_WITHOUT_PUNCTUATION)


def group_ids(documents: Sequence[Document], form: Callable[[str], str] = bare) -> NDArray[np.intp]:
    """Texts of one `form`, and fragments of one article, share a number. They run from 0."""
    leaders = list(range(len(documents)))

    def leader(place: int) -> int:
        while leaders[place] != place:
            leaders[place] = leaders[leaders[place]]
            place = leaders[place]
        return place

    texts: dict[str, int] = {}
    articles: dict[str, int] = {}
    for place, document in enumerate(documents):
        leaders[place] = leader(texts.setdefault(text_digest(form(document.text)), place))
        if document.article:
            one, other = leader(place), leader(articles.setdefault(document.article, place))
            leaders[max(one, other)] = min(one, other)
    return np.unique([leader(place) for place in range(len(documents))], return_inverse=True)[1]


def traces(documents: Iterable[Document]) -> set[str]:
    """Digests by which any gold standard's copies of these texts and articles are recognised."""
    found = set()
    for document in documents:
        # Without spaces, no text reads as an article's line.
        found.add(text_digest(bare(document.text)))
        if document.article:
            found.add(text_digest(f"article {document.article}"))
    return found


def traced_groups(
    documents: Sequence[Document], groups: NDArray[np.intp], known: Collection[str]
) -> NDArray[np.intp]:
    """The groups that hold a text or an article with one of the `known` traces."""
    wanted = frozenset(known)
    return groups[[bool(wanted) and is_traced(one, wanted) for one in documents]]


def is_traced(document: Document, known: frozenset[str]) -> bool:
    # The first release traced a text without its spaces, but with its case and punctuation.
    return not known.isdisjoint({*traces([document]), text_digest(unspaced(document))})
