"""Filters and tags that every template has."""

from urllib.parse import urlsplit

from django.template import Library
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotators.core.english import counted
from annotators.core.spending import dollars
from annotators.knowledge.entities import entity_name
from tuning.models.recommendation import Recommendation
from tuning.reports.wording import changes_line, settings_line
from tuning.views.cells import table_cells

register = Library()
register.filter("entity", entity_name)
register.filter("settings", settings_line)
register.filter(table_cells)
register.filter(dollars)


@register.filter
def changes(entry: Recommendation) -> str:
    return changes_line(entry.settings, entry.parameters, bool(entry.learned_texts))


@register.simple_block_tag
def table(content: SafeString, name: str, classes: str = "") -> SafeString:
    """A table that is too wide scrolls sideways, with the keyboard too."""
    return format_html(
        '<div class="scroll" tabindex="0" role="group" aria-label="{}">'
        '<table class="{}">{}</table></div>',
        name,
        classes,
        content,
    )


@register.filter("counted")
def counted_in_a_template(number: int, words: str) -> str:
    """`n|counted:"text"`, or `n|counted:"text is,texts are"`."""
    return counted(number, *words.split(","))


@register.filter
def is_local(host: str) -> bool:
    return urlsplit(f"//{host}").hostname in ("localhost", "127.0.0.1", "::1")


@register.filter
def figure(value: object) -> object:
    """A measured number to three places, a dash where there is none, and anything else as it is."""
    if value is None:
        return "–"
    return f"{value:.3f}".replace("-0.000", "0.000") if isinstance(value, float) else value


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"
