"""Why a search ended, and the limits of its result, in sentences for the user."""

from collections.abc import Iterator

from tuning.search.goal import MACRO, MANY_UNLABELLED, target_of
from tuning.search.held_out import HeldOut
from tuning.search.options import Options
from tuning.search.paired import FEWEST_GROUPS
from tuning.search.plan import SearchPlan
from tuning.search.search import Picks

ENDINGS = {
    "settled": "The search stopped early, because more calls were unlikely to change the answer.",
    "stable": "The search stopped because the best settings had not changed for several rounds.",
    "budget": "The search used all the calls that it was allowed. A run with more effort (a "
    "larger budget) may find better settings.",
    "texts": "The search has learned all that it can from these texts. More labelled texts may "
    "help.",
    "generations": "The search stopped because it reached the highest number of generations "
    "allowed.",
}


def notes(
    plan: SearchPlan, choice: Picks, held_out: HeldOut, calls: int, left_out: int
) -> list[str]:
    """`calls` are those of the first search, and `left_out` counts the refused texts."""
    return [
        *_search(plan, choice, calls),
        *_test(plan, choice, held_out, left_out),
        *_texts(plan, held_out, left_out),
        *_unused_options(plan, choice),
        *plan.problem.annotator.notes,
    ]


def on_failures(rate: float) -> list[str]:
    note = (
        f"The recommended settings are likely to fail on about {max(rate, 0.01):.0%} of new texts. "
        "The scores are only for the texts that were answered."
    )
    return [note] if rate else []


def _search(plan: SearchPlan, choice: Picks, calls: int) -> Iterator[str]:
    space, ending = plan.space, choice.ending
    if space.size == 1:
        yield "This annotator has no settings to tune, so it was only scored."
        return
    if plan.options.preset == "default":
        # A search that had nothing left to ask, or no calls to ask with, did not stop early.
        texts = {plan.problem.documents[place].text for place in plan.tuning}
        if calls >= space.calls_for(space.request_count) * len(texts):
            ending = "texts"
        elif calls >= plan.limit:
            ending = "budget"
    yield ENDINGS[ending]
    if 0 < len(allowed := plan.requests(0) or []) < space.request_count:
        yield (
            f"With so few calls, the paper's search could try only {len(allowed):,} of the "
            f"{space.request_count:,} ways to call this annotator."
        )
    if choice.too_close:
        yield (
            "Other settings did better on the tuning texts, but that could be chance, "
            "so the search chose the default."
        )


def _test(plan: SearchPlan, choice: Picks, held_out: HeldOut, left_out: int) -> Iterator[str]:
    split, default = plan.split, plan.space.settings(plan.space.default)
    if split.crossed and plan.space.size > 1:
        yield (
            "There are too few texts or articles to keep some only for testing. The search was "
            "therefore repeated, each time leaving out a different part of the texts and testing "
            "on that part. The scores come from those repeats, and their settings may differ "
            "from the ones shown."
        )
        if choice.winner != "default" and all(f.recommended == default for f in held_out.folds):
            yield "Every repeat kept the default, so the settings that were found remain untested."
    elif plan.searches > 1 and plan.space.size > 1:
        yield (
            "Calls to this annotator are free, so the search was repeated to test on more texts. "
            "Each repeat was tested on texts that it had not used. The scores come from all the "
            "repeats. The settings shown come from the first one."
        )
    if held_out.group_count < FEWEST_GROUPS:
        available = len(set(split.groups[split.fold_of >= 0].tolist()))
        step = "Add more texts" if available < FEWEST_GROUPS or left_out else "Allow more calls"
        yield (
            f"To tell a real gain from chance, the test needs at least {FEWEST_GROUPS} separate "
            f"texts or articles, and this run had {held_out.group_count}. {step}."
        )


def _texts(plan: SearchPlan, held_out: HeldOut, left_out: int) -> Iterator[str]:
    if plan.judge != "direct":
        yield (
            "The tuning texts have only labels marked incorrect, so F1 cannot be measured. Only "
            "the optimistic variant was run. It looks for settings that give many annotations "
            "and few known mistakes."
        )
    elif plan.options.goal != MACRO:
        if (share := plan.unlabelled_share()) >= MANY_UNLABELLED:
            yield (
                f"{share:.0%} of the tuning texts have no labels. Every annotation in them counts "
                "as wrong. If nobody has labelled them yet, remove them and tune again."
            )
    # Finding nothing scores the share of unlabelled texts, which may be much of the score.
    elif (share := plan.unlabelled_share()) > held_out.outcome("recommended").held_out.f_beta / 2:
        yield (
            f"{max(share, 0.01):.0%} of the tuning texts have no labels. Every annotation in them "
            "counts as wrong, which favours settings that find little or nothing. If nobody has "
            "labelled them yet, remove them and tune again."
        )
    if held_out.silent:
        yield (
            "The annotator found nothing at all in the texts that it was tested on. Check that it "
            "suits their language and subject."
        )
    if left_out:
        yield (
            f"The annotator refused {left_out:,} of the texts, or gave no usable answer for them. "
            "A text that fails with any settings is left out of every score."
        )


def _unused_options(plan: SearchPlan, choice: Picks) -> Iterator[str]:
    options, usual = plan.options, Options()
    sampling = [(one.genetics.sample, one.genetics.replaced) for one in (options, usual)]
    if options.preset == "default" and sampling[0] != sampling[1]:
        yield (
            "Only the paper's search uses a sample of texts, so the sample settings had no effect."
        )
    if options.beta != usual.beta and target_of(options.goal or MACRO):
        yield (
            "Your goal names a precision or a recall, so the weight of recall (β) did not affect "
            "the choice."
        )
    if options.reward_weight != usual.reward_weight and plan.judge == "direct":
        yield (
            "The weight of the reward had no effect, because the direct variant has no penalty."
            if plan.variants == ("direct",)
            else (
                "The weight of the reward affects how the paper's variants search, but the "
                "winner is chosen by its F-score."
            )
        )
    if options.two_class and not choice.judge.two_class:
        yield "Known mistakes had no effect: only the pessimistic and optimistic variants use them."
    if plan.space.unusable:
        yield (
            "The annotator no longer offers the saved value of "
            f"{', '.join(plan.space.unusable)}, so the search did not start from it."
        )
