"""The chart of an annotator that learns."""

from annotators.core.english import capitalised
from tuning.reports import learning as words
from tuning.reports.charts.chart import PALETTE, Chart
from tuning.search.learned import Learning


def learning_curve(learning: Learning) -> Chart:
    measure = words.measure(learning)
    trace = {
        "type": "scatter",
        "mode": "lines+markers",
        "name": measure,
        "x": [point.texts for point in learning.curve],
        "y": [round(words.score(learning, point), 4) for point in learning.curve],
        "line": {"color": PALETTE[0], "width": 2},
    }
    return Chart(
        title=f"{capitalised(measure)} against the number of labelled texts",
        hint="Each point is scored on the same test texts.",
        x_title="Labelled texts that it learned from",
        y_title=f"{capitalised(measure)} on the test texts",
        traces=[trace],
        header=["Texts", "F1", "Micro F1"],
        rows=[(point.texts, point.f1, point.micro_f1) for point in learning.curve],
        layout={"xaxis": {"rangemode": "tozero"}, "yaxis": {"rangemode": "tozero"}, "height": 300},
    )
