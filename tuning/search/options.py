"""What a user can ask of a search."""

from collections.abc import Iterable
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from annotators.core.parameters import Settings
from tuning.search.goal import MACRO

Preset = Literal["default", "paper"]

# Each variant in plain words.
VARIANTS = {
    "pessimistic": "Treats every annotation that is not in the gold standard as a mistake",
    "apathetic": "Tries to find all the labels, and ignores extra annotations",
    "delta": "Tries to make about as many annotations as there are labels",
    "optimistic": "Treats extra annotations as probably right",
    "stochastic": "Treats some of the extra annotations as right, at random",
    "direct": "Aims directly at the goal of the run",
}
# Calls per annotator, held-out scoring included.
BUDGETS = {"quick": 500, "standard": 2_500, "thorough": 10_000}
SMALLEST_BUDGET = 20
MOST_INSTRUCTIONS, LONGEST_INSTRUCTION = 5, 4_000


class Genetics(Struct, frozen=True):
    """The paper's settings. It gives no figures for the last two."""

    population: int = 10
    survivors: int = 30
    mutation_rate: float = 0.05
    sample: int = 15
    replaced: int = 5
    patience: int = 5
    generations: int = 40


class Options(Struct, frozen=True):
    preset: Preset = "default"
    variants: tuple[str, ...] = tuple(VARIANTS)
    # None: the standard budget in the default preset, and no limit in the paper's.
    budget: int | None = None
    seed: int = 0
    beta: float = 1.0
    # The paper's δc, the weight of the reward. The penalty has the weight 1 - δc.
    reward_weight: float = 0.5
    # Whether the penalty is the known mistakes; None decides by how much has been judged.
    two_class: bool | None = None
    genetics: Genetics = Genetics()
    # A saved recommendation to start from.
    start: Settings | None = None
    # As `--goal` takes it. None: the one that suits the tuning texts.
    goal: str | None = MACRO
    # The user's own, for a language model. The search tries each.
    instructions: tuple[str, ...] | UnsetType = UNSET


def own_instructions(given: Iterable[str]) -> tuple[str, ...] | UnsetType:
    lines = [given] if isinstance(given, str) else given
    plain = ("".join(c if c.isprintable() or c == "\n" else " " for c in one) for one in lines)
    return tuple(dict.fromkeys(filter(None, map(str.strip, plain)))) or UNSET


def measure_name(options: Options) -> str:
    """What the goal's F-score is called."""
    return f"{'' if options.goal == MACRO else 'micro '}F{options.beta:g}"


def usual_variants(preset: Preset) -> tuple[str, ...]:
    """Direct is not in the paper, so the paper's preset runs it only on request."""
    return tuple(name for name in VARIANTS if preset != "paper" or name != "direct")
