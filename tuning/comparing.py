"""Starting comparisons: what a user can enter, and what that will cost."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from annotators.models import Endpoint
from annotators.parameters import defaults, request_values
from tuning.comparable import Meeting, main_mode
from tuning.comparison.plan import Plan
from tuning.comparison.systems import distinct, systems
from tuning.costs import Cost, cost
from tuning.models.comparison import ComparedGold, Comparison
from tuning.models.corpus import Corpus, CorpusText
from tuning.runs.queue import enqueue
from tuning.scoring.modes import Mode
from tuning.search.budget import estimate_calls
from tuning.sources import Choice, choice_key, choices, describe

# By name: an endpoint alone, or one system's recorded outputs.
Systems = Mapping[str, Sequence[Choice]]


class Proposal(NamedTuple):
    golds: Sequence[Corpus]
    systems: Systems
    plan: Plan


def systems_of(user: User) -> Systems:
    usable = choices(user)
    outputs = [choice for choice in usable if isinstance(choice, Corpus)]
    first_texts = CorpusText.objects.filter(corpus__owner=user, place=0)
    digests = dict(first_texts.values_list("corpus", "digest"))
    recorded = systems((one.name, digests.get(one.pk, ""), one) for one in reversed(outputs))
    found: list[tuple[str, Sequence[Choice]]] = [
        *((choice.title, [choice]) for choice in usable if isinstance(choice, Endpoint)),
        *recorded.items(),
    ]
    return dict(zip(distinct([name for name, _ in found]), [one for _, one in found], strict=True))


def check(proposal: Proposal) -> Mode:
    """The match mode, or a UserError. It reads no text, so the job may find more to refuse."""
    annotators = [describe(parts[0]) for parts in proposal.systems.values()]
    meetings = [Meeting(str(g), g.profile, g.language, annotators) for g in proposal.golds]
    return main_mode(meetings, proposal.plan)


def costs(proposal: Proposal) -> list[tuple[Endpoint, Cost]]:
    """At most: stored replies are free, and a tuning may stop early."""
    golds, found, plan = proposal
    scored = sum(min(gold.profile.texts, plan.texts or gold.profile.texts) for gold in golds)
    calls: Counter[Endpoint] = Counter()
    for system, (endpoint, *_) in found.items():
        if isinstance(endpoint, Endpoint):
            parameters = describe(endpoint).parameters
            entrants = [entrant for entrant in plan.entrants if entrant.system == system]
            # Settings that differ only in their filters share replies.
            requests = {
                tuple(request_values(parameters, defaults(parameters) | entrant.saved).values())
                for entrant in entrants
                if entrant.kind != "tuned"
            }
            calls[endpoint] = scored * len(requests)
            if any(entrant.kind == "tuned" for entrant in entrants):
                searches = (
                    estimate_calls(parameters, g.profile.texts, plan.options) for g in golds
                )
                calls[endpoint] += scored + sum(searches)
    return [(one, cost(one, count, one.calls_left_today())) for one, count in calls.items()]


def launch(owner: User, proposal: Proposal, form_query: str = "") -> Comparison:
    check(proposal)
    golds, found, plan = proposal
    who = " and ".join(found) if len(found) < 3 else f"{len(found)} annotators"
    where = f"{len(golds)} gold standards" if golds[1:] else golds[0]
    with transaction.atomic():
        comparison = Comparison.objects.create(
            owner=owner,
            job=enqueue(owner, "comparison"),
            title=f"{who} on {where}",
            plan=plan,
            form_query=form_query,
            systems={name: [choice_key(one) for one in parts] for name, parts in found.items()},
        )
        ComparedGold.objects.bulk_create(ComparedGold(comparison=comparison, gold=g) for g in golds)
    return comparison
