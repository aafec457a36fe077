"""Precision against recall: the choices that the filters offer, and the one that was made."""

from collections.abc import Sequence

from tuning.reports.charts.chart import PALETTE, Chart, Trace
from tuning.reports.table import Cell
from tuning.reports.wording import found_name
from tuning.search.result import Result


def trade_off_chart(result: Result) -> Chart | None:
    """None where the filters offer no choice."""
    if len(result.trade_off) < 2:
        return None
    curve = "Other filter settings (tuning texts)"
    rows: list[Sequence[Cell]] = []
    traces = [_trace(curve, result.trade_off, "lines", line={"color": PALETTE[0], "width": 2})]
    tested = [("Default", result.default, {"color": PALETTE[-1], "symbol": "circle", "size": 11})]
    if name := found_name(result):
        tested += [(name, result.recommended, {"color": PALETTE[1], "symbol": "star", "size": 15})]
    for name, outcome, marker in tested:
        if scores := outcome.held_out.micro:
            point = scores.recall, scores.precision
            traces.append(_trace(f"{name} (test texts)", [point], "markers", marker=marker))
            rows.append((f"{name} (test texts)", *point))
    if target := result.target:
        level = target.level
        ends = (
            [(0, level), (1, level)] if target.measure == "precision" else [(level, 0), (level, 1)]
        )
        traces.append(
            _trace("Your goal", ends, "lines", line={"color": PALETTE[2], "dash": "dash"})
        )
    axis = {"range": [-0.02, 1.03], "tickformat": ".0%"}
    return Chart(
        title="Precision against recall",
        hint="Keeping more annotations finds more labels, but more of the annotations are wrong. "
        "The line shows what other settings score on the tuning texts. The marks show the scores "
        "on the test texts.",
        x_title="Labels found (recall)",
        y_title="Annotations right (precision)",
        traces=traces,
        header=["Settings", "Recall", "Precision"],
        rows=rows + [(curve, *point) for point in result.trade_off],
        layout={"xaxis": axis, "yaxis": axis, "showlegend": True, "height": 400},
    )


def _trace(name: str, points: Sequence[tuple[float, float]], mode: str, **style: object) -> Trace:
    x, y = ([round(point[axis], 4) for point in points] for axis in (0, 1))
    return {"type": "scatter", "mode": mode, "name": name, "x": x, "y": y, **style}
