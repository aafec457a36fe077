"""What a result tells its owner to do. Every page, list and download follows this one rule."""

from typing import Literal

from msgspec import Struct

from annotators.core.parameters import Settings

Action = Literal["use", "keep default", "keep current"]


class Lead(Struct, frozen=True):
    """How far other settings score above the current ones, with a paired 95% interval."""

    current: float
    other: float
    low: float
    high: float


class Current(Struct, frozen=True):
    """The user's settings, if not the default, on the held-out texts that did not shape them."""

    parameters: Settings
    # Whether their own run showed them to be better than the default.
    proven: bool
    texts: int = 0
    # None where they could not be compared.
    recommended: Lead | None = None
    default: Lead | None = None


class Decision(Struct, frozen=True):
    action: Action
    # The settings to run the annotator with.
    parameters: Settings
    headline: str


def decide(default: Settings, found: Settings, better: bool, current: Current | None) -> Decision:
    """`better`: the held-out texts show that the settings found beat the default."""
    if current and not _gives_way(current, found, better):
        return Decision("keep current", current.parameters, "Keep your current settings.")
    if better:
        return Decision("use", found, "Use these settings.")
    verb = "Go back to" if current else "Keep"
    return Decision("keep default", default, f"{verb} the default settings.")


def decide_on_target(
    default: Settings, found: Settings, out_of_reach: bool, current: Current | None
) -> Decision:
    """The user asked for a minimum precision or recall, so no gain has to be proven."""
    action: Action = "keep default" if found == default else "use"
    if not out_of_reach:
        return decide(default, found, action == "use", None)
    if current:
        headline = "Your goal is out of reach, so your current settings stay."
        return Decision("keep current", current.parameters, headline)
    nearest = "These settings come" if action == "use" else "The default settings come"
    return Decision(action, found, f"Your goal is out of reach. {nearest} nearest.")


def _gives_way(current: Current, found: Settings, better: bool) -> bool:
    if current.default and current.default.low > 0:
        return True
    if not better:
        return False
    if found == current.parameters:
        return True
    lead = current.recommended
    if current.proven:
        return lead is not None and lead.low >= 0
    return lead is None or lead.high >= 0
