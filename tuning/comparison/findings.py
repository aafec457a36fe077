"""What a comparison found. These values are stored as JSON, and pages only lay them out."""

from string import ascii_letters
from typing import Literal

from msgspec import Struct

from annotators.core.annotator import Task
from annotators.core.parameters import Settings
from tuning.comparison.plan import Kind
from tuning.scoring.modes import Mode
from tuning.scoring.type_learning import TypeChoices
from tuning.scoring.types import TypeCounts

StepName = Literal["spotting", "disambiguation", "full"]
STEPS: dict[StepName, str] = {
    "spotting": "Spotting",
    "disambiguation": "Disambiguation",
    "full": "Full annotation",
}
# With fewer independent texts, even a win on every one of them could be luck.
FEWEST_TEXTS = 6


class Place(Struct, frozen=True):
    """A score with its 95% interval. None where there was nothing to score."""

    name: str
    value: float | None
    low: float | None
    high: float | None
    # Those that share a letter group cannot be told apart.
    groups: list[int]

    @property
    def letters(self) -> str:
        """After z comes A, and after Z comes a with a prime."""
        return "".join(ascii_letters[group % 52] + "'" * (group // 52) for group in self.groups)

    def ties_with(self, other: "Place") -> bool:
        return not set(self.groups).isdisjoint(other.groups)


# Best first.
Ranking = list[Place]


class Step(Struct, frozen=True):
    """Rankings by "precision", "recall" and, in `macro`, "f1"; or by "accuracy" alone."""

    mode: Mode
    macro: dict[str, Ranking]
    micro: dict[str, Ranking]


class Curve(Struct, frozen=True):
    """Micro scores as one filter moves: its value, the recall and the precision."""

    parameter: str
    points: list[tuple[float, float, float]]


class Showing(Struct, frozen=True):
    """One entrant on one gold standard."""

    annotations: int
    # Where it was tuned in folds, these are the settings chosen on all texts.
    settings: Settings
    version: str
    curve: Curve | None
    # Empty in every mode but "typed".
    types: dict[str, TypeCounts] = {}
    # Like the settings, these are the ones chosen on all texts.
    type_choices: TypeChoices = {}


class LeftOut(Struct, frozen=True):
    """Texts, by their place in the gold standard, that no entrant was scored on."""

    reason: str
    count: int
    first_places: list[int]
    # A service's own words, which may quote a text.
    detail: str = ""


class GoldFindings(Struct, frozen=True):
    name: str
    task: Task
    checksum: str
    texts: int
    words: int
    labels: int
    scored: int
    # Equal texts, and fragments of one article, count as one.
    independent: int
    left_out: list[LeftOut]
    # Limits of these findings, as sentences.
    notes: list[str]
    showings: dict[str, Showing]
    steps: dict[StepName, Step]


class Entry(Struct, frozen=True):
    name: str
    system: str
    kind: Kind
    task: Task


class Gain(Struct, frozen=True):
    """One system's overall F1 at its default settings, and at its tuned or saved ones."""

    system: str
    default: Place
    tuned: Place
    # By a paired test of these two alone, corrected for testing every such pair.
    clear: bool


class Findings(Struct, frozen=True):
    entries: list[Entry]
    # The step that every entrant takes on every gold standard, which decides the ranking.
    main: StepName
    mode: Mode
    whole_words: bool
    seed: int
    # Macro F1 over all scored texts, and Tukey's p for each pair in that order.
    overall: Ranking
    p: list[list[float]]
    independent: int
    gains: list[Gain]
    golds: list[GoldFindings]
    # Per step and entrant, the mean group rank for micro precision and for micro recall.
    mean_ranks: dict[StepName, dict[str, tuple[float, float]]]
    # For spotting's "precision" and "recall", per gold standard, the tasks in ranked order.
    by_task: dict[str, dict[str, Ranking]]

    @property
    def scored(self) -> int:
        return sum(gold.scored for gold in self.golds)
