"""A run's one answer, and which of a domain's current recommendations is the one to use."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction

from tuning.actions import recommending
from tuning.models.recommendation import Recommendation
from tuning.models.run import Run, Tuning
from tuning.search.paired import FEWEST_GROUPS
from tuning.search.result import Result
from tuning.workflows.best import Answer, choose


def current_best(owner: User, domain: str) -> Recommendation | None:
    return best_among(current_in(owner.pk, domain))


def current_in(owner_id: int, domain: str) -> Iterable[Recommendation]:
    entries = Recommendation.objects.filter(owner=owner_id, domain=domain, current=True)
    return entries.defer("shaped_by")


def best_among(current: Iterable[Recommendation]) -> Recommendation | None:
    """The entry that is marked best. If none is marked, the one with the highest score."""
    return max(current, key=lambda one: (one.best, one.gain.recommended), default=None)


def make_best(entry: Recommendation) -> None:
    with transaction.atomic():
        recommending.make_current(entry)
        domain = Recommendation.objects.filter(owner=entry.owner_id, domain=entry.domain)
        domain.filter(best=True).update(best=False)
        domain.filter(pk=entry.pk).update(best=True)


def answer_of(run: Run, tunings: Iterable[Tuning]) -> Answer | None:
    """The answer over the finished tunings. Its keys are the tunings' ids."""
    results = {str(one.pk): one.result for one in tunings if one.result}
    return choose(results, run.options.beta)


def reconsider(run: Run) -> None:
    """Called when a tuning has finished. The domain's best is replaced only by an annotator that
    has been compared with it."""
    finished = [one for one in run.tunings.defer("inherited", "progress") if one.result]
    holder = current_best(run.owner, run.domain)
    met = [one.result for one in finished if holder and one.annotator == holder.annotator]
    if not all(result and _tested_fairly(result) for result in met):
        return
    if holder and not met:
        if not holder.tuning or not _alike(holder.tuning, finished[0]):
            return
        finished.insert(0, holder.tuning)
    if answer := answer_of(run, finished):
        winner = next(one for one in finished if str(one.pk) == answer.winner)
        if entry := recommending.current_for(winner):
            make_best(entry)


def _tested_fairly(result: Result) -> bool:
    """False if there were very few test texts, or the current settings were kept untested."""
    current = result.current
    untested = current is not None and not (current.recommended or current.default)
    stayed = untested and result.decision.action == "keep current"
    return result.held_out_texts >= FEWEST_GROUPS and not stayed


def _alike(*tunings: Tuning) -> bool:
    """Whether their scores measure the same thing."""
    first, second = (
        (one.run.gold_id, one.run.matching, one.run.options.beta, one.result and one.result.goal)
        for one in tunings
    )
    return first == second
