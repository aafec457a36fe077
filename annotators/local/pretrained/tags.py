"""What a model's labels mean, in BIO, BILOU, BIOES or as bare types."""

import re
from typing import NamedTuple

_MARK_FIRST = re.compile(r"(?P<mark>[BILUESM])(?:[-_](?P<type>.+))?", re.IGNORECASE)
_MARK_LAST = re.compile(r"(?P<type>.+)-(?P<mark>[BILUESM])")
_OUTSIDE = ("O", "o", "0", "", "[PAD]", "<pad>", "[CLS]", "[SEP]")
# For a model whose labels are only B, I and O.
UNTYPED = "entity"


class Tag(NamedTuple):
    # Empty outside any span.
    type: str
    begins: bool = False
    ends: bool = False


def tag_of(label: str) -> Tag:
    if label in _OUTSIDE:
        return Tag("")
    if parts := _MARK_FIRST.fullmatch(label) or _MARK_LAST.fullmatch(label):
        mark = parts["mark"].upper()
        return Tag(parts["type"] or UNTYPED, mark in "BUS", mark in "LEUS")
    return Tag(label)
