"""Starting and deleting runs."""

from collections.abc import Sequence
from typing import cast

from django.contrib.auth.models import User
from django.db import transaction

from annotators.calling.wikipedia_access import online
from annotators.core.annotator import Task
from annotators.core.errors import UserError
from annotators.core.spending import USUAL_CAP, Cap
from annotators.models import Endpoint
from annotators.services.chat.language_model import tuned_parameters
from tuning.actions import recommending
from tuning.actions.caps import new_cap
from tuning.actions.rehearsing import rehearse
from tuning.actions.sources import (
    Choice,
    choice_fields,
    described,
    endpoints_among,
    learns,
    source_choices,
)
from tuning.actions.usual_sources import usual_sources
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.run import Run, Tuning
from tuning.queueing.queue import enqueue
from tuning.scoring.modes import Mode
from tuning.search.checks import check
from tuning.search.learning import check_learning
from tuning.search.options import BUDGETS, Options
from tuning.workflows.matching import matching_for
from tuning.workflows.suiting import combines_freely, suits

# The effort that sets no budget.
FULL = "full"


def launch(
    owner: User,
    gold: Corpus,
    domain: str,
    choices: Sequence[Choice],
    options: Options,
    mode: Mode | None = None,
    whole_words: bool = False,
    from_saved: bool = False,
    combined: Sequence[Choice] = (),
    in_full: bool = False,
    cap: Cap = USUAL_CAP,
) -> Run:
    """`from_saved` starts each annotator from its current recommendation, where it has one.

    The learner combines the `combined`, or else the other free annotators. It starts afresh, since
    its settings suit one fit only. Paid ones that fall behind are stopped, unless `in_full`.
    """
    if not choices:
        raise UserError("Choose at least one annotator to tune.")
    if combined and not any(map(learns, choices)):
        raise UserError(
            "Only the learner can combine annotators. Choose the learner too, or choose no "
            "annotators to combine."
        )
    check(options, gold.profile)
    combined = combined or [one for one in choices if combines_freely(one.annotator())]
    if not combined and any(map(learns, choices)):
        combined = usual_sources(owner, gold)
    annotators = [described(choice, gold.language, combined) for choice in choices]
    matching = matching_for(gold.profile, gold.language, annotators, online, mode, whole_words)
    domain = domain_for(owner, gold, domain)
    starts = [
        recommending.current(owner, domain, one)
        if from_saved and not one.annotator().learns
        else None
        for one in choices
    ]
    # All share one split, so that none is chosen on a text that another is tested on.
    inherited = sorted({trace for saved in starts if saved for trace in saved.shaped_by})
    rehearse(gold, list(zip(choices, starts, strict=True)), matching, options)
    for annotator in annotators:
        check_learning(annotator, gold.profile)
    with transaction.atomic():
        shared_cap = new_cap(owner, cap, [*choices, *combined])
        run = Run.objects.create(
            owner=owner,
            gold=gold,
            domain=domain,
            matching=matching,
            options=options,
            screening={} if in_full or len(choices) == 1 else None,
        )
        for choice, annotator, saved in zip(choices, annotators, starts, strict=True):
            Tuning.objects.create(
                run=run,
                job=enqueue(owner, "tuning", shared_cap),
                title=annotator.title,
                parameters=tuned_parameters(annotator),
                sources=source_choices(combined) if learns(choice) else [],
                start=saved.settings_now if saved else None,
                inherited=inherited,
                **choice_fields(choice),
            )
    return run


def suiting_choices(user: User, gold: Corpus) -> list[Endpoint]:
    """The free annotators to tune when the user names none. No text leaves the machine."""
    task = cast(Task, gold.task)
    return [
        one
        for one in Endpoint.objects.usable_by(user)
        if one.built_in
        and suits(one.annotator(gold.language), gold.profile, task, gold.language, online)
    ]


def domain_for(owner: User, gold: Corpus, asked: str) -> str:
    return recommending.usual_spelling(owner, asked or gold.domain or gold.name)


def usual_effort(choices: Sequence[Choice]) -> str:
    """Quick where Standard would not fit in a day's quota, and Full where some calls are free."""
    left = [one.calls_left_today() for one in endpoints_among(choices)]
    if any(calls is not None and calls < BUDGETS["standard"] for calls in left):
        return "quick"
    return FULL if any(one.annotator().free for one in choices) else "standard"


def delete_run(run: Run) -> None:
    """The run's recommendations are kept."""
    with transaction.atomic():
        Job.objects.filter(tuning__run=run).delete()
        run.delete()
