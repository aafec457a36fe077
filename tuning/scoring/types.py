"""The counts for each type, and a note if types were not compared."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from annotators.core.annotation import Reply
from annotators.knowledge.type_keys import type_key
from tuning.gold.document import Document
from tuning.gold.profile import usual_types
from tuning.scoring.assignment import assign
from tuning.scoring.gold import Gold
from tuning.scoring.keys import Keys
from tuning.scoring.measures import Scores, micro
from tuning.scoring.modes import Matching, Mode
from tuning.scoring.type_names import same_kind

NO_TYPE = "(no type)"


class TypeCounts(Struct, frozen=True):
    tp: int = 0
    fp: int = 0
    fn: int = 0

    @property
    def scores(self) -> Scores:
        return micro(np.array([[self.tp + self.fp, self.tp, self.tp + self.fn, 0]]))


def by_type(texts: Iterable[tuple[Document, Reply]], matching: Matching) -> dict[str, TypeCounts]:
    """They add up to the totals. The commonest type is first, as the gold standard spells it."""
    if matching.mode != "typed":
        return {}
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    labelled: dict[str | None, None] = {}
    given: dict[str | None, None] = {}
    for document, answer in texts:
        keys = Keys(document, matching)
        gold = Gold(keys)
        assignment = assign(gold, keys.counted(answer))
        found = set(assignment.found_units())
        for unit in assignment.units:
            counts[min(unit)[0]]["tp" if unit in found else "fn"] += 1
        for key, _ in assignment.unmatched:
            counts[key]["fp"] += 1
        labelled |= dict.fromkeys(label.type for label in document.labels)
        given |= dict.fromkeys(annotation.type for annotation in answer)
    names = {type_key(name): name for name in reversed([*labelled, *given]) if name}
    order = sorted(counts, key=lambda key: (-counts[key]["tp"] - counts[key]["fn"], key))
    return {names.get(key, NO_TYPE): TypeCounts(**counts[key]) for key in order}


class TypesSeen:
    """Gathers the types of the labels and annotations that are scored."""

    def __init__(self) -> None:
        self._labelled: Counter[str | None] = Counter()
        self._given: dict[str, Counter[str | None]] = defaultdict(Counter)

    def add(self, labels: Iterable[Reply], answers: Iterable[Reply], who: str = "") -> None:
        self._labelled.update(label.type for one in labels for label in one)
        self._given[who].update(annotation.type for one in answers for annotation in one)

    def notes(self, mode: Mode) -> list[str]:
        lacking = [who for who, own in self._given.items() if own and not usual_types(own)]
        typed = (own for who, own in self._given.items() if who not in lacking)
        labelled, given = usual_types(self._labelled), usual_types(sum(typed, Counter()))
        if mode == "typed" or not (labelled or given):
            return []
        if not labelled or not given:
            side = "annotations have" if labelled else "gold standard has"
            return [f"Types were not compared, because the {side} none."]
        if lacking:
            names = " and ".join(lacking)
            return [f"Types were not compared, because the annotations of {names} have none."]
        if not same_kind(labelled, given):
            return [
                "Types were not compared, because the gold standard and the annotations have "
                "different sets of types. In the match mode “typed”, the annotations' types can be "
                "mapped to the gold standard's."
            ]
        return ["Types were not compared. The match mode “typed” compares them."]
