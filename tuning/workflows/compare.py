"""Ranks annotators on gold standards."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from annotators.core.annotator import Annotator
from annotators.core.directory import Online
from annotators.core.errors import DeadEnd, UserError
from annotators.core.spending import current_purse
from annotators.registry import CHAT
from tuning.comparison.findings import Findings
from tuning.comparison.plan import MOST_ENTRANTS, ComparisonPlan, Meeting
from tuning.comparison.study import Study, Watcher
from tuning.comparison.systems import System, distinct
from tuning.gold.dataset import Dataset
from tuning.gold.profile import Profile
from tuning.scoring.modes import Mode, fitting_modes
from tuning.search.checks import check
from tuning.workflows.matching import matching_for, type_corrections
from tuning.workflows.seen_links import refuse_seen_links

_PREFERRED: tuple[Mode, ...] = ("mention", "entity", "keyword")


class Outline(NamedTuple):
    """A gold standard and its annotators, as far as they are known without reading a text."""

    name: str
    gold: Profile
    language: str
    annotators: Sequence[Annotator]


def compare(
    golds: Sequence[Dataset],
    systems: Mapping[str, System],
    plan: ComparisonPlan,
    online: Online,
    watcher: Watcher,
    checkpoint: bytes | None = None,
) -> Findings:
    names = distinct([gold.name for gold in golds])
    golds = [replace(gold, name=name) for gold, name in zip(golds, names, strict=True)]
    meetings = [Meeting(gold, {name: on(gold) for name, on in systems.items()}) for gold in golds]
    for gold, own in meetings:
        for annotator in own.values():
            refuse_seen_links(gold, annotator)
    plan = with_learning(
        plan, [name for name, one in meetings[0].annotators.items() if one.imitates]
    )
    outlines = [Outline(g.name, g.profile, g.language, [*own.values()]) for g, own in meetings]
    mode = main_mode(outlines, plan, online)
    everyone = [one for outline in outlines for one in outline.annotators]
    corrections = type_corrections(
        plan.type_corrections, [g.profile for g in golds], everyone, mode
    )
    plan = structs.replace(plan, type_corrections=corrections)
    if purse := current_purse():
        # Each entrant that is tuned now needs a share for that, and each needs one to be scored.
        asked = [e for e in plan.entrants if meetings[0].annotators[e.answerer].name == CHAT]
        purse.parts = max(len(golds) * sum(1 + (one.kind == "tuned") for one in asked), 1)
    return Study(meetings, plan, mode, online, watcher, checkpoint).run()


def with_learning(plan: ComparisonPlan, learners: Collection[str]) -> ComparisonPlan:
    """The learner has no useful default, so it is compared as "tuned now" instead."""
    tuned = {one.system for one in plan.entrants if one.kind == "tuned"}
    entrants = []
    for one in plan.entrants:
        if one.kind != "default" or one.system not in learners:
            entrants.append(one)
        elif one.system not in tuned:
            entrants.append(structs.replace(one, kind="tuned"))
    return structs.replace(plan, entrants=entrants)


def main_mode(outlines: Sequence[Outline], plan: ComparisonPlan, online: Online) -> Mode:
    """One mode that fits every annotator on every gold standard. Refuses a plan that cannot run."""
    if not 2 <= len(plan.entrants) <= MOST_ENTRANTS:
        raise DeadEnd(
            f"Choose from 2 to {MOST_ENTRANTS} annotators to compare. An annotator counts twice "
            "if you choose both its default and its tuned settings."
        )
    fitting = [fitting_modes(one.gold, one.annotators) for one in outlines]
    common = (mode for mode in _PREFERRED if all(mode in modes for modes in fitting))
    typed = all(modes[:1] == ["typed"] for modes in fitting)
    mode = plan.mode or ("typed" if typed else next(common, None))
    for name, gold, language, annotators in outlines:
        if not gold.correct:
            raise DeadEnd(
                f"“{name}” has no correct labels to score against. Choose another gold standard, "
                "or first judge annotators' suggestions on its page."
            )
        try:
            matching_for(gold, language, annotators, online, mode)
            if any(entrant.kind == "tuned" for entrant in plan.entrants):
                check(plan.options, gold)
        except UserError as error:
            raise DeadEnd(f"{name}: {error}") from None
    if not mode:
        raise DeadEnd(
            "No match mode fits all these gold standards and annotators: some give only entities, "
            "and others only phrases. Compare on one kind of gold standard at a time."
        )
    return mode
