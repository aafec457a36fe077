"""Gives entities one naming, and writes notes on entities and types that were not compared."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from annotators.core.annotation import Reply
from annotators.core.english import counted
from annotators.core.spool import spooled
from annotators.knowledge.entities import (
    NIL,
    Resolve,
    entity_key,
    resolved_keys,
    split_key,
    with_keys,
)
from tuning.gold.document import Document
from tuning.gold.profile import knowledge_base
from tuning.scoring.modes import LINKING, Matching
from tuning.scoring.types import TypesSeen


def with_resolved_labels(
    documents: Collection[Document], resolve: Resolve, language: str
) -> Sequence[Document]:
    keys = resolved_keys((one.labels for one in documents), resolve, language)
    return spooled(replace(one, labels=tuple(with_keys(one.labels, keys))) for one in documents)


class Namings:
    """Gathers the resolved entities and the types of the labels and annotations that are scored."""

    def __init__(self, matching: Matching) -> None:
        self._matching = matching
        self._labelled: set[str] = set()
        self._given: set[str] = set()
        self._types = TypesSeen()

    def add(self, labels: Iterable[Reply], answers: Iterable[Reply], who: str = "") -> None:
        """`who` names the annotator, where there are several."""
        for own, answer in zip(labels, answers, strict=True):
            self._types.add([own], [answer], who)
            if self._matching.mode in LINKING:
                self._labelled.update(a.entity for a in own if a.entity)
                self._given.update(a.entity for a in answer if a.entity)

    def notes(self) -> list[str]:
        """They name no entity, since a shared result shows them."""
        return self._strays() + self._types.notes(self._matching.mode)

    def _strays(self) -> list[str]:
        labelled, given = self._keys(self._labelled), self._keys(self._given)
        if not labelled or not given:
            return []
        [(usual, _)] = Counter(map(_naming, sorted(labelled))).most_common(1)
        sides = {"gold standard": (labelled, given), "annotations": (given, labelled)}
        notes = []
        for side, (own, other) in sides.items():
            strays = Counter(naming for naming in map(_naming, own - other) if naming != usual)
            if strays:
                notes.append(
                    f"{strays.total():,} of the {counted(len(own), 'entity', 'entities')} scored "
                    f"in the {side} matched nothing, and could not be converted from "
                    f"{' and '.join(map(knowledge_base, sorted(strays)))} to "
                    f"{knowledge_base(usual)}, so the scores may be too low. Write them in the "
                    "same form as the other entities, or ask an admin to let PTA look ids up in "
                    "Wikipedia."
                )
        return notes

    def _keys(self, entities: set[str]) -> set[str]:
        return {entity_key(entity, self._matching.language) for entity in entities} - {NIL}


def _naming(key: str) -> str:
    return "|".join(split_key(key)[:2])
