"""What a user asks of a comparison, and what the study is given to work on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec import Struct

from annotators.annotation import Fetch
from annotators.base import Annotator, Task
from annotators.entities import Resolve
from annotators.parameters import Settings
from tuning.gold.document import Reading
from tuning.gold.profile import Profile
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


class Plan(Struct, frozen=True):
    entrants: list[Entrant]
    # At most so many texts of each gold standard are scored; None scores them all.
    texts: int | None = USUAL_TEXTS
    mode: Mode | None = None
    whole_words: bool = False
    # Calls for each fresh tuning on each gold standard.
    budget: int = BUDGETS["quick"]
    seed: int = 0

    @property
    def options(self) -> Options:
        """Entrants are ranked by F1, so they are tuned for that alone."""
        return Options(variants=("direct",), budget=self.budget, seed=self.seed)


class Supply(NamedTuple):
    annotator: Annotator
    fetch: Fetch


@dataclass(frozen=True)
class Gold:
    name: str
    task: Task
    reading: Reading
    profile: Profile
    # Each system's replies to these texts.
    supplies: Mapping[str, Supply]
    # Brings the sides' entities into one naming, for a language, or raises a UserError.
    naming: Callable[[Sequence[Profile | Annotator], str], Resolve]
    # Whether its labels were made by judging annotators' outputs.
    pooled: bool = False

    @property
    def annotators(self) -> list[Annotator]:
        return [supply.annotator for supply in self.supplies.values()]
