"""Filters that every template has."""

from django.template import Library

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
def percent(share: float) -> str:
    return f"{share:.0%}"
