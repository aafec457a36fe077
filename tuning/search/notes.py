"""Why a search ended, and the limits of its result, in sentences for the user."""

from collections.abc import Iterator

from tuning.search.held_out import HeldOut
from tuning.search.paired import FEWEST_GROUPS
from tuning.search.plan import Plan
from tuning.search.search import Choice

ENDINGS = {
    "settled": "The search stopped early, because more calls were unlikely to change the answer.",
    "budget": "The search used its share of the calls. A larger budget may find a little more.",
    "texts": "The search tried the likely settings on every tuning text. More texts would help.",
    "generations": "The search ran for all of its generations.",
}


def notes(plan: Plan, choice: Choice, held_out: HeldOut, left_out: int) -> Iterator[str]:
    if plan.space.size == 1:
        yield "This annotator has no settings to tune, so it was only scored."
    else:
        yield ENDINGS[choice.ending]
    if choice.too_close:
        yield (
            "Other settings did a little better on the tuning texts, but that could be chance, "
            "so the default stays."
        )
    if plan.split.crossed:
        yield (
            "There are few texts or articles, so the recommendation was chosen on all of them. "
            f"The scores come from {plan.split.folds} more searches, each tested on texts that it "
            "had not seen, and their settings may differ from those shown."
        )
    if held_out.group_count < FEWEST_GROUPS:
        yield (
            f"A verdict needs at least {FEWEST_GROUPS} separate texts or articles to test on, and "
            f"there were {held_out.group_count}. Add more texts."
        )
    if plan.judge != "direct":
        yield (
            "The tuning texts have only labels marked incorrect, so F1 cannot judge them. The "
            "optimistic variant ran alone: it seeks many annotations and few known mistakes."
        )
    elif (share := plan.unlabelled_share()) > 0.5:
        yield (
            f"{share:.0%} of the tuning texts have no labels, so every annotation in them counts "
            "as wrong. If nobody has labelled them yet, remove them and tune again."
        )
    if left_out:
        yield f"The annotator refused {left_out:,} of the texts. They are left out of every score."
    if plan.space.unusable:
        yield (
            "The annotator no longer offers the saved value of "
            f"{', '.join(plan.space.unusable)}, so the search did not start from it."
        )
