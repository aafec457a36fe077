"""The columns of a spreadsheet that hold several entities or keywords in a cell."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from annotators.core.annotation import SCORE
from tuning.gold.batch import Batch, quoted, refusal
from tuning.gold.columns import LISTS
from tuning.gold.document import Label
from tuning.gold.formats.cells import BLANK, NOTHING
from tuning.gold.formats.header import Layout
from tuning.gold.formats.printed import Item, printed_list
from tuning.gold.formats.workbook import Row
from tuning.gold.names import identifiers_in
from tuning.gold.scores import cost_scores

SEPARATORS = {
    "semicolon": "Semicolons",
    "comma": "Commas",
    "bar": "Bars (|)",
    "line": "Line breaks",
    "dot": "Raised dots (·)",
    "any": "Any of these",
    "slash": "Slashes (/)",
    "none": "Nothing: each cell has one item",
}
# These separators rarely occur inside an item.
_PLAIN = {"semicolon": r"[;；]", "bar": r"\|", "line": r"\n", "dot": r"\s[·•]\s"}
# Not inside a number, as in "1,2-dichloroethane", or in a title that is spelt with underscores.
_COMMA = r"(?<!\d),(?!_)|,(?![\d_])|[，、]"
_PATTERNS = _PLAIN | {
    "comma": _COMMA,
    "any": "|".join([*_PLAIN.values(), _COMMA]),
    "slash": "/",
    "none": "(?!)",
}
_BEFORE_ID = re.compile(r",\s*(?=https?://|Q\d+\b)|\s+(?=https?://)")
_BRACKETED = re.compile(r"\[[^\[\]]*\]$|\([^()]*\)$")
_SCORED = re.compile(r"(.*\S)\s?[(:] ?(0\.\d+|1\.0+)\)?")
# If scores rise this many times and never fall, the lowest score is the best.
_TELLING_STEPS = 3


class ListColumns:
    """All the cells of a column are split in the same way, which is detected from all of them."""

    def __init__(self, layout: Layout, rows: list[Row], batch: Batch) -> None:
        self.layout, self.batch = layout, batch
        self.roles = layout.table.columns.roles
        names = zip(self.roles, layout.header or (), strict=False)
        # As under "Keyword 1" and "Keyword 2".
        numbered = sum(role in LISTS and name.strip()[-1:].isdigit() for role, name in names) > 1
        self.one_each = numbered or layout.table.columns.scored or self._texts_repeat(rows)
        self.separators: dict[int, re.Pattern[str]] = {}
        # Words without quotation marks, as spaCy prints its spans: [otter, river] or (otter,).
        self.bracketed: dict[int, bool] = {}
        steps: list[float] = []
        for index in (index for index, role in enumerate(self.roles) if role in LISTS):
            typed: list[tuple[str, str]] = []
            for place, row in rows:
                cell = _cell(row, index)
                if (items := self._whole_items(cell, index, place)) is not None:
                    scores = [item.score for item in items if item.score is not None]
                    steps += [after - before for before, after in pairwise(scores)]
                elif cell:
                    typed.append((place, cell))
            self.bracketed[index] = all(_BRACKETED.match(cell) for _, cell in typed)
            used = self._separators(typed, self.roles[index])
            self.separators[index] = re.compile("|".join(_PATTERNS[name] for name in used))
        # Programs print their best keyword first.
        self.costs = sum(step > 0 for step in steps) >= _TELLING_STEPS and min(steps) >= 0
        if self.costs:
            batch.note(
                layout.name,
                "Scores rise along each list, so PTA assumed that lower scores are better.",
            )

    def labels(self, shared: Label, place: str, row: list[str], text: str) -> Iterator[Label]:
        for index, separator in self.separators.items():
            keywords = self.roles[index] == "keywords"
            cell = _cell(row, index)
            if cell in NOTHING - BLANK and not shared.scores and cell not in re.split(r"\W", text):
                self.batch.note(place, f"{quoted(cell)} was read as an empty cell.")
                continue
            items = self._whole_items(cell, index, place)
            if items is None:
                parts = separator.split(cell[1:-1] if self.bracketed[index] else cell)
                if not keywords:
                    parts = [piece for part in parts for piece in _BEFORE_ID.split(part)]
                items = _with_scores(parts) if self.batch.output else list(map(Item, parts))
            for words, score in items:
                if (words := words.strip()) and words not in BLANK:
                    mention, entity = (words, None) if keywords else (None, words)
                    label = replace(shared, start=None, end=None, mention=mention, entity=entity)
                    yield label if score is None else replace(label, scores=self._scores(score))

    def _scores(self, score: float) -> dict[str, float]:
        return cost_scores(score) if self.costs else {SCORE: score}

    def _whole_items(self, cell: str, index: int, place: str) -> list[Item] | None:
        """The items of a cell that shows by itself where each ends."""
        if self.roles[index] != "keywords" and (ids := identifiers_in(cell)):
            return list(map(Item, ids))
        try:
            return printed_list(cell)
        except ValueError:
            if self.batch.choices.get("list_separator"):
                return None
            cause = (
                f"the list {quoted(cell)} is cut short, or contains something other than words "
                "and scores"
            )
            raise refusal(place, cause, "Write its items with semicolons between them.") from None

    def _texts_repeat(self, rows: list[Row]) -> bool:
        keys = [index for index, role in enumerate(self.roles) if role in ("text", "id")]
        texts = ({_cell(row, index) for _, row in rows} for index in keys)
        return any(len(different) * 3 <= len(rows) * 2 for different in texts)

    def _separators(self, cells: list[tuple[str, str]], role: str) -> list[str]:
        if not cells:
            return ["none"]
        chosen = self.batch.chosen("list_separator", SEPARATORS)
        names = [chosen] if chosen else self._guess(cells, role)
        for name in names:
            self.batch.report("list_separator", name)
        return names

    def _guess(self, cells: list[tuple[str, str]], role: str) -> list[str]:
        plain = [name for name in _PLAIN if any(re.search(_PLAIN[name], c) for _, c in cells)]
        if role == "entities_by_comma":
            return [*plain, "comma"]
        others = [one for one in cells if not re.search("|".join(_PLAIN.values()), one[1])]
        commas = [one for one in others if _has_open_comma(one[1])]
        settled = self.one_each or (role == "entities" and self.layout.chosen)
        slashes = [one for one in others if " / " in one[1]]
        unclear = commas or (slashes if len(slashes) * 2 > len(cells) else [])
        if settled or len(unclear) <= 3 * (len(cells) - len(others)):
            return plain or ["none"]
        if role == "keywords" and not plain and len(commas) * 2 >= len(cells):
            return ["comma"]
        place, cell = unclear[0]
        return self.batch.ask(
            "list_separator",
            f"{place}: {quoted(cell)} may be one {'keyword' if role == 'keywords' else 'entity'} "
            "or several. Choose the list separator.",
        )


def _with_scores(parts: list[str]) -> list[Item]:
    """Such as "otter (0.6)" or "otter: 0.6"."""
    found = [(part, _SCORED.fullmatch(part.strip())) for part in parts]
    return [Item(one[1], float(one[2])) if one else Item(part) for part, one in found]


def _cell(row: list[str], index: int) -> str:
    return row[index].strip() if index < len(row) else ""


def _has_open_comma(cell: str) -> bool:
    """Whether a comma could be part of an item, as in "Paris, Texas", or separate two items."""
    pieces = _BEFORE_ID.split(cell)
    return any(re.search(_COMMA, piece) and not piece.startswith("http") for piece in pieces)
