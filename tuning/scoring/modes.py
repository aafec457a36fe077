"""When an annotation matches a gold label."""

from typing import Literal

from msgspec import Struct

Mode = Literal["overlap", "span", "spot", "mention", "entity", "keyword"]

MODES: dict[Mode, str] = {
    "overlap": "the words overlap and the entity is the same",
    "span": "the words and the entity are exactly the same",
    "spot": "the words are exactly the same, whatever the entity",
    "mention": "the phrase and the entity are the same, anywhere in the text",
    "entity": "the entity is the same, anywhere in the text",
    "keyword": "the phrase is the same but for word endings, anywhere in the text",
}


class Matching(Struct, frozen=True):
    mode: Mode
    whole_words: bool = False
    # The Wikipedia that bare titles belong to.
    language: str = "en"
