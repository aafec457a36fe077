"""A tuning's result in words, the same on pages and in the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import to_builtins

from annotators.parameters import Parameter, Settings, Value
from tuning.search.result import Outcome, Result

# Field of `Measures`: its name, and what it means.
MEASURES = {
    "gold": ("Labels", "in the gold standard, per text"),
    "annotations": ("Annotations", "that the annotator gives, per text"),
    "matched": ("Matched", "annotations that are in the gold standard"),
    "missed": ("Missed", "labels that it did not find"),
    "unknown": ("Unknown", "annotations that are not among the correct labels"),
    "known_mistakes": ("Known mistakes", "annotations labelled incorrect"),
    "precision": ("Precision", "the share of annotations that match"),
    "recall": ("Recall", "the share of labels found"),
    "f1": ("F1", "a mean of each text's F1, so it can lie below both"),
    "empty": ("Empty", "the share of texts with no match"),
}
# Field of `Genetics`, likewise.
GENETICS = {
    "population": ("First population", "Random settings that each variant starts with."),
    "survivors": ("Survivors", "The most settings that live on to the next generation."),
    "mutation_rate": ("Mutation rate", "The chance that a parameter changes at random."),
    "sample": ("Texts in the sample", "The paper's search scores a generation on so many."),
    "replaced": ("Texts replaced", "So many of those are swapped each generation."),
    "patience": ("Patience", "Stop when the best is the same for so many generations."),
    "generations": ("Most generations", "Stop after so many in any case."),
}
SUMMARY = {
    "most_annotations": "Most annotations",
    "most_matched": "Most matched",
    "least_unknown": "Least unknown",
    "least_empty": "Least empty",
    "best_recall": "Best recall",
    "best_precision": "Best precision",
    "overall": "Best overall",
}

# Below this F1, an annotator and the labels disagree on far more than they share.
LOW_SCORE = 0.2


class MeasureRow(NamedTuple):
    name: str
    meaning: str
    values: Sequence[float | str]


def verdict(title: str, result: Result) -> str:
    gain = result.gain
    default, tuned, low, high = (
        f"{value:z.3f}" for value in (gain.default, gain.recommended, gain.low, gain.high)
    )
    if result.winner == "default":
        return (
            f"Keep the default settings: {title} scores {gain.measure} {default} with them, "
            "and the search found nothing clearly better."
        )
    scores = f"With these settings {title} scores {gain.measure} {tuned} against {default}"
    endings = {
        "better": f"the gain is {low} to {high}",
        "no clear difference": f"that is no clear difference ({low} to {high})",
        "worse": f"that is worse, by {high.lstrip('-')} to {low.lstrip('-')}",
    }
    return f"{scores} by default; {endings[gain.verdict]}."


def advice(result: Result) -> str:
    """What the verdict means for the reader."""
    gain = result.gain
    if gain.measure != "fitness" and max(gain.default, gain.recommended) < LOW_SCORE:
        return (
            "That is low: this annotator and the labels seldom agree. Its mistakes show why, "
            "and another annotator may suit these texts better."
        )
    if result.winner == "default":
        return "There is nothing to change."
    if gain.verdict == "better" and gain.high < 0.01:
        return "The gain is more than luck, but too small to notice."
    return {
        "better": "The gain is more than luck, so use them for texts like these.",
        "no clear difference": "That may be luck. More texts or more effort may settle it.",
        "worse": "Keep the default settings.",
    }[gain.verdict]


def result_json(title: str, result: Result, caveat: str) -> dict[str, Any]:
    """For scripts: all but what only later runs and the charts of single texts need."""
    whole: dict[str, Any] = to_builtins(result)
    for outcome in (whole["default"], whole["recommended"], *whole["variants"].values()):
        del outcome["curves"]
    del whole["shaped_by"], whole["folds"]
    whole["notes"] = [*filter(None, [caveat]), *result.notes]
    return {"verdict": verdict(title, result), "held_out_texts": result.held_out_texts, **whole}


def shown(value: Value) -> str:
    """A parameter's value, as it is typed into the annotator."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def settings_line(settings: Settings) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in settings.items())


def changes_line(settings: Settings, parameters: Sequence[Parameter]) -> str:
    changed = {p.name: settings[p.name] for p in parameters if settings[p.name] != p.default}
    return settings_line(changed) or "Nothing changed"


def parameter_rows(outcomes: Mapping[str, Outcome]) -> list[tuple[str, list[str]]]:
    """With `measure_rows`, the paper's Tables 5 to 8: a value for each outcome."""
    return [
        (name, [shown(outcome.parameters[name]) for outcome in outcomes.values()])
        for name in outcomes["default"].parameters
    ]


def measure_rows(outcomes: Mapping[str, Outcome], beta: float) -> list[MeasureRow]:
    measures = MEASURES | ({} if beta == 1 else {"f_beta": (f"F{beta:g}", "F1 with your weight")})
    rows = []
    for field, (name, meaning) in measures.items():
        values = [getattr(outcome.held_out, field) for outcome in outcomes.values()]
        if field == "empty":
            rows.append(MeasureRow(name, meaning, [f"{share:.1%}" for share in values]))
        elif field != "known_mistakes" or any(values):
            rows.append(MeasureRow(name, meaning, values))
    return rows


def duration(seconds: float) -> str:
    """An estimate, no more exact than it deserves."""
    if seconds < 60:
        return "under a minute"
    count, unit = round(seconds / 60), "minute"
    if count >= 90:
        count, unit = round(seconds / 3600), "hour"
    return f"about {count} {unit}{'s' * (count != 1)}"
