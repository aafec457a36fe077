"""What a result says of an annotator that learns. It names no label, so it may be shared."""

from msgspec import Struct

from annotators.core.parameters import Settings
from annotators.knowledge.type_mapping import TypeMapping


class CurvePoint(Struct, frozen=True):
    """The held-out scores after learning from so many texts."""

    texts: int
    f1: float
    micro_f1: float


class Source(Struct, frozen=True):
    """An annotator that was offered for combining."""

    name: str
    # Alone on the held-out texts, with the filters that the tuning texts chose for it.
    f1: float
    micro_f1: float
    parameters: Settings
    # How much micro F1 the learner loses on the tuning texts without it.
    adds: float
    # Whether the recommended annotator asks it.
    used: bool
    # What its types become before the recommended annotator reads its replies.
    type_mapping: TypeMapping = {}


class Single(Struct, frozen=True):
    """The source that does best alone on the tuning texts, scored on the held-out texts."""

    name: str
    f1: float
    micro_f1: float


class Combination(Struct, frozen=True):
    # False where the tuning texts favour one source, whose annotations are then passed on.
    supported: bool
    f1: float
    micro_f1: float
    best_single: Single
    # The paired 95% interval of its score less the best single one's. None where texts are too few.
    lead: tuple[float, float] | None
    sources: list[Source]


class Learning(Struct, frozen=True):
    # How many texts the recommended annotator has learned from.
    texts: int
    # Ascending. It ends with the annotator that was tested, and is empty where calls are limited.
    curve: list[CurvePoint]
    combination: Combination | None = None
    # Whether the run aimed at micro scores, which then choose and compare the sources too.
    micro: bool = False
