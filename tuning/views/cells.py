"""Writes a table's cells as HTML. This is much faster than a loop in a template."""

from html import escape

from django.utils.safestring import SafeString

from tuning.reports.table import Shown, Table

ROW, COLUMN = ' scope="row"', ' scope="col"'


def table_cells(table: Table) -> SafeString:
    header = table.shown_header
    # On a phone, the cells of such a table stand below each other, each after its column's name.
    labelled = "labelled" in table.style
    labels = [f' data-label="{escape(one.text)}"' if labelled else "" for one in header[1:]]
    lines = []
    for heading, *cells in table.shown:
        rest = "".join(_cell("td", *pair) for pair in zip(labels, cells, strict=True))
        lines.append(f"<tr>{_cell('th', ROW, heading)}{rest}</tr>")
    top = "".join(_cell("th", COLUMN, cell) for cell in header)
    return SafeString(f"<thead><tr>{top}</tr></thead><tbody>{''.join(lines)}</tbody>")


def _cell(tag: str, attributes: str, cell: Shown) -> str:
    html = escape(cell.text)
    if cell.code:
        html = f"<code>{html}</code>"
    if cell.link:
        html = f'<a href="{escape(cell.link)}">{html}</a>'
    if cell.colour:
        swatch = f'<span class="swatch" style="background: {cell.colour}"></span>'
        html = f'<span class="nowrap">{swatch}{html}</span>'
    if cell.badge:
        html += f' <span class="badge">{escape(cell.badge)}</span>'
    if cell.letters:
        html += f" <sup>{cell.letters}</sup>"
    if hint := cell.hint or cell.interval:
        html += f'<span class="hint">{escape(hint)}</span>'
    if cell.bar:
        html += f'<span class="{cell.bar}" style="--share: {cell.number:.0%}"></span>'
    if cell.tone:
        attributes += f' class="{cell.tone}"'
    return f"<{tag}{attributes}>{html}</{tag}>"
