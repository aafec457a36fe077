"""Refuses options and gold standards that no search could use, before any call is made."""

import numpy as np

from annotators.core.errors import DeadEnd
from tuning.gold.profile import Profile
from tuning.search.goal import MACRO, target_of
from tuning.search.options import (
    LONGEST_INSTRUCTION,
    MOST_INSTRUCTIONS,
    SMALLEST_BUDGET,
    VARIANTS,
    Options,
)


def check(options: Options, gold: Profile) -> None:
    check_options(options)
    if not gold.labels:
        raise DeadEnd(
            "This gold standard has no labels, so there is nothing to compare the annotations "
            "with. Add labels to the file, or open the gold standard and judge annotators' "
            "suggestions."
        )
    if gold.texts < 2:
        raise DeadEnd(
            "This gold standard has only one text. Tuning needs some texts to choose the "
            "settings and others to test them. Add more texts; 30 is a good start."
        )
    if options.two_class and not gold.incorrect:
        raise DeadEnd(
            "You chose to penalise only known mistakes (the two-class form), but no label is "
            "marked incorrect. Mark some labels as incorrect, or leave this choice to PTA."
        )
    if not gold.correct and options.goal not in (None, MACRO):
        raise DeadEnd(
            "This gold standard has only labels marked incorrect, so precision and recall cannot "
            "be measured. Choose “The best balance” as the goal, or add correct labels."
        )
    if not gold.correct and ("optimistic" not in options.variants or options.two_class is False):
        raise DeadEnd(
            "This gold standard has only labels marked incorrect, and only the optimistic "
            "variant can use those. Choose that variant and let it penalise only known mistakes "
            "(the two-class form), or add correct labels."
        )


def check_options(options: Options, smallest_budget: int = SMALLEST_BUDGET) -> None:
    if options.preset not in ("default", "paper"):
        raise DeadEnd(f'There is no preset "{options.preset}". Choose default or paper.')
    unknown = [variant for variant in options.variants if variant not in VARIANTS]
    if unknown or not options.variants:
        cause = f'There is no variant "{unknown[0]}".' if unknown else "No variant is chosen."
        raise DeadEnd(f"{cause} Choose from {', '.join(VARIANTS)}.")
    if options.goal is not None:
        target_of(options.goal)
    if options.budget is not None:
        _within("The budget of calls", options.budget, smallest_budget, 1_000_000)
    _within("The number of instructions", len(options.instructions or ()), 0, MOST_INSTRUCTIONS)
    for instruction in options.instructions or ():
        _within("The length of an instruction", len(instruction), 1, LONGEST_INSTRUCTION)
    _within("The seed", options.seed, 0, 2**63 - 1)
    _within("Beta", options.beta, 0.01, 100)
    _within("The weight of the reward", options.reward_weight, 0, 1)
    genetics = options.genetics
    _within("The first population", genetics.population, 2, 500)
    _within("The number of survivors", genetics.survivors, 2, 500)
    _within("The mutation rate", genetics.mutation_rate, 0, 1)
    _within("The number of texts in the sample", genetics.sample, 1, 1_000)
    _within("The number of texts replaced", genetics.replaced, 0, genetics.sample)
    _within("The patience", genetics.patience, 1, 500)
    _within("The number of generations", genetics.generations, 1, 500)


def _within(what: str, value: float, low: float, high: float) -> None:
    if not (isinstance(value, int | float | np.number) and low <= value <= high):
        raise DeadEnd(f"{what} is {value!r}. Choose a value from {low:,} to {high:,}.")
