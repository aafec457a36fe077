"""What a search reports: while it runs, and at its end. These values are stored as JSON."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from annotators.core.parameters import Settings
from annotators.knowledge.type_mapping import TypeMapping
from tuning.scoring.measures import Scores
from tuning.scoring.type_learning import TypeChoices, mapping_of
from tuning.scoring.types import TypeCounts
from tuning.search.decision import Current, Decision, decide, decide_on_target
from tuning.search.goal import MACRO, Target, target_of
from tuning.search.learned import Learning
from tuning.search.priced import Prices
from tuning.search.screened import Screened

Verdict = Literal["better", "no clear difference", "worse"]


class Generation(Struct, frozen=True):
    """One population on the tuning texts. All of a variant's fitness values are on one scale."""

    best_fitness: float
    mean_fitness: float
    best_f1: float
    mean_f1: float


class Progress(Struct, frozen=True):
    phase: str
    fraction: float
    calls: int
    generations: dict[str, list[Generation]]


class Measures(Struct, frozen=True):
    """Means per text: a column of the paper's Tables 5 to 8."""

    gold: float
    annotations: float
    matched: float
    missed: float
    unknown: float
    known_mistakes: float
    precision: float
    recall: float
    f1: float
    f_beta: float
    # The share of texts without a match.
    empty: float
    # From all texts' counts together. None in results of earlier versions.
    micro: Scores | None = None


class Outcome(Struct, frozen=True):
    """One configuration, scored on texts that were not used to choose it."""

    parameters: Settings
    held_out: Measures
    # Per-text "recall", "precision" and "f1", each ascending.
    curves: dict[str, list[float]]


class Gain(Struct, frozen=True):
    """The recommended score minus the default's on the held-out texts, with its paired 95%
    bootstrap interval."""

    # "F1", "F0.5", "micro F1" and so on; "precision" or "recall", whichever a target raises;
    # "fitness" where the gold standard has only incorrect labels.
    measure: str
    default: float
    recommended: float
    low: float
    high: float
    verdict: Verdict


class Standing(Struct, frozen=True):
    """A cell of the paper's Table 9. The names are "default" and those of variants."""

    best: list[str]
    worst: list[str]
    # Those that a paired test cannot tell from the best.
    close: list[str]


class Calls(Struct, frozen=True):
    """Distinct pairs of request values and text, whether their replies were stored or not."""

    search: int
    held_out: int


class OnTuningTexts(Struct, frozen=True):
    """How settings do on the texts that chose them. It guides choices, and is no evidence."""

    texts: int
    # The goal's F-score; for a target, the micro one.
    score: float
    micro: Scores
    # Whether it meets the goal's target with room to spare.
    safe: bool = False


class Fold(Struct, frozen=True):
    """Held-out texts, by place in the gold standard, and the settings chosen without them."""

    texts: list[int]
    recommended: Settings
    # Its number in the split, which is the same for every annotator of a run.
    number: int = 0
    tuning: OnTuningTexts | None = None
    type_mapping: TypeMapping = {}


class Result(Struct, frozen=True):
    calls: Calls
    default: Outcome
    # What the search chose on the tuning texts. `decision` says whether to use it.
    recommended: Outcome
    # The variant whose best that is, or "default".
    winner: str
    variants: dict[str, Outcome]
    gain: Gain
    # Keys: most_annotations, most_matched, least_unknown, least_empty, best_recall,
    # best_precision, overall.
    summary: dict[str, Standing]
    generations: dict[str, list[Generation]]
    # Calls spent, and the F1 on the tuning texts of the best configuration known by then.
    f1_by_calls: list[tuple[int, float]]
    two_class: bool
    # One fold; three where calls are free, and five where the texts are few.
    folds: list[Fold]
    # Traces of the texts and articles that shaped the recommendation, inherited ones too.
    shaped_by: list[str]
    # How many of this gold standard's texts the search used.
    tuning_texts: int
    # The reason for each text, by its place, that the annotator refused.
    left_out: dict[int, str]
    # Why the search ended, and any limits of this result, as sentences for the user.
    notes: list[str]
    current: Current | None = None
    # In the mode `typed`: with the settings found if they are to be used, else with the default.
    types: dict[str, TypeCounts] = {}
    goal: str = MACRO
    # The recommended settings on the tuning texts.
    tuning: OnTuningTexts | None = None
    # Micro recall and precision there, for the filter settings that no others beat in both.
    trade_off: list[tuple[float, float]] = []
    # For "default" and "recommended": annotations, matches and labels of the folds' texts in turn.
    counts: dict[str, list[list[int]]] = {}
    # Only for an annotator that learns.
    learning: Learning | None = None
    # Only for one of several annotators, whose calls are not free.
    screened: Screened | None = None
    # In the mode `typed`: what the annotator's types become, whatever its settings are.
    type_choices: TypeChoices = {}
    # Only for a language model.
    prices: Prices | None = None
    # The share of new texts that the recommended settings are expected to give no answer for.
    failure_rate: float = 0

    @property
    def type_mapping(self) -> TypeMapping:
        return mapping_of(self.type_choices)

    @property
    def stopped_early(self) -> bool:
        return bool(self.screened and self.screened.stopped)

    @property
    def target(self) -> Target | None:
        return target_of(self.goal)

    @property
    def out_of_reach(self) -> bool:
        """Whether the nearest settings miss the goal's target even on the tuning texts."""
        target, tuning = self.target, self.tuning
        return bool(target and tuning and not target.met_by(tuning.micro))

    @property
    def learned_nothing(self) -> bool:
        """Whether an annotator that learns got nothing right in the test."""
        tested = self.recommended.held_out.micro
        return bool(self.learning and tested and not tested.f1)

    @property
    def decision(self) -> Decision:
        decision, target, tested = self._decide(), self.target, self.recommended.held_out.micro
        if self.learned_nothing and decision.action == "use":
            headline = "This annotator got nothing right in the test. Label more texts."
            return replace(decision, headline=headline)
        missed = target and tested and not target.met_by(tested)
        if missed and not self.out_of_reach and decision.action != "keep current":
            return replace(decision, headline="These settings missed your goal in the test.")
        return decision

    def _decide(self) -> Decision:
        default, found = self.default.parameters, self.recommended.parameters
        if self.learning:
            if self.current:
                return Decision(
                    "keep current", self.current.parameters, "Keep your current annotator."
                )
            # It is of no use before it has learned, so there is no default to keep.
            missed = "Your goal is out of reach. This annotator comes nearest."
            return Decision("use", found, missed if self.out_of_reach else "Use this annotator.")
        if self.target:
            return decide_on_target(default, found, self.out_of_reach, self.current)
        return decide(default, found, self.gain.verdict == "better", self.current)

    @property
    def held_out_texts(self) -> int:
        return sum(len(fold.texts) for fold in self.folds)
