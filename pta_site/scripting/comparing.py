"""Comparing for scripts."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike

from msgspec import Struct

from annotators.core.errors import UserError
from annotators.core.version import __version__
from annotators.knowledge.type_mapping import checked
from pta_site.scripting.annotators import Given, annotator_for
from pta_site.scripting.installation import online
from pta_site.scripting.reading import FileName, as_gold, as_output
from pta_site.scripting.spending import capped
from pta_site.scripting.tuning import OnProgress
from tuning.comparison.findings import Findings
from tuning.comparison.plan import USUAL_TEXTS, ComparisonPlan, Entrant
from tuning.comparison.study import Watcher
from tuning.comparison.systems import System, recorded_system
from tuning.gold.dataset import Dataset
from tuning.reports.comparison.sentences import verdict
from tuning.scoring.modes import Mode
from tuning.search.options import BUDGETS
from tuning.workflows import compare as workflow
from tuning.workflows.annotate import TunedAnnotator


class Ranked(Struct, frozen=True):
    name: str
    f1: float | None
    # Those that share a letter cannot be told apart.
    groups: str
    low: float | None
    high: float | None


class ComparisonResult(Struct, frozen=True):
    """Its attributes are the keys of `pta compare --json`."""

    ranking: list[Ranked]
    verdict: str
    match: Mode
    texts: int
    version: str
    findings: Findings

    def __repr__(self) -> str:
        return f"<ComparisonResult: {self.verdict}>"


class _Reporter(Watcher):
    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress

    def report(self, phase: str, fraction: float) -> None:
        self._on_progress(phase, fraction)


def compare(
    gold: Dataset | FileName | Sequence[Dataset | FileName],
    annotators: Mapping[str, Given | TunedAnnotator | Sequence[Dataset]],
    *,
    tuned: Sequence[str] = (),
    texts: int | None = None,
    match: Mode | None = None,
    whole_words: bool = False,
    type_mapping: Mapping[str, str | None] | None = None,
    budget: int = BUDGETS["quick"],
    seed: int = 0,
    on_progress: OnProgress = lambda phase, fraction: None,
) -> ComparisonResult:
    """Ranks the annotators at their defaults, and those named in `tuned` also after a tuning.

    With several gold standards, a recorded system is the list of its outputs. One that was tuned
    before enters at its settings, and no text that shaped it is scored.
    """
    golds = [as_gold(gold)] if isinstance(gold, Dataset | str | PathLike) else [*map(as_gold, gold)]
    if not golds or not isinstance(annotators, Mapping):
        raise UserError('Give a gold standard, and annotators by name: {"RAKE": "rake", ...}.')
    if texts is not None and texts < 1:
        raise UserError("The number of texts to score must be at least 1.")
    tuned = [tuned] if isinstance(tuned, str) else tuned
    if strangers := [name for name in tuned if name not in annotators]:
        raise UserError(
            f"“{strangers[0]}” is listed for tuning, but it is not one of the annotators."
        )
    systems: dict[str, System] = {}
    entrants = {name: Entrant.at_default(name) for name in annotators}
    for name, given in annotators.items():
        if isinstance(given, TunedAnnotator):
            if name in tuned or given.annotator.recorded:
                raise UserError(
                    f"“{name}” has been tuned already. It can be compared only as it is, and only "
                    "if it needs no recorded output. Otherwise give the annotator or output itself."
                )
            entrants[name] = Entrant(
                name,
                name,
                "saved",
                given.settings,
                given.origin.shaped_by,
                type_mapping=given.type_mapping,
            )
            given = given.annotator
        if isinstance(given, Dataset | Sequence) and not isinstance(given, str):
            outputs = [given] if isinstance(given, Dataset) else given
            systems[name] = recorded_system(name, [as_output(one, golds[0]) for one in outputs])
        else:
            systems[name], texts = partial(annotator_for, given), texts or USUAL_TEXTS
    entered = [*entrants.values(), *map(Entrant.tuned_now, tuned)]
    plan = ComparisonPlan(
        entered, texts, match, whole_words, budget, seed, checked(type_mapping or {}, None)
    )
    return compare_as_planned(golds, systems, plan, on_progress)


def compare_as_planned(
    golds: Sequence[Dataset],
    systems: Mapping[str, System],
    plan: ComparisonPlan,
    on_progress: OnProgress,
) -> ComparisonResult:
    with capped():
        findings = workflow.compare(golds, systems, plan, online, _Reporter(on_progress))
    ranking = [Ranked(p.name, p.value, p.letters, p.low, p.high) for p in findings.overall]
    return ComparisonResult(
        ranking, verdict(findings), findings.mode, findings.scored, __version__, findings
    )
