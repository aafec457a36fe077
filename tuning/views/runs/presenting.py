"""A tuning, arranged for its page."""

from functools import cached_property
from typing import NamedTuple

from annotators.parameters import Parameter, Settings
from tuning import wording
from tuning.charts.chart import Chart
from tuning.charts.tuning import COLOURS, calls_chart, generation_charts, sorted_curves
from tuning.costs import cost
from tuning.models.run import Tuning
from tuning.search.budget import estimate_calls
from tuning.search.options import VARIANTS
from tuning.search.result import Outcome, Result, Standing


class Setting(NamedTuple):
    parameter: Parameter
    default: str
    value: str


class Column(NamedTuple):
    name: str
    colour: str
    aim: str
    # For each measure of the summary: "best", "worst", "close", "close worst" or "".
    marks: list[str]


def setting_rows(parameters: tuple[Parameter, ...], settings: Settings) -> list[Setting]:
    return [
        Setting(one, wording.shown(one.default), wording.shown(settings[one.name]))
        for one in parameters
    ]


class Live:
    """A tuning that has not finished."""

    def __init__(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self.generations = tuning.progress.generations if tuning.progress else {}
        # Paid calls are counted as they arrive, all calls only once a generation.
        self.calls = max(tuning.progress.calls if tuning.progress else 0, tuning.calls_paid)

    @property
    def points(self) -> int:
        """Changes whenever the charts do."""
        return sum(map(len, self.generations.values()))

    @property
    def charts(self) -> list[Chart]:
        return generation_charts(self.generations)

    @cached_property
    def most_calls(self) -> int:
        run = self.tuning.run
        return estimate_calls(self.tuning.parameters, run.gold.profile.texts, run.options)

    @property
    def time_left(self) -> str:
        endpoint = self.tuning.endpoint
        if endpoint is None:
            return wording.duration(0)
        calls = max(self.most_calls - self.calls, 0)
        return cost(endpoint, calls, endpoint.calls_left_today()).time


class Finished:
    summary_titles = tuple(wording.SUMMARY.values())

    def __init__(self, tuning: Tuning, result: Result) -> None:
        self.tuning, self.result = tuning, result
        self.outcomes: dict[str, Outcome] = {"default": result.default, **result.variants}

    @property
    def verdict(self) -> str:
        return wording.verdict(self.tuning.title, self.result)

    @property
    def advice(self) -> str:
        return wording.advice(self.result)

    @property
    def scores(self) -> list[wording.MeasureRow]:
        """By default, and as recommended where that is something else."""
        gain, shown = self.result.gain, 1 if self.result.winner == "default" else 2
        both = (self.result.default.held_out, self.result.recommended.held_out)
        meaning = "Precision and recall in one score, from 0 to 1"
        if gain.measure == "fitness":
            meaning = "From −1 to 1: it rewards annotations that are not known mistakes"
        rows = [(gain.measure.capitalize(), meaning, [gain.default, gain.recommended])]
        if gain.measure != "fitness":
            rows += [
                ("Precision", "How much of what it marks is a label", [m.precision for m in both]),
                ("Recall", "How many of the labels it finds", [m.recall for m in both]),
            ]
        return [wording.MeasureRow(name, hint, values[:shown]) for name, hint, values in rows]

    @property
    def tone(self) -> str:
        return {"better": "success", "worse": "error"}.get(self.result.gain.verdict, "info")

    @property
    def reused(self) -> int:
        calls = self.result.calls
        return max(calls.search + calls.held_out - self.tuning.calls_paid, 0)

    @property
    def settings(self) -> list[Setting]:
        return setting_rows(self.tuning.parameters, self.result.recommended.parameters)

    @cached_property
    def columns(self) -> list[Column]:
        standings = [self.result.summary[measure] for measure in wording.SUMMARY]
        return [
            Column(
                name,
                COLOURS[name],
                VARIANTS.get(name, "The annotator as it comes"),
                [_mark(name, standing) for standing in standings],
            )
            for name in self.outcomes
        ]

    @property
    def parameter_rows(self) -> list[tuple[str, list[str]]]:
        return wording.parameter_rows(self.outcomes)

    @property
    def measure_rows(self) -> list[wording.MeasureRow]:
        return wording.measure_rows(self.outcomes, self.tuning.run.options.beta)

    @property
    def curves(self) -> list[Chart]:
        return sorted_curves(self.outcomes)

    @property
    def search_charts(self) -> list[Chart]:
        return generation_charts(self.result.generations)

    @property
    def calls_chart(self) -> Chart:
        return calls_chart(self.result.f1_by_calls)


def _mark(name: str, standing: Standing) -> str:
    kinds = {"best": standing.best, "close": standing.close, "worst": standing.worst}
    return " ".join(kind for kind, names in kinds.items() if name in names)
