"""A Plotly figure as plain data, with its numbers as a table. parts/chart.html draws it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from html import escape
from typing import Any

from tuning.reports.table import Cell, Table

Trace = dict[str, Any]

# Okabe and Ito's colours, which colour-blind readers can tell apart, and a grey.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a8f98")


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    y_title: str
    traces: list[Trace]
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    hint: str = ""
    layout: dict[str, Any] = field(default_factory=dict)

    @property
    def figure(self) -> dict[str, Any]:
        axes = {
            axis: {"title": {"text": label(title)}, **self.layout.get(axis, {})}
            for axis, title in (("xaxis", self.x_title), ("yaxis", self.y_title))
        }
        return {"data": self.traces, "layout": self.layout | axes}

    @property
    def table(self) -> Table:
        # Two charts of a page can have one title.
        key = blake2b(repr((self.title, self.rows)).encode(), digest_size=6).hexdigest()
        return Table(f"chart-{key}", self.title, "", self.header, self.rows, "numbers")


def label(text: str) -> str:
    """Users' text for Plotly, which would read tags in it."""
    return escape(text, quote=False)
