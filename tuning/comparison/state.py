"""What a study keeps between interruptions. Replies are not here: their source stores them."""

from msgspec import Struct

from annotators.core.parameters import Settings
from tuning.comparison.findings import GoldFindings
from tuning.gold.document import Document
from tuning.scoring.type_learning import TypeChoices
from tuning.search.result import Fold


class TunedSettings(Struct, frozen=True):
    """The outcome of a fresh tuning. Its folds name texts by their place in the gold standard."""

    settings: Settings
    folds: list[Fold]
    shaped_by: list[str]
    type_choices: TypeChoices = {}


class Done(Struct, frozen=True):
    """A gold standard that has been scored, with what the analysis over all of them needs."""

    findings: GoldFindings
    # Each scored text as its digest and article, which is enough to tell the related ones.
    outlines: list[Document]
    # Per entrant and text. Spotting is empty unless every entrant takes that step.
    f1: list[list[float]]
    spotting: list[list[tuple[int, ...]]]
    # Whether its fresh tunings ran in folds.
    crossed: bool


class StudyState(Struct):
    # Of the annotators. What one version answered says nothing about another.
    versions: list[str]
    done: list[Done] = []
    # On the gold standard that comes next: finished tunings, and the search under way.
    tuned: dict[str, TunedSettings] = {}
    search: bytes | None = None
