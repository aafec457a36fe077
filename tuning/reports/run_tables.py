"""The tables of a tuning's result."""

from collections.abc import Mapping, Sequence

from annotators.core.english import capitalised
from annotators.core.parameters import Parameter, Settings, Value, defaults, typed
from tuning.reports import wording
from tuning.reports.charts.tuning import COLOURS
from tuning.reports.table import Cell, Shown, Table, shown
from tuning.scoring.types import TypeCounts
from tuning.search.goal import MACRO, MICRO
from tuning.search.result import Outcome, Result


def outcomes_of(result: Result) -> dict[str, Outcome]:
    return {"default": result.default, **result.variants}


def scores_table(result: Result) -> Table:
    """By default, and with the settings found where those are others."""
    gain = result.gain
    outcomes = (result.default.held_out, result.recommended.held_out)
    both = [one if result.goal == MACRO else one.micro or one for one in outcomes]
    meaning = "Precision and recall in one score, from 0 (worst) to 1 (best)"
    if gain.measure == "fitness":
        meaning = "A score from −1 to 1 that rewards annotations that are not known mistakes"
    scores = [(capitalised(gain.measure), meaning, [gain.default, gain.recommended])]
    if result.target:
        scores = []
    if gain.measure != "fitness":
        scores += [
            (
                "Precision",
                "The share of its annotations that are right",
                [m.precision for m in both],
            ),
            ("Recall", "The share of your labels that it finds", [m.recall for m in both]),
        ]
    bars = {"Default": "bar"}
    if found := wording.found_name(result):
        bars[found] = "bar tuned" if result.decision.action == "use" else "bar"
    rows = [
        [
            Shown(name, hint=hint),
            *(shown(v)._replace(bar=bar) for v, bar in zip(values, bars.values(), strict=False)),
        ]
        for name, hint, values in scores
    ]
    return Table("scores", "Scores", "", ["Score", *bars], rows, "numbers paired")


def settings_table(
    parameters: Sequence[Parameter], others: Mapping[str, Settings], advised: str
) -> Table:
    """The default, and the others under their names. `advised` names the column to use."""
    columns = {"Default": defaults(parameters), **others}
    rows = []
    for one in parameters:
        row = [Shown(one.name, hint=one.label, code=True)]
        for name, settings in columns.items():
            value = settings.get(one.name, one.default)
            tone = "info" if name == advised and value != one.default else ""
            row.append(_setting(value, one.shown(value))._replace(tone=tone))
        rows.append(row)
    return Table("settings", "Settings", "", ["Setting", *columns], rows, "numbers paired")


def types_table(types: Mapping[str, TypeCounts]) -> Table:
    hint = (
        "The counts are totals for all the texts. An annotation with the wrong type counts "
        "twice: as unmatched under its own type, and as missed under the label's type."
    )
    header = ["Type", "Matched", "Unmatched", "Missed", "Precision", "Recall", "F1"]
    rows: list[list[Cell]] = [
        [name, one.tp, one.fp, one.fn, one.scores.precision, one.scores.recall, one.scores.f1]
        for name, one in types.items()
    ]
    return Table("types", "Scores for each type", hint, header, rows)


def standings_table(result: Result) -> Table:
    """The paper's Table 9, with the overall row first."""
    hint = (
        "This table shows which variant did best and worst on each measure. An “unmatched” "
        "annotation matches no label. In an “empty” text, no annotation matches a label. A "
        "variant that “may be as good” is behind the best by so little that the difference may "
        "be chance."
    )
    if result.goal == MICRO:
        hint += " Precision and recall are averages over the texts here."
    rows = []
    for measure in sorted(wording.SUMMARY, key=lambda measure: measure != "overall"):
        one = result.summary[measure]
        best, close, worst = (
            ", ".join(map(capitalised, names)) or "–" for names in (one.best, one.close, one.worst)
        )
        rows.append([Shown(wording.SUMMARY[measure]), Shown(best), Shown(close), Shown(worst)])
    header = ["Measure", "Best (+)", "May be as good", "Worst (−)"]
    return Table("standings", "Best and worst", hint, header, rows, "stacked labelled")


def measures_table(result: Result, beta: float) -> Table:
    """The paper's Tables 5 to 8."""
    outcomes = outcomes_of(result)
    rows: list[list[Cell]] = []
    for name in result.default.parameters:
        values = [one.parameters[name] for one in outcomes.values()]
        rows.append([Shown(name, code=True), *(_setting(v, typed(v)) for v in values)])
    rows += [
        [Shown(row.name, hint=row.meaning), *row.values]
        for row in wording.measure_rows(outcomes, beta)
    ]
    header = [Shown("Setting or measure")]
    header += [Shown(capitalised(name), colour=COLOURS[name]) for name in outcomes]
    return Table("measures", "Settings and scores of each variant", "", header, rows)


def _setting(value: Value, text: str) -> Shown:
    """A spreadsheet gets a number as a number, unless it stands for a name."""
    if isinstance(value, bool | str) or text != typed(value):
        return Shown(text)
    return Shown(text, value)
