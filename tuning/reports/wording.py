"""A tuning's result in words, the same on pages and in the terminal."""

from collections.abc import Mapping, Sequence
from math import floor
from typing import Any, NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from annotators.core.english import counted
from annotators.core.parameters import Parameter, Settings, typed
from tuning.reports import learning
from tuning.scoring.measures import Scores
from tuning.search.decision import Lead
from tuning.search.goal import MACRO, MICRO, Target, target_of
from tuning.search.result import OnTuningTexts, Outcome, Result

# Field of `Measures`: its name, and what it means.
MEASURES = {
    "gold": ("Labels", "in the gold standard, per text"),
    "annotations": ("Annotations", "that the annotator makes, per text"),
    "matched": ("Matched", "annotations that match a label, per text"),
    "missed": ("Missed", "labels that no annotation matches, per text"),
    "unknown": ("Unmatched", "annotations that match no label, per text"),
    "known_mistakes": ("Known mistakes", "unmatched annotations that you marked as incorrect"),
    "precision": ("Precision", "the share of the annotations that match a label"),
    "recall": ("Recall", "the share of the labels that were found"),
    "f1": ("F1", "precision and recall in one score, averaged over the texts"),
    "empty": ("Empty", "the share of the texts in which no annotation matches a label"),
}
# Field of `Genetics`: its name, and what it means.
GENETICS = {
    "population": (
        "First population",
        "How many random sets of settings each variant starts with.",
    ),
    "survivors": ("Survivors", "The most sets of settings that are kept for the next generation."),
    "mutation_rate": (
        "Mutation rate",
        "The chance, from 0 to 1, that a setting is changed at random.",
    ),
    "sample": (
        "Texts in the sample",
        "How many texts each generation is scored on. Only the paper's search uses this.",
    ),
    "replaced": ("Texts replaced", "How many texts of the sample are replaced in each generation."),
    "patience": (
        "Patience",
        "The search stops after this many generations without an improvement.",
    ),
    "generations": ("Most generations", "The search never runs for more generations than this."),
}
SUMMARY = {
    "most_annotations": "Most annotations",
    "most_matched": "Most matched",
    "least_unknown": "Fewest unmatched",
    "least_empty": "Fewest empty texts",
    "best_recall": "Best recall",
    "best_precision": "Best precision",
    "overall": "Best overall",
}
BALANCES = {
    MACRO: "the best balance, with every text counting the same (F1)",
    MICRO: "the best balance, with every annotation counting the same (micro F1)",
}
TARGETS = {
    "precision": "at least {} of the annotations are right",
    "recall": "at least {} of the labels are found",
}

# Below this F1, an annotator and the labels disagree on far more than they share.
LOW_SCORE = 0.2
FIT_KEPT = (
    "The new annotator does not replace it, because your current one learned from texts that "
    "this run did not have, or scored higher on the same texts."
)


class MeasureRow(NamedTuple):
    name: str
    meaning: str
    values: Sequence[float | str]


def verdict(title: str, result: Result) -> str:
    """What to do, and why."""
    return " ".join([result.decision.headline, *reasons(title, result)])


def reasons(title: str, result: Result) -> list[str]:
    """The evidence for the decision, the most important first."""
    kept = [FIT_KEPT] if result.learning and result.current else []
    if result.target:
        return kept + _against_target(title, result, result.target)
    if result.learning:
        return kept + learning.reasons(title, result)
    sentences = [_against_default(title, result), _against_current(result)]
    if result.decision.action != "use":
        sentences.reverse()
    return list(filter(None, sentences))


def goal_in_words(goal: str) -> str:
    if target := target_of(goal):
        return TARGETS[target.measure].format(f"{100 * target.level:g}%")
    return BALANCES[goal]


def right_and_found(scores: Scores) -> str:
    right, found = _percent(scores.precision), _percent(scores.recall)
    return f"{right} of its annotations are right and it finds {found} of the labels"


def _percent(share: float) -> str:
    """Rounded down, so that a near miss does not read as the goal."""
    return f"{floor(round(share * 1000, 6)) / 10:g}%"


def _against_target(title: str, result: Result, target: Target) -> list[str]:
    default, found = result.default.held_out.micro, result.recommended.held_out.micro
    assert default
    assert found
    settings = "the default settings" if result.winner == "default" else "the settings found"
    sentences = [
        f"Your goal was: {goal_in_words(result.goal)}.",
        f"When {title} is tested with {settings}, {right_and_found(found)}.",
        target_outcome(target, found, result.tuning),
    ]
    if result.winner != "default":
        sentences.append(f"With the default settings, {right_and_found(default)}.")
    return sentences


def target_outcome(target: Target, tested: Scores, tuning: OnTuningTexts | None) -> str:
    reached = getattr((tuning.micro if tuning else tested), target.measure)
    if reached < target.level:
        return f"The highest {target.measure} reached on the tuning texts was {_percent(reached)}."
    if getattr(tested, target.measure) >= target.level:
        return "That meets your goal."
    return (
        "The goal was met on the tuning texts but missed in the test, so do not rely on it. "
        "Label more texts and run again to find out."
    )


def _against_default(title: str, result: Result) -> str:
    gain = result.gain
    default, tuned, low, high = _figures(gain.default, gain.recommended, gain.low, gain.high)
    if result.winner == "default":
        return (
            f"{title} scores {gain.measure} {default} with its default settings, and the search "
            "found nothing clearly better."
        )
    subject = "these settings" if result.decision.action == "use" else "the best settings found"
    scores = f"With {subject}, {title} scores {gain.measure} {tuned}, compared with {default}"
    endings = {
        "better": f"The true gain is very likely between {low} and {high}",
        "no clear difference": f"There is no clear difference: the true gain is between {low} and "
        f"{high}",
        "worse": f"That is worse, by between {high.lstrip('-')} and {low.lstrip('-')}",
    }
    return f"{scores} with the default settings. {endings[gain.verdict]}."


