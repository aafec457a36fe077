"""Turns labels into a vocabulary's concepts, and lists those that it cannot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from annotators.core.english import counted
from annotators.core.spool import spooled
from annotators.knowledge.entities import NIL, entity_name, is_identifier, split_key
from annotators.knowledge.identifiers import OWN, Identifier
from tuning.gold.batch import MAX_PROBLEMS, quoted
from tuning.gold.document import Document, Label, Reading, ReadingProblem
from tuning.gold.meaning import IDS_AS_TITLES
from tuning.gold.vocabulary.entries import Entry
from tuning.gold.vocabulary.lookup import Vocabulary

MEANINGS_SHOWN = 5


class Unmatched(NamedTuple):
    spelling: str
    labels: int
    # Where it first stands.
    place: str
    # The concepts that it could be, each with its id. It is unknown where there are none.
    meanings: list[str]

    def problem(self) -> ReadingProblem:
        times = counted(self.labels, "label")
        label = f"{quoted(self.spelling)} ({times})"
        if not self.meanings:
            return ReadingProblem(self.place, f"{label} is not in the vocabulary.")
        could_be = " or ".join(self.meanings[:MEANINGS_SHOWN])
        return ReadingProblem(self.place, f"{label} is ambiguous: it could be {could_be}.")


class Labelling:
    """Labels that are unknown or ambiguous stay, so that missing them still counts."""

    def __init__(self, documents: Sequence[Document], vocabulary: Vocabulary, output: bool) -> None:
        self._documents, self._vocabulary = documents, vocabulary
        self._find = cache(vocabulary.find)
        self._linked = any(label.entity and label.entity != NIL for label in self._labels())
        self._has_mentions = any(label.entity and label.mention for label in self._labels())
        self._output = output
        self._counts = Counter(filter(None, map(self._spelling, self._labels())))
        self.labels = self._counts.total()
        self.matched = sum(n for one, n in self._counts.items() if self._concepts(one))
        # Free keywords, and types such as PER, are not concepts just because a few of them are.
        in_vocabulary = sum(n for one, n in self._counts.items() if self._find(one))
        self._mostly_known = 2 * in_vocabulary >= self.labels
        keywords = output and all(label.start is None for label in self._labels())
        self.applies = self._linked or keywords or self._mostly_known
        first = next(iter(vocabulary.entries), "")
        self._own = (output or self._mostly_known) and split_key(first)[0] == "uri"

    def documents(self) -> Sequence[Document]:
        if not self.applies:
            return self._documents
        return spooled(
            replace(one, labels=tuple(map(self._label, one.labels))) for one in self._documents
        )

    def unmatched(self) -> list[Unmatched]:
        """The ambiguous ones first, and the commonest of each kind."""
        found: dict[str | None, Unmatched] = {}
        language = self._vocabulary.language
        for number, document in enumerate(self._documents, 1):
            for spelling in filter(None, map(self._spelling, document.labels)):
                if spelling not in found and not self._concepts(spelling):
                    meanings = [
                        f"{entry.name(language)} ({entity_name(entry.key)})"
                        for entry in self._find(spelling)
                    ]
                    shown = spelling.removeprefix(Identifier(OWN, "").key)
                    place = f"text {document.id or number}"
                    found[spelling] = Unmatched(shown, self._counts[spelling], place, meanings)
        return sorted(found.values(), key=lambda one: (not one.meanings, -one.labels))

    def problems(self) -> list[ReadingProblem]:
        if not self.applies:
            known = (
                f"The vocabulary contains only {self.matched:,} of the "
                f"{counted(self.labels, 'label')}"
            )
            lacking = next(one for one, _ in self._counts.most_common() if not self._find(one))
            return [
                ReadingProblem(
                    "all texts",
                    f"{known}, so all were left as they are. For example, it has no "
                    f"{quoted(lacking)}.",
                )
            ]
        problems = [one.problem() for one in self.unmatched()]
        more = (
            "Unknown or ambiguous labels that are not listed here: "
            f"{len(problems) - MAX_PROBLEMS:,}."
        )
        rest = [ReadingProblem("elsewhere", more)] * (len(problems) > MAX_PROBLEMS)
        return problems[:MAX_PROBLEMS] + rest

    def _labels(self) -> Iterator[Label]:
        return (label for document in self._documents for label in document.labels)

    def _spelling(self, label: Label) -> str | None:
        if label.entity:
            return None if label.entity == NIL else label.entity
        if label.start is None:
            # Beside linked mentions, one without an entity is no subject.
            return None if self._has_mentions else label.mention
        # Labelling tools have one field for a span's type or concept.
        return None if self._linked else label.type

    def _concepts(self, spelling: str) -> list[Entry]:
        """One, or several for a label such as PubTator's D1|D2 that is all of them."""
        if len(found := self._find(spelling)) == 1:
            return found
        parts = [self._find(part) for part in spelling.split("|")]
        return [entry for [entry] in parts] if all(len(part) == 1 for part in parts) else []

    def _label(self, label: Label) -> Label:
        if not (spelling := self._spelling(label)):
            return label
        concepts = self._concepts(spelling)
        entity, name = spelling, label.name
        if concepts:
            entity = "|".join(sorted({entry.id for entry in concepts}))
            name = " and ".join(entry.name(self._vocabulary.language) for entry in concepts)
        elif (self._own or not label.entity) and not is_identifier(spelling):
            entity = Identifier(OWN, spelling).key
        if label.entity or (self._output and label.start is None):
            return replace(label, entity=entity, name=name)
        if label.start is None:
            return replace(label, entity=entity, name=name, mention=None, stemmed=False)
        return replace(label, entity=entity, name=name, type=None)


def with_vocabulary(reading: Reading, vocabulary: Vocabulary, output: bool = False) -> Reading:
    labelling = Labelling(reading.documents, vocabulary, output)
    earlier = [one for one in reading.problems if one.message != IDS_AS_TITLES]
    return replace(
        reading,
        documents=labelling.documents(),
        problems=earlier + labelling.problems(),
        read_as={name: used for name, used in reading.read_as.items() if name != "knowledge_base"},
        vocabulary=vocabulary,
    )
