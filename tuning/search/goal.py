"""What the user wants from the settings: the best balance, or a minimum precision or recall."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from annotators.core.errors import DeadEnd
from tuning.gold.document import Document
from tuning.scoring.measures import Scores

# The mean of each text's F-score, and the F-score of all texts' counts together.
MACRO, MICRO = "f1", "micro-f1"
# If at least this share of the texts has no labels, an annotator that finds nothing gets too high
# an average per text.
MANY_UNLABELLED = 0.2

Share = Literal["precision", "recall"]


class Target(NamedTuple):
    """At least `level` of one micro measure, and then as much as possible of the other."""

    measure: Share
    level: float

    @property
    def other(self) -> Share:
        return "recall" if self.measure == "precision" else "precision"

    def met_by(self, scores: Scores) -> bool:
        return bool(getattr(scores, self.measure) >= self.level)


def target_of(goal: str) -> Target | None:
    """None for an F-score. Raises DeadEnd if the goal is not valid."""
    if goal in (MACRO, MICRO):
        return None
    measure, _, number = goal.partition(":")
    if measure not in ("precision", "recall") or not number:
        raise DeadEnd(
            f'There is no goal "{goal:.40}". Choose {MACRO}, {MICRO}, or a minimum such as '
            "precision:0.9 or recall:0.9."
        )
    try:
        level = float(number)
    except ValueError:
        level = 0
    if not 0 < level <= 1:
        raise DeadEnd(
            f'The goal\'s {measure} is "{number:.20}". Choose a number above 0 and up to 1, '
            f"such as {measure}:0.9 for 90%."
        )
    return Target("precision" if measure == "precision" else "recall", level)


def usual_goal(tuning_texts: Sequence[Document], mode: str) -> str:
    if all(label.incorrect for document in tuning_texts for label in document.labels):
        return MACRO
    unlabelled = sum(not document.labels for document in tuning_texts)
    return MICRO if mode == "typed" or unlabelled >= MANY_UNLABELLED * len(tuning_texts) else MACRO
