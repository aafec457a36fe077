"""Texts that are not independent, and so are split and resampled together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tuning.gold.document import Document


def group_ids(documents: Sequence[Document]) -> NDArray[np.intp]:
    """Equal texts and fragments of one article share a number. Numbers run from 0, without gaps."""
    leaders = list(range(len(documents)))

    def leader(place: int) -> int:
        while leaders[place] != place:
            leaders[place] = leaders[leaders[place]]
            place = leaders[place]
        return place

    texts: dict[str, int] = {}
    articles: dict[str, int] = {}
    for place, document in enumerate(documents):
        leaders[place] = leader(texts.setdefault(document.text, place))
        if document.article:
            one, other = leader(place), leader(articles.setdefault(document.article, place))
            leaders[max(one, other)] = min(one, other)
    return np.unique([leader(place) for place in range(len(documents))], return_inverse=True)[1]
