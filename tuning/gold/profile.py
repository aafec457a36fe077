"""What a set of labelled texts holds, which decides the match modes and variants that fit it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from decimal import ROUND_FLOOR, Context, Decimal
from hashlib import sha256
from math import isfinite

from msgspec import Struct, json
from msgspec.structs import replace

from annotators.core.annotation import SCORE
from annotators.core.annotator import Task
from annotators.knowledge.entities import NIL, entity_key, split_key
from tuning.gold.document import Document, Reading
from tuning.gold.scores import COST

THRESHOLDS = 100
_KNOWLEDGE_BASES = {
    "title": "Wikipedia titles ({})",
    "pageid": "Wikipedia page ids ({})",
    "wikidata": "Wikidata ids",
    "uri": "other ids or addresses",
}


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
    without_text: int = 0
    # These two describe a recorded output's filters.
    most_labels: int = 0
    thresholds: tuple[float, ...] = ()
    # Labels by their type. It is empty where most labels have none.
    types: dict[str, int] = {}
    lower_is_better: bool = False
    # The checksum of the vocabulary that is attached, if one is.
    vocabulary: str = ""

    @property
    def correct(self) -> int:
        return self.labels - self.incorrect

    @property
    def with_entities(self) -> int:
        return sum(self.namings.values())

    @property
    def has_offsets(self) -> bool:
        return 2 * self.with_offsets >= self.labels > 0

    @property
    def titles_follow_gold(self) -> bool:
        """Whether it is an output of bare titles whose Wikipedia is unknown."""
        return "title|" in self.namings

    @property
    def task(self) -> Task:
        if self.with_entities or not self.labels:
            return "SA"
        return "NE" if self.with_offsets * 2 > self.labels else "KW"

    @property
    def knowledge_bases(self) -> list[str]:
        """How entities are named, in plain words, the commonest first."""
        return [knowledge_base(naming) for naming, _ in Counter(self.namings).most_common()]


def knowledge_base(naming: str) -> str:
    scheme, language = naming.split("|")
    return _KNOWLEDGE_BASES[scheme].format(language or "in the gold standard’s language")


def profile(documents: Iterable[Document], language: str = "en") -> Profile:
    texts = words = labels = incorrect = with_offsets = with_mentions = 0
    without_text = most_labels = 0
    entities: Counter[str | None] = Counter()
    types: Counter[str | None] = Counter()
    scores = []
    lower_is_better = False
    checksum = sha256()
    for document in documents:
        checksum.update(json.encode(document))
        texts += 1
        words += len(document.text.split())
        labels += len(document.labels)
        without_text += not document.has_text
        most_labels = max(most_labels, len(document.labels))
        for label in document.labels:
            incorrect += label.incorrect
            with_offsets += label.start is not None
            with_mentions += label.start is not None or bool(label.mention)
            entities[label.entity] += 1
            types[label.type] += 1
            if SCORE in label.scores:
                scores.append(label.scores[SCORE])
                lower_is_better |= COST in label.scores
    namings: Counter[str] = Counter()
    for entity, count in entities.items():
        if entity and entity != NIL:
            namings["|".join(split_key(entity_key(entity, language))[:2])] += count
    return Profile(
        texts=texts,
        words=words,
        labels=labels,
        incorrect=incorrect,
        unlinkable=entities[NIL],
        with_offsets=with_offsets,
        with_mentions=with_mentions,
        namings=dict(namings),
        checksum=checksum.hexdigest(),
        without_text=without_text,
        most_labels=most_labels,
        thresholds=_thresholds(sorted(scores)),
        types=usual_types(types),
        lower_is_better=lower_is_better,
    )


def profile_of(reading: Reading) -> Profile:
    found = profile(reading.documents, reading.language)
    return replace(found, vocabulary=reading.vocabulary.checksum) if reading.vocabulary else found


def usual_types(types: Counter[str | None]) -> dict[str, int]:
    """The commonest first, or none where most labels have no type."""
    named = {name: times for name, times in types.most_common() if name}
    return named if 2 * sum(named.values()) >= types.total() else {}


def _thresholds(scores: list[float]) -> tuple[float, ...]:
    """The percentiles of sorted scores, each rounded down to the fewest digits that cut alike."""
    if not scores:
        return ()
    cuts = sorted({scores[len(scores) * step // THRESHOLDS] for step in range(THRESHOLDS)})
    below = [scores[max(bisect_left(scores, cut) - 1, 0)] for cut in cuts]
    return tuple(map(_round_down, cuts, below))


def _round_down(cut: float, below: float) -> float:
    for digits in range(1, 18):
        rounded = float(Context(digits, ROUND_FLOOR).plus(Decimal(repr(cut))))
        if isfinite(rounded) and (below < rounded or below == cut):
            return rounded
    return cut
