"""Filters that every template has."""

from collections.abc import Iterable, Sequence
from html import escape

from django.template import Library
from django.utils.safestring import SafeString

from annotators.entities import entity_name
from tuning.wording import settings_line

register = Library()
register.filter("entity", entity_name)
register.filter("settings", settings_line)


@register.filter
def figure(value: object) -> object:
    """A measured number to three places, a dash where there is none, and anything else as it is."""
    if value is None:
        return "–"
    return f"{value:.3f}".replace("-0.000", "0.000") if isinstance(value, float) else value


@register.filter
def table_rows(rows: Iterable[Sequence[object]]) -> SafeString:
    """A template's loop over a chart's numbers took most of the time of a live page."""
    lines = []
    for row in rows:
        heading, *cells = (escape(str(figure(cell))) for cell in row)
        lines.append(f'<tr><th scope="row">{heading}</th><td>{"</td><td>".join(cells)}</td></tr>')
    return SafeString("".join(lines))


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"
