"""Starting comparisons: what a user can enter, and what that will cost."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from msgspec.structs import replace

from annotators.calling.wikipedia_access import online
from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.core.parameters import defaults, request_values
from annotators.core.spending import USUAL_CAP, Cap
from annotators.models import Endpoint
from annotators.services.chat.language_model import tuned_parameters
from tuning.actions.belonging import held_by, recorded_systems
from tuning.actions.caps import new_cap
from tuning.actions.costs import Cost, cost
from tuning.actions.sources import Choice, endpoints_among, outputs_among
from tuning.comparison.holding import Held, paired
from tuning.comparison.plan import ComparisonPlan, Entrant
from tuning.comparison.systems import distinct
from tuning.models.comparison import ComparedGold, Comparison
from tuning.models.corpus import Corpus
from tuning.models.recommendation import Recommendation
from tuning.queueing.queue import enqueue
from tuning.scoring.groups import is_traced
from tuning.scoring.modes import Mode
from tuning.search.budget import estimate_calls
from tuning.workflows.compare import Outline, main_mode

# By name: an endpoint alone, or one system's recorded outputs.
Systems = Mapping[str, Sequence[Choice]]


class Proposal(NamedTuple):
    golds: Sequence[Corpus]
    systems: Systems
    plan: ComparisonPlan


def systems_of(user: User) -> Systems:
    found: list[tuple[str, Sequence[Choice]]] = [
        *((endpoint.title, [endpoint]) for endpoint in Endpoint.objects.usable_by(user)),
        *recorded_systems(user).items(),
    ]
    return dict(zip(distinct([name for name, _ in found]), [one for _, one in found], strict=True))


def saved_entrant(system: str, entry: Recommendation) -> Entrant:
    entrant = Entrant.as_saved(system, entry.domain, entry.settings_now, entry.shaped_by)
    entrant = replace(entrant, type_mapping=entry.type_mapping)
    return replace(entrant, fitted_in=entry.pk) if entry.learned_texts else entrant


def pairing(proposal: Proposal) -> dict[Corpus, Systems]:
    """The endpoint or recorded output to use for each system on each gold standard."""
    golds, found, _ = proposal
    outputs = outputs_among(one for parts in found.values() for one in parts)
    corpora: list[Corpus] = [*golds, *outputs] if outputs else []
    held: dict[Choice, Held] = dict(zip(corpora, held_by(corpora), strict=True))

    def parts_on(gold: Corpus, system: str, parts: Sequence[Choice]) -> Sequence[Choice]:
        if parts[0] not in held:
            return parts
        places = paired(system, [held[one] for one in parts], str(gold), held[gold])
        return [parts[place] for place in places]

    return {gold: {name: parts_on(gold, name, found[name]) for name in found} for gold in golds}


def check(proposal: Proposal) -> Mode:
    """Returns the match mode, or raises a UserError. It scores nothing, so the job may still find
    other errors."""
    outlines = []
    for gold, found in pairing(proposal).items():
        _check_texts_left(gold, proposal.plan)
        parts = [one for own in found.values() for one in own]
        # An output that says nothing fits any mode.
        silent = [output for output in outputs_among(parts) if not output.profile.labels]
        speaking = [one.annotator(gold.language) for one in parts if one not in silent]
        outlines.append(Outline(str(gold), gold.profile, gold.language, speaking))
    return main_mode(outlines, proposal.plan, online)


def _check_texts_left(gold: Corpus, plan: ComparisonPlan) -> None:
    saved = [one for one in plan.entrants if one.shaped_by]
    used = frozenset(trace for one in saved for trace in one.shaped_by)
    if used and all(is_traced(one, used) for one in gold.streamed().documents):
        raise UserError(
            f"No text of “{gold}” is left to compare on, because all were used to tune "
            f"{' or '.join(one.name for one in saved)}, or come from the same articles. Choose "
            "“Tuned now” instead of the saved settings, or another gold standard."
        )


def costs(proposal: Proposal) -> list[tuple[Endpoint, Cost]]:
    """An upper limit, because stored replies are free and a tuning may stop early."""
    golds, found, plan = proposal
    scored = sum(min(gold.profile.texts, plan.texts or gold.profile.texts) for gold in golds)
    calls: Counter[Endpoint] = Counter()
    for system, parts in found.items():
        for endpoint in endpoints_among(parts):
            parameters = tuned_parameters(endpoint.annotator())
            entrants = [entrant for entrant in plan.entrants if entrant.system == system]
            # Settings that differ only in their filters share replies.
            requests = {
                tuple(request_values(parameters, defaults(parameters) | entrant.saved).values())
                for entrant in entrants
                if entrant.kind != "tuned"
            }
            calls[endpoint] += scored * len(requests)
            if any(entrant.kind == "tuned" for entrant in entrants):
                searches = (
                    estimate_calls(parameters, g.profile.texts, plan.options) for g in golds
                )
                calls[endpoint] += scored + sum(searches)
    fitted = Recommendation.objects.filter(
        pk__in=[e.fitted_in for e in plan.entrants if e.fitted_in]
    )
    for entry in fitted.defer("shaped_by"):
        calls.update({one: scored for one in entry.endpoints_used() if one.pk != entry.endpoint_id})
    tunes = any(entrant.kind == "tuned" for entrant in plan.entrants)
    texts = sum(gold.profile.texts for gold in golds) if tunes else scored
    return [
        (one, cost(one, one.calls_needed(count, texts), one.calls_left_today()))
        for one, count in calls.items()
    ]


def launch(
    owner: User, proposal: Proposal, form_query: str = "", cap: Cap = USUAL_CAP
) -> Comparison:
    check(proposal)
    golds, found, plan = proposal
    used = {one for on in pairing(proposal).values() for parts in on.values() for one in parts}
    who = " and ".join(found) if len(found) < 3 else counted(len(found), "annotator")
    where = counted(len(golds), "gold standard") if golds[1:] else golds[0]
    with transaction.atomic():
        comparison = Comparison.objects.create(
            owner=owner,
            job=enqueue(owner, "comparison", new_cap(owner, cap, dict(costs(proposal)))),
            title=f"{who} on {where}",
            plan=plan,
            form_query=form_query,
            systems={
                name: [one.choice_key for one in parts if one in used]
                for name, parts in found.items()
            },
        )
        ComparedGold.objects.bulk_create(ComparedGold(comparison=comparison, gold=g) for g in golds)
    return comparison
