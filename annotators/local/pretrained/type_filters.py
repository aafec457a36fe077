"""A threshold for each type, for models that give every name a type and a score."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from annotators.core.annotation import SCORE, Annotation, Reply
from annotators.core.parameters import Parameter, Rule, steps

if TYPE_CHECKING:
    from annotators.local.pretrained.spans import Span

# Models are very sure of most spans. No score exceeds 1, so a threshold of 1 leaves a type out.
THRESHOLDS = (0.0, *steps(0.3, 0.9, 0.05), 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999, 1.0)


def type_threshold(kind: str) -> Parameter:
    label = f"Score that a name of the type {kind} must exceed"
    return Parameter(f"min_{kind}", label, THRESHOLDS, 0.0, Rule(_field(kind), ">"))


def typed_reply(text: str, spans: Iterable["Span"]) -> Reply:
    """Each score is repeated under its type's name, so that only that type's threshold sees it."""
    return [
        Annotation(a, b, text[a:b], scores={SCORE: score, _field(kind): score}, type=kind)
        for a, b, kind, score in spans
    ]


def _field(kind: str) -> str:
    return f"{SCORE}_{kind}"
