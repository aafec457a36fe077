"""What annotators are asked and what they answer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct

from annotators.core.parameters import Settings

T = TypeVar("T")
# How entities are named.
Scheme = Literal["title", "pageid", "wikidata", "uri"]
# The score of an annotator that gives only one.
SCORE = "score"
# Texts and their replies are held whole only so many at a time, and so many characters.
BATCH_TEXTS = 256
BATCH_CHARACTERS = 500_000


class Annotation(Struct, frozen=True, omit_defaults=True, gc=False):
    """Offsets count code points, end excluded. None means that the source gives no such field."""

    start: int | None = None
    end: int | None = None
    mention: str | None = None
    entity: str | None = None
    scores: dict[str, float] = {}
    # Such as PER or Disease.
    type: str | None = None


Reply = Sequence[Annotation]


class Receipt(Struct, frozen=True, array_like=True):
    """A language model's tokens for one reply, and how many of its annotations fit nothing."""

    read: int
    written: int
    unplaced: int


class Receipted(list[Annotation]):
    """A language model's reply."""

    def __init__(self, found: Iterable[Annotation], receipt: Receipt) -> None:
        super().__init__(found)
        self.receipt = receipt


class Rejection(Struct, frozen=True):
    """An annotator's lasting refusal of one text. It is never scored as an empty reply."""

    reason: str


Answer = Reply | Rejection


class Call(NamedTuple):
    request: Settings
    text: str
    # In the gold standard. A recorded output may have different answers to equal texts.
    place: int | None = None
    # For a language model: what is sent with the text, and the checksum of the gold standard that
    # this was written from.
    prompt: str = ""
    made_from: str = ""


def in_batches(items: Iterable[T], length: Callable[[T], int]) -> Iterator[list[T]]:
    """`length` gives the characters of an item's text."""
    batch: list[T] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += length(item)
        if len(batch) == BATCH_TEXTS or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def text_digest(text: str) -> str:
    """Names a text wherever it has to be recognised without being kept."""
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()