def _against_current(result: Result) -> str:
    current, action = result.current, result.decision.action
    if not current:
        return ""
    if current.parameters == result.recommended.parameters and action != "keep default":
        return "The search found the same settings that you already have."
    better = result.gain.verdict == "better"
    lead = current.recommended if better else current.default
    if lead:
        return _lead(
            result, current.texts, lead, "the new settings" if better else "the default settings"
        )
    if action == "use":
        return "They replace your earlier settings, which were never shown to beat the default."
    return (
        "This run could not test your current settings fairly, so it does not replace them. A "
        "fair test needs at least five texts that were not used to choose them, and the "
        "annotator must still offer those settings."
    )


def _lead(result: Result, texts: int, lead: Lead, other: str) -> str:
    own, theirs, low, high = _figures(lead.current, lead.other, lead.low, lead.high)
    kept = result.decision.action == "keep current"
    return (
        f"On {counted(texts, 'text')} not used to choose either of them, your "
        f"{'current' if kept else 'earlier'} settings score {result.gain.measure} {own} and "
        f"{other} score {theirs}. The difference is between {low} and "
        f"{high}{', so a change may not help' if kept else ''}."
    )


def _figures(*values: float) -> list[str]:
    return [f"{value:z.3f}" for value in values]


def advice(result: Result) -> str:
    """What else the reader should know of the scores, if anything."""
    gain, action = result.gain, result.decision.action
    if result.target:
        return ""
    if gain.measure != "fitness" and max(gain.default, gain.recommended) < LOW_SCORE:
        if result.learning:
            return (
                "That score is low. Look at the mistakes to see why. Labelling more texts "
                "usually helps."
            )
        return (
            "That score is low: this annotator rarely agrees with your labels. Look at the "
            "mistakes to see why. Another annotator may suit these texts better."
        )
    if result.learning:
        return ""
    if action == "use" and gain.high < 0.01:
        return "The gain is unlikely to be chance, but it is too small to notice."
    if action == "use":
        return "A gain this large is unlikely to be chance."
    if gain.verdict == "no clear difference" and gain.recommended > gain.default:
        return "The gain may be chance. Label more texts and run again to find out."
    return ""


def found_name(result: Result) -> str | None:
    """What tables call the search's choice. None where that is the default."""
    if result.winner == "default":
        return None
    return "Recommended" if result.decision.action == "use" else "Best found"


def with_caveat(result: Result, caveat: str) -> Result:
    """Pages show the caveat apart, and scripts get it as the first note."""
    return replace(result, notes=[caveat, *result.notes]) if caveat else result


def result_json(title: str, result: Result) -> dict[str, Any]:
    """The result for scripts, without the data that only later runs and charts need."""
    left_out = ("shaped_by", "folds", "counts")
    kept = [name for name in Result.__struct_fields__ if name not in left_out]
    whole: dict[str, Any] = to_builtins({name: getattr(result, name) for name in kept})
    for outcome in (whole["default"], whole["recommended"], *whole["variants"].values()):
        del outcome["curves"]
    return {
        "decision": to_builtins(result.decision),
        "verdict": verdict(title, result),
        "held_out_texts": result.held_out_texts,
        "out_of_reach": result.out_of_reach,
        "type_mapping": result.type_mapping,
        **whole,
    }


def settings_line(settings: Settings) -> str:
    return ", ".join(f"{name} = {typed(value)}" for name, value in settings.items())


def changes_line(settings: Settings, parameters: Sequence[Parameter], learned: bool) -> str:
    changed = {p.name: settings[p.name] for p in parameters if settings[p.name] != p.default}
    changes = ["Learned from your labels" * learned, settings_line(changed)]
    return "; ".join(filter(None, changes)) or "Nothing changed"


def parameter_rows(outcomes: Mapping[str, Outcome]) -> list[tuple[str, list[str]]]:
    """With `measure_rows`, the paper's Tables 5 to 8: a value for each outcome."""
    return [
        (name, [typed(outcome.parameters[name]) for outcome in outcomes.values()])
        for name in outcomes["default"].parameters
    ]


def measure_rows(outcomes: Mapping[str, Outcome], beta: float) -> list[MeasureRow]:
    measures = MEASURES | (
        {}
        if beta == 1
        else {"f_beta": (f"F{beta:g}", "like F1, with the weight that you gave to recall")}
    )
    rows = []
    for field, (name, meaning) in measures.items():
        values = [getattr(outcome.held_out, field) for outcome in outcomes.values()]
        if field == "empty":
            rows.append(MeasureRow(name, meaning, [f"{share:.1%}" for share in values]))
        elif field != "known_mistakes" or any(values):
            rows.append(MeasureRow(name, meaning, values))
    if micros := [one.held_out.micro for one in outcomes.values() if one.held_out.micro]:
        for field in ("precision", "recall", "f1"):
            name = f"Micro {field.replace('f1', 'F1')}"
            values = [getattr(one, field) for one in micros]
            rows.append(MeasureRow(name, "counted over all the texts together", values))
    return rows


def duration(seconds: float) -> str:
    """Rounded to minutes or hours, because it is only an estimate."""
    if seconds < 60:
        return "under a minute"
    count, unit = round(seconds / 60), "minute"
    if count >= 90:
        count, unit = round(seconds / 3600), "hour"
    return f"about {counted(count, unit)}"
