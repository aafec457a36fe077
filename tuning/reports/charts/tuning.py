"""The charts of a tuning, live and finished."""

from collections.abc import Mapping, Sequence

from tuning.reports.charts.chart import PALETTE, Chart, Trace
from tuning.reports.table import Cell
from tuning.search.options import VARIANTS
from tuning.search.result import Generation, Outcome

COLOURS = dict(zip([*VARIANTS, "default"], PALETTE, strict=True))
CURVES = {"recall": "Recall", "precision": "Precision", "f1": "F1"}


def generation_charts(generations: Mapping[str, Sequence[Generation]]) -> list[Chart]:
    if not any(generations.values()):
        return []
    return [
        _by_generation(
            generations,
            "fitness",
            "Fitness",
            "Fitness is how well settings meet a variant's own aim. Solid lines show the best "
            "settings of each generation, and dotted lines show the average.",
        ),
        _by_generation(
            generations,
            "f1",
            "F1",
            "F1 scores the same settings from 0 to 1. It is measured here on the tuning texts, "
            "so expect it to be a little lower on new texts.",
        ),
    ]


def sorted_curves(outcomes: Mapping[str, Outcome]) -> list[Chart]:
    return [_sorted_curve(outcomes, measure, title) for measure, title in CURVES.items()]


def calls_chart(f1_by_calls: Sequence[tuple[int, float]]) -> Chart:
    trace = _line("direct", [calls for calls, _ in f1_by_calls], [f1 for _, f1 in f1_by_calls])
    trace |= {"name": "best so far", "mode": "lines+markers"}
    trace["line"] |= {"color": PALETTE[0], "shape": "hv"}
    return Chart(
        title="F1 as more calls were made",
        hint="The score of the best settings found so far, on the tuning texts used so far.",
        x_title="Annotator calls",
        y_title="F1 on the tuning texts",
        traces=[trace],
        header=["Calls", "F1"],
        rows=f1_by_calls,
        layout={"xaxis": {"rangemode": "tozero"}, "yaxis": {"rangemode": "tozero"}},
    )


def _by_generation(
    generations: Mapping[str, Sequence[Generation]], measure: str, title: str, hint: str
) -> Chart:
    traces: list[Trace] = []
    rows: list[Sequence[Cell]] = []
    for variant, history in generations.items():
        numbers = range(1, len(history) + 1)
        best = [getattr(one, f"best_{measure}") for one in history]
        mean = [getattr(one, f"mean_{measure}") for one in history]
        dotted = _line(variant, numbers, mean)
        dotted |= {"name": f"{variant}, average", "showlegend": False}
        dotted["line"] |= {"dash": "dot", "width": 1.5}
        solid = _line(variant, numbers, best) | {"mode": "lines+markers", "marker": {"size": 4}}
        traces += [solid, dotted]
        rows += [(variant, *row) for row in zip(numbers, best, mean, strict=True)]
    longest = max(map(len, generations.values()))
    return Chart(
        title=f"{title} per generation",
        hint=hint,
        x_title="Generation",
        y_title=title,
        traces=traces,
        header=["Variant", "Generation", "Best", "Average"],
        rows=rows,
        layout={"xaxis": {"dtick": 1} if longest < 10 else {}, "showlegend": True, "height": 380},
    )


def _sorted_curve(outcomes: Mapping[str, Outcome], measure: str, title: str) -> Chart:
    shares = (10, 25, 50, 75, 90)
    traces = []
    rows: list[Sequence[Cell]] = []
    for name, outcome in outcomes.items():
        scores = outcome.curves[measure]
        # A step curve needs only the places where it rises, and its end.
        rises = [i for i, score in enumerate(scores) if not i or score != scores[i - 1]]
        x = [100 * i / len(scores) for i in rises] + [100]
        trace = _line(name, x, [scores[i] for i in rises] + scores[-1:])
        trace["line"] |= {"shape": "hv", "dash": "dash" if name == "default" else "solid"}
        traces.append(trace)
        rows.append([name, *(scores[len(scores) * share // 100] for share in shares)])
    return Chart(
        title=f"{title} of each text",
        x_title="Test texts, worst to best (%)",
        y_title=title,
        # The default comes last, so that no variant hides it.
        traces=traces[::-1],
        header=["Settings", *(f"At {share}%" for share in shares)],
        rows=rows,
        layout={"yaxis": {"range": [-0.03, 1.03]}, "showlegend": False, "height": 280},
    )


def _line(name: str, x: Sequence[float], y: Sequence[float]) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "legendgroup": name,
        "x": [round(value, 2) for value in x],
        "y": [round(value, 4) for value in y],
        "line": {"color": COLOURS[name], "width": 2},
    }
