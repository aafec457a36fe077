"""What a set of labelled texts holds, which decides the match modes and variants that fit it."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from msgspec import Struct, json

from annotators.entities import NIL, entity_key, split_key
from tuning.gold.document import Document


class Profile(Struct, frozen=True):
    texts: int
    words: int
    labels: int
    incorrect: int
    unlinkable: int
    with_offsets: int
    with_mentions: int
    # Labels by how they name their entity: "title|en", "pageid|en", "wikidata|" or "uri|".
    namings: dict[str, int]
    checksum: str

    @property
    def correct(self) -> int:
        return self.labels - self.incorrect

    @property
    def with_entities(self) -> int:
        return sum(self.namings.values())


def profile(documents: Iterable[Document], language: str = "en") -> Profile:
    texts = words = labels = incorrect = unlinkable = with_offsets = with_mentions = 0
    namings: Counter[str] = Counter()
    checksum = sha256()
    for document in documents:
        checksum.update(json.encode(document))
        texts += 1
        words += len(document.text.split())
        labels += len(document.labels)
        for label in document.labels:
            incorrect += label.incorrect
            with_offsets += label.start is not None
            with_mentions += label.start is not None or bool(label.mention)
            if label.entity == NIL:
                unlinkable += 1
            elif label.entity:
                namings["|".join(split_key(entity_key(label.entity, language))[:2])] += 1
    return Profile(
        texts=texts,
        words=words,
        labels=labels,
        incorrect=incorrect,
        unlinkable=unlinkable,
        with_offsets=with_offsets,
        with_mentions=with_mentions,
        namings=dict(namings),
        checksum=checksum.hexdigest(),
    )
