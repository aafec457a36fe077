"""A table as plain data. parts/table.html shows it, and its downloads are made from the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tuning.comparison.findings import Place
from tuning.gold.csv_writer import csv_text

Plain = str | int | float | None


class Shown(NamedTuple):
    """A cell with all that a page shows of it."""

    text: str
    # The number that the text stands for, which a CSV file has in full.
    number: float | None = None
    letters: str = ""
    interval: str = ""
    # Only pages show the rest. `tone` is a class of the stylesheet, and `colour` is as in charts.
    hint: str = ""
    tone: str = ""
    colour: str = ""
    badge: str = ""
    link: str = ""
    code: bool = False
    # The classes of a bar that is as long as the number.
    bar: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.interval}) {self.letters}" if self.letters else self.text


Cell = Plain | Place | Shown


@dataclass(frozen=True)
class Table:
    # Its name in the addresses of its downloads.
    key: str
    title: str
    hint: str
    header: Sequence[str | Shown]
    # The first cell of a row is its heading.
    rows: Sequence[Sequence[Cell]]
    # Classes of the stylesheet. Without "numbers", the cells are words and align to the left.
    style: str = "numbers scores"

    @property
    def shown_header(self) -> list[Shown]:
        return [shown(cell) for cell in self.header]

    @property
    def shown(self) -> list[list[Shown]]:
        return [[shown(cell) for cell in row] for row in self.rows]

    def csv(self) -> str:
        """A score's interval and letters get columns of their own."""
        scored = [
            any(isinstance(row[column], Place) for row in self.rows)
            for column in range(len(self.header))
        ]
        header = [
            name.text + ending
            for name, wide in zip(self.shown_header, scored, strict=True)
            for ending in (("", ", low", ", high", ", groups") if wide else ("",))
        ]
        rows = [
            [part for pair in zip(row, scored, strict=True) for part in _spread(*pair)]
            for row in self.rows
        ]
        return csv_text([header, *rows])


def shown(cell: Cell) -> Shown:
    if isinstance(cell, Shown):
        return cell
    if isinstance(cell, Place) and cell.value is not None:
        interval = f"{cell.low:.2f}–{cell.high:.2f}"
        tone = "success" if 0 in cell.groups else ""
        return Shown(f"{cell.value:.3f}", cell.value, cell.letters, interval, tone=tone)
    if cell is None or isinstance(cell, Place):
        return Shown("–")
    if isinstance(cell, str):
        return Shown(cell)
    return Shown(f"{cell:z.3f}" if isinstance(cell, float) else f"{cell:,}", cell)


def _spread(cell: Cell, wide: bool) -> Iterator[Plain]:
    if isinstance(cell, Place):
        yield from (cell.value, cell.low, cell.high, cell.letters)
        return
    if isinstance(cell, Shown):
        cell = cell.text if cell.number is None else cell.number
    yield from [cell, None, None, None] if wide else [cell]
