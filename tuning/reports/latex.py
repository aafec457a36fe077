"""A table as LaTeX, to paste into a paper. No name in it can act as a command."""

import re
from collections.abc import Sequence

from tuning.reports.table import Shown, Table

# A table cannot break across pages, so a longer one is cut into several.
ROWS_A_PAGE = 36
# A column with a longer cell wraps its lines.
LONGEST_CELL = 40

_ENGLISH = ["% Compiles with pdfLaTeX or LuaLaTeX. To shrink a wide table, put in the preamble:"]
_OTHER_LETTERS = [
    "% This table has letters that English lacks. Compile it with LuaLaTeX. The two fonts below",
    "% have Cyrillic, Greek and Chinese; add a font for any other script. Put in the preamble:",
    r"%   \usepackage{fontspec}",
    r'%   \directlua{luaotfload.add_fallback("more", {"DejaVu Serif:", "WenQuanYi Micro Hei:"})}',
    r"%   \setmainfont{Latin Modern Roman}[RawFeature={fallback=more}]",
]
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # Without braces, the line break before one of these would take it as its argument.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": r"\textendash{}",
        "−": r"\textminus{}",
        "“": r"\textquotedblleft{}",
        "”": r"\textquotedblright{}",
    }
)
# TeX would join each of these pairs into another character.
_LIGATURE = re.compile(r"([-',])(?=\1)")


def latex(table: Table) -> str:
    header, rows = table.shown_header, table.shown
    columns = _columns([header, *rows], "r" if "numbers" in table.style else "l")
    lines = []
    for start in range(0, len(rows) or 1, ROWS_A_PAGE):
        caption = f"{table.title}, continued." if start else f"{table.title}. {table.hint}"
        lines += [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_escaped(caption.strip())}}}",
            # Without graphicx, the table keeps its size.
            r"\providecommand{\resizebox}[3]{#3}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\hline", _row(header), r"\hline"),
            *map(_row, rows[start : start + ROWS_A_PAGE]),
            r"\hline",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    needs = _ENGLISH if all(map(str.isascii, lines)) else _OTHER_LETTERS
    return "\n".join([*needs, r"%   \usepackage{graphicx}", *lines, ""])


def _columns(rows: Sequence[Sequence[Shown]], alignment: str) -> str:
    longest = [max(len(cell.text) for cell in column) for column in zip(*rows, strict=True)]
    return "".join(
        r"p{0.35\linewidth}" if length > LONGEST_CELL else alignment if place else "l"
        for place, length in enumerate(longest)
    )


def _row(cells: Sequence[Shown]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(cell: Shown) -> str:
    if not cell.letters:
        return _escaped(cell.text)
    interval = _escaped(cell.interval)
    return rf"{cell.text}\textsuperscript{{{cell.letters}}} {{\scriptsize ({interval})}}"


def _escaped(text: str) -> str:
    printable = "".join(c if c.isprintable() else " " for c in text)
    return _LIGATURE.sub(r"\1\\mbox{}", printable.translate(_ESCAPES))
