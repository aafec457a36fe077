"""Tuning for scripts."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from annotators.core.annotator import Annotator, Spent
from annotators.core.errors import UserError
from annotators.core.version import __version__
from annotators.local.learning_annotator import LearningAnnotator
from annotators.services.chat.kind import needs_brief
from pta_site.scripting.annotators import Given, annotator_for, combining, suiting
from pta_site.scripting.installation import online
from pta_site.scripting.reading import FileName, as_gold
from pta_site.scripting.spending import capped
from tuning.comparison.systems import distinct
from tuning.gold.dataset import Dataset
from tuning.reports import answer as words
from tuning.reports import wording
from tuning.reports.per_text import TextScores, text_scores
from tuning.scoring.modes import Matching, Mode
from tuning.search.checks import check
from tuning.search.options import Genetics, Options, Preset, own_instructions, usual_variants
from tuning.search.result import Result
from tuning.workflows.annotate import TunedAnnotator
from tuning.workflows.best import Answer
from tuning.workflows.matching import matching_for, type_corrections
from tuning.workflows.pace import Pace
from tuning.workflows.saved.contents import Origin
from tuning.workflows.several import tune_several
from tuning.workflows.suiting import combines_freely
from tuning.workflows.tune import Tuned

# Hears the phase of the work, and the share of it that is done.
OnProgress = Callable[[str, float], None]
USUAL = Options()


class TuningResult(Result, frozen=True, kw_only=True):
    """Its attributes are the keys of `pta tune --json`."""

    verdict: str
    annotator: TunedAnnotator
    annotator_version: str
    options: Options
    matching: Matching
    gold_checksum: str
    version: str
    # Not in the JSON, since it depends on which replies were stored.
    usage: Spent
    # Only its calls are in the JSON, since the time differs from run to run.
    thousand_texts: Pace
    # In the JSON only on request.
    per_text: list[TextScores]
    # With several annotators: the choice among them, and each one's own result, the best first.
    answer: Answer | None = None
    annotators: dict[str, "TuningResult"] = {}

    def __repr__(self) -> str:
        return f"<TuningResult: {self.verdict}>"

    def as_json(self, per_text: bool = False) -> dict[str, Any]:
        made_by = ("annotator_version", "options", "matching", "gold_checksum", "version")
        whole = (
            wording.result_json(self.annotator.annotator.title, self)
            | {"annotator": str(self.annotator), "verdict": self.verdict}
            | {name: to_builtins(getattr(self, name)) for name in made_by}
            | {"thousand_texts": {"calls": self.thousand_texts.calls}}
        )
        if per_text:
            whole["per_text"] = to_builtins(self.per_text)
        if self.annotators:
            whole["answer"] = self.answer and words.as_json(
                self.answer, {n: n for n in self.annotators}
            )
            whole["annotators"] = {
                name: one.as_json(per_text) for name, one in self.annotators.items()
            }
        return whole


def tune(
    gold: Dataset | FileName,
    annotator: Given | Sequence[Given] | None = None,
    *,
    combine: Sequence[Given | FileName] = (),
    goal: str | None = None,
    budget: int | None = None,
    instructions: Sequence[str] = (),
    in_full: bool = False,
    seed: int = USUAL.seed,
    match: Mode | None = None,
    whole_words: bool = False,
    type_mapping: Mapping[str, str | None] | None = None,
    preset: Preset = USUAL.preset,
    variants: Sequence[str] | None = None,
    beta: float = USUAL.beta,
    reward_weight: float = USUAL.reward_weight,
    two_class: bool | None = None,
    genetics: Genetics = USUAL.genetics,
    on_progress: OnProgress = lambda phase, fraction: None,
) -> TuningResult:
    """Finds an annotator's best settings, and tests them on texts that had no say in them.

    Of a list of annotators, or without any of the built-in ones that suit, it answers with the
    best. Paid ones that fall behind are stopped early, unless each is wanted `in_full`.
    `combine` gives the learner other annotators and recorded outputs as its sources.
    What `type_mapping` does not say about an annotator's types is learned on the tuning texts.
    """
    chosen = usual_variants(preset) if variants is None else tuple(dict.fromkeys(variants))
    options = Options(
        preset,
        chosen,
        budget,
        seed,
        beta,
        reward_weight,
        two_class,
        genetics,
        goal=goal,
        instructions=own_instructions(instructions),
    )
    gold = as_gold(gold)
    check(options, gold.profile)
    made = _entrants(gold, suiting(gold) if annotator is None else annotator, combine)
    matching = matching_for(
        gold.profile, gold.language, [*made.values()], online, match, whole_words
    )
    corrections = type_corrections(type_mapping, [gold.profile], made.values(), matching.mode)
    with capped() as purse:
        paying = [each for one in made.values() for each in (one, *one.sources.values())]
        purse.parts = max(sum(map(needs_brief, paying)), 1)
        tuned, answer = tune_several(
            gold,
            made,
            matching,
            options,
            online,
            in_full=in_full,
            type_corrections=corrections,
            on_progress=on_progress,
        )
    order = answer.ranking if answer else list(tuned)
    results = {name: _result(tuned[name], gold, options) for name in order}
    first = results[order[0]]
    if len(results) == 1:
        return first
    asked = {each for one in made.values() for each in one.sources.values() or [one]}
    spent = [one.usage for one in asked]
    usage = Spent(*(sum(getattr(one, f) for one in spent) for f in Spent.__struct_fields__))
    verdict = _verdict(answer, results) if answer else first.verdict
    return replace(first, verdict=verdict, answer=answer, annotators=results, usage=usage)


def _entrants(
    gold: Dataset, given: Given | Sequence[Given], combine: Sequence[Given | FileName]
) -> dict[str, Annotator]:
    """By their titles. The sources are for the learner among them."""
    listed = [given] if isinstance(given, str) or not isinstance(given, Sequence) else given
    if not listed:
        raise UserError("Name at least one annotator to tune.")
    made = [annotator_for(one, gold) for one in listed]
    learner = next(
        (place for place, one in enumerate(made) if isinstance(one, LearningAnnotator)), 0
    )
    # Otherwise the learner combines the other free ones, as it does on the pages.
    if combine or not any(map(combines_freely, made)):
        made[learner] = combining(made[learner], combine, gold)
    return dict(zip(distinct([one.title for one in made]), made, strict=True))


def _result(tuned: Tuned, gold: Dataset, options: Options) -> TuningResult:
    made, matching, result = tuned.given, tuned.problem.matching, tuned.result
    origin = Origin(
        gold_name=gold.name,
        gold_checksum=gold.profile.checksum,
        match=matching.mode,
        seed=options.seed,
        language=gold.language,
        shaped_by=result.shaped_by,
    )
    return TuningResult(
        **asdict(wording.with_caveat(result, tuned.caveat)),
        verdict=wording.verdict(made.title, result),
        annotator=dataclasses.replace(tuned.annotator, origin=origin),
        annotator_version=made.version,
        options=replace(options, goal=result.goal),
        matching=matching,
        gold_checksum=gold.profile.checksum,
        version=__version__,
        thousand_texts=tuned.pace(),
        usage=made.usage,
        per_text=text_scores(result, gold.documents),
    )


def _verdict(answer: Answer, results: dict[str, TuningResult]) -> str:
    titles = {name: words.named(name, one) for name, one in results.items()}
    winner = results[answer.winner]
    headline = words.headline(titles[answer.winner], winner, answer)
    return " ".join([headline, *words.reasons(answer, titles, winner)])
