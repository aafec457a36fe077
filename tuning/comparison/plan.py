"""What a user asks of a comparison, and what the study is given to work on."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from annotators.core.annotator import Annotator
from annotators.core.parameters import Settings
from annotators.knowledge.type_mapping import TypeMapping
from tuning.comparison.systems import distinct
from tuning.gold.dataset import Dataset
from tuning.scoring.modes import Mode
from tuning.search.options import BUDGETS, Options

Kind = Literal["default", "saved", "tuned"]

# Per gold standard. One day's free quota of most services covers it.
USUAL_TEXTS = 500
MOST_ENTRANTS = 50


class Entrant(Struct, frozen=True):
    """A system, which is a live annotator or its recorded outputs, at one kind of settings."""

    name: str
    system: str
    kind: Kind = "default"
    saved: Settings = {}
    # Traces of the texts and articles that shaped `saved`.
    shaped_by: list[str] = []
    # The recommendation that holds its fitted annotator, if it has one.
    fitted_in: int | None = None
    # The one that belongs to `saved`.
    type_mapping: TypeMapping = {}

    @property
    def answerer(self) -> str:
        """Its annotator's name in a `Meeting`. A fitted one is not that of its system."""
        return self.name if self.fitted_in else self.system

    @classmethod
    def at_default(cls, system: str) -> Self:
        return cls(system, system)

    @classmethod
    def tuned_now(cls, system: str) -> Self:
        return cls(f"{system} (tuned)", system, "tuned")

    @classmethod
    def as_saved(cls, system: str, domain: str, settings: Settings, shaped_by: list[str]) -> Self:
        return cls(f"{system} (saved for {domain})", system, "saved", settings, shaped_by)


class ComparisonPlan(Struct, frozen=True):
    entrants: list[Entrant]
    # At most so many texts of each gold standard are scored; None scores them all.
    texts: int | None = USUAL_TEXTS
    mode: Mode | None = None
    whole_words: bool = False
    # Calls for each fresh tuning on each gold standard.
    budget: int = BUDGETS["quick"]
    seed: int = 0
    # The user's own entries in every entrant's type mapping.
    type_corrections: TypeMapping = {}

    def __post_init__(self) -> None:
        names = distinct([entrant.name for entrant in self.entrants])
        named = [replace(one, name=name) for one, name in zip(self.entrants, names, strict=True)]
        force_setattr(self, "entrants", named)

    @property
    def options(self) -> Options:
        """Entrants are ranked by F1, so they are tuned for that alone."""
        return Options(variants=("direct",), budget=self.budget, seed=self.seed)


class Meeting(NamedTuple):
    """A gold standard, and the annotator that answers for each system on it."""

    gold: Dataset
    annotators: Mapping[str, Annotator]
