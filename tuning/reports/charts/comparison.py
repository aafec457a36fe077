"""The charts of a comparison. An annotator keeps its colour; its settings change its mark."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tuning.comparison.findings import STEPS, Findings, GoldFindings, Place, Ranking, StepName
from tuning.reports.charts.chart import PALETTE, Chart, Trace, label
from tuning.reports.table import Cell

SYMBOLS = ("circle", "square", "triangle-up", "cross")
KINDS = {"default": ("", "solid"), "tuned": ("star", "dash"), "saved": ("diamond", "dot")}
LONGEST_LABEL = 26


class Look(NamedTuple):
    colour: str
    symbol: str
    dash: str

    def marker(self) -> dict[str, object]:
        return {"color": self.colour, "symbol": self.symbol, "size": 11}


def interval_chart(findings: Findings, ranking: Ranking, title: str) -> Chart:
    looks = _looks(findings)
    traces: list[Trace] = [
        {
            "x": [place.value],
            "y": [row],
            "error_x": _bar(place, looks[place.name]) | {"thickness": 2.5, "width": 5},
            "mode": "markers",
            "marker": looks[place.name].marker(),
            "hoverinfo": "text",
            "hovertext": f"{label(place.name)}: {place.value:.3f}",
        }
        for row, place in enumerate(ranking)
    ]
    letters = [
        {
            "x": 1,
            "xref": "paper",
            "xanchor": "left",
            "y": row,
            "text": p.letters,
            "showarrow": False,
        }
        for row, p in enumerate(ranking)
    ]
    rows = {
        "tickvals": list(range(len(ranking))),
        "ticktext": [_short(place.name) for place in ranking],
        "range": [len(ranking) - 0.5, -0.5],
        "zeroline": False,
        "ticklabelstandoff": 6,
    }
    return Chart(
        title=title,
        hint="The true score very likely lies within its bar (a 95% interval). Scores that share "
        "a letter are not clearly different.",
        x_title="F1, average per text",
        y_title="",
        traces=traces,
        header=["Annotator", "F1", "Low", "High", "Groups"],
        rows=[(place.name, place.value, place.low, place.high, place.letters) for place in ranking],
        layout={
            "showlegend": False,
            "height": 80 + 36 * len(ranking),
            "margin": {"r": 16 + 9 * max(len(place.letters) for place in ranking)},
            "annotations": letters,
            "yaxis": rows,
        },
    )


def curve_chart(findings: Findings, gold: GoldFindings) -> Chart:
    micro = gold.steps[findings.main].micro
    precise, complete = ({p.name: p for p in micro[m]} for m in ("precision", "recall"))
    traces: list[Trace] = []
    rows: list[Sequence[Cell]] = []
    for name, look in _looks(findings).items():
        recall, precision = complete[name], precise[name]
        rows.append((name, "as compared", recall.value, precision.value))
        own = {"name": _short(name), "legendgroup": name, "hoverinfo": "text"}
        if curve := gold.showings[name].curve:
            settings = [f"{curve.parameter} {value:g}" for value, _, _ in curve.points]
            rows += [(name, at, *xy) for at, (_, *xy) in zip(settings, curve.points, strict=True)]
            line = {
                "x": [x for _, x, _ in curve.points],
                "y": [y for _, _, y in curve.points],
                "mode": "lines",
                "line": {"color": look.colour, "dash": look.dash, "width": 2},
                "hovertext": [label(f"{name}: {at}") for at in settings],
                "showlegend": False,
            }
            traces.append(own | line)
        if recall.value is not None and precision.value is not None:
            point = {
                "x": [recall.value],
                "y": [precision.value],
                "error_x": _bar(recall, look),
                "error_y": _bar(precision, look),
                "mode": "markers",
                "marker": look.marker(),
                "hovertext": f"{label(name)}: {recall.value:.3f}, {precision.value:.3f}",
            }
            traces.append(own | point)
    return Chart(
        title=f"Precision against recall on {gold.name}",
        hint=(
            "Up and to the right is better. The marks show the settings that were compared, with "
            "95% intervals. A line shows how that annotator's scores would change with a "
            "different threshold."
        ),
        x_title="Recall: share of all labels found",
        y_title="Precision: share of annotations right",
        traces=traces,
        header=["Annotator", "Setting", "Recall", "Precision"],
        rows=rows,
        layout={"height": 400 + 8 * len(precise), "showlegend": True},
    )


def rank_chart(findings: Findings, step: StepName) -> Chart:
    ranks, looks = findings.mean_ranks[step], _looks(findings)
    # Names must not hide each other: a system is named once, and those that rank alike in a list.
    names = defaultdict(list)
    for system, entries in groupby(findings.entries, key=lambda entry: entry.system):
        if ranked := [entry.name for entry in entries if entry.name in ranks]:
            names[ranks[ranked[0]]].append(system if ranked[1:] else ranked[0])
    traces: list[Trace] = [
        {
            "x": [x],
            "y": [y],
            "mode": "markers",
            "marker": looks[name].marker(),
            "hoverinfo": "text",
            "hovertext": f"{label(name)}: {x:.1f}, {y:.1f}",
        }
        for name, (x, y) in ranks.items()
    ]
    labels = [
        {
            "x": x,
            "y": y,
            "text": "<br>".join(map(_short, here)),
            "yanchor": "top",
            "yshift": -5,
            "showarrow": False,
        }
        for (x, y), here in names.items()
    ]
    across, up = (max(2, *values) for values in zip(*ranks.values(), strict=True))
    return Chart(
        title=f"{STEPS[step]}: average ranks",
        hint="Up and to the right is better. Stars are tuned settings, and diamonds are saved "
        "settings.",
        x_title="Average rank for precision",
        y_title="Average rank for recall",
        traces=traces,
        header=["Annotator", "Precision", "Recall"],
        rows=[(name, *point) for name, point in ranks.items()],
        layout={
            "showlegend": False,
            "height": 440,
            "annotations": labels,
            "xaxis": {"range": [across * 1.2, 1 - across * 0.2], "tickvals": _whole(across)},
            "yaxis": {"range": [up * 1.2, 1 - up * 0.1], "tickvals": _whole(up)},
        },
    )


def _looks(findings: Findings) -> dict[str, Look]:
    systems = list(dict.fromkeys(entry.system for entry in findings.entries))
    looks = {}
    for entry in findings.entries:
        turn, colour = divmod(systems.index(entry.system), len(PALETTE))
        symbol, dash = KINDS[entry.kind]
        looks[entry.name] = Look(PALETTE[colour], symbol or SYMBOLS[turn % len(SYMBOLS)], dash)
    return looks


def _bar(place: Place, look: Look) -> dict[str, object]:
    value, low, high = place.value or 0, place.low or 0, place.high or 0
    bar = {"array": [high - value], "arrayminus": [value - low], "symmetric": False}
    return {**bar, "color": look.colour, "thickness": 1, "width": 0}


def _whole(last: float) -> list[int]:
    return list(range(1, round(last) + 1))


def _short(name: str) -> str:
    """Keeps the end, which says whether it was tuned."""
    long = len(name) > LONGEST_LABEL
    return label(f"{name[: LONGEST_LABEL - 11]}…{name[-10:]}" if long else name)
