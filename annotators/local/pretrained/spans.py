"""From each word piece's chances of each label to typed spans."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from annotators.local.pretrained.tags import Tag

Floats = NDArray[np.float32]
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no space between words.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)


class Pieces(NamedTuple):
    spans: list[tuple[int, int]]
    # (pieces, labels)
    chances: Floats
    # The pieces with which a word begins.
    firsts: list[int]


class Span(NamedTuple):
    start: int
    end: int
    type: str
    score: float


def pieces_of(text: str, spans: Sequence[tuple[int, int]], logits: Floats) -> Pieces:
    """BPE and SentencePiece count a space into the next piece, or make it a piece of its own."""
    rows, trimmed, firsts = list[int](), list[tuple[int, int]](), []
    for row, (start, end) in enumerate(spans):
        piece = text[start:end]
        if not piece.strip():
            continue
        start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
        # A tokenizer that strips accents leaves those out that are characters of their own.
        while end < len(text) and category(text[end])[0] == "M":
            end += 1
        if not (trimmed and _one_word(text, trimmed[-1][1], start)):
            firsts.append(len(rows))
        rows.append(row)
        trimmed.append((start, end))
    if not rows:
        return Pieces([], logits[:0], [])
    chances = np.exp(logits[rows] - logits[rows].max(axis=1, keepdims=True))
    return Pieces(trimmed, chances / chances.sum(axis=1, keepdims=True), firsts)


def _one_word(text: str, end: int, start: int) -> bool:
    """Whether the piece from `start` goes on with the word that has reached `end`."""
    if start < end:  # The bytes of one character.
        return True
    around = text[end - 1 : start + 1]
    return all(category(one)[0] in "LMN" or one == "\xad" for one in around) and not (
        _UNSPACED.search(around)
    )


def spans_of(pieces: Pieces, tags: Sequence[Tag], joining: str, word_ends: str) -> Iterator[Span]:
    """A span's score is the mean of its words' chances."""
    if not pieces.spans:
        return
    firsts = pieces.firsts
    if joining == "pieces":
        firsts = list(range(len(pieces.spans)))
    elif word_ends == "space":
        firsts = [at for at in firsts if not at or pieces.spans[at - 1][1] < pieces.spans[at][0]]
    chances = _of_words(pieces.chances, firsts, joining)
    labels, scores = chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist()
    lasts = [first - 1 for first in firsts[1:]] + [len(pieces.spans) - 1]
    found: list[list[int]] = []
    before = Tag("")
    for word, label in enumerate(labels):
        tag = tags[label]
        # A character is never split, even where its bytes have different labels.
        overlaps = word and pieces.spans[firsts[word]][0] < pieces.spans[lasts[word - 1]][1]
        if overlaps:
            if before.type:
                found[-1].append(word)
            continue
        if tag.type and tag.type == before.type and not (tag.begins or before.ends):
            found[-1].append(word)
        elif tag.type:
            found.append([word])
        before = tag
    for words in found:
        start, end = pieces.spans[firsts[words[0]]][0], pieces.spans[lasts[words[-1]]][1]
        score = sum(scores[word] for word in words) / len(words)
        yield Span(start, end, tags[labels[words[0]]].type, round(score, 5))


def _of_words(chances: Floats, firsts: list[int], joining: str) -> Floats:
    if joining == "average":
        sums: Floats = np.add.reduceat(chances, firsts)
        return sums / sums.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]
    if joining == "max":
        return np.maximum.reduceat(chances, firsts)
    return chances[firsts]
