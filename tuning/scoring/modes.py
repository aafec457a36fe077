"""When an annotation matches a gold label."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from annotators.core.annotator import Annotator
from annotators.core.errors import UserError
from tuning.gold.profile import Profile

Mode = Literal["overlap", "span", "typed", "spot", "mention", "entity", "keyword"]

MODES: dict[Mode, str] = {
    "overlap": "the words overlap and the entity is the same",
    "span": "the words and the entity are exactly the same",
    "typed": "the words and the type are exactly the same",
    "spot": "the words are exactly the same, whatever the entity or type",
    "mention": "the phrase and the entity are the same, anywhere in the text",
    "entity": "the entity is the same, anywhere in the text",
    "keyword": "the phrase is the same apart from word endings, anywhere in the text",
}
# The other modes compare one set per text.
POSITIONAL = ("overlap", "span", "typed", "spot")
LINKING = ("overlap", "span", "mention", "entity")


class Matching(Struct, frozen=True):
    mode: Mode
    whole_words: bool = False
    # The Wikipedia that bare titles belong to.
    language: str = "en"


def fitting_modes(gold: Profile, sides: Sequence[Annotator | Profile]) -> list[Mode]:
    """The modes that can compare these annotators or outputs with this gold, the default first."""
    preferred: list[Mode] = ["overlap", "span", "entity", "mention", "keyword", "spot"]
    if gold.labels and not gold.with_entities:
        preferred.reverse()
    fitting = [mode for mode in preferred if not _obstacle(mode, gold, sides)]
    if _obstacle("typed", gold, sides):
        return fitting
    return ["typed", *fitting] if gold.types and fitting[0] not in LINKING else [*fitting, "typed"]


def choose_matching(
    gold: Profile,
    sides: Sequence[Annotator | Profile],
    mode: Mode | None = None,
    whole_words: bool = False,
    language: str = "en",
) -> Matching:
    if mode and mode not in MODES:
        raise UserError(f"There is no match mode “{mode}”. Choose one of: {', '.join(MODES)}.")
    fitting = fitting_modes(gold, sides)
    if not fitting:
        raise UserError(
            f"These cannot be compared: {_obstacle('keyword', gold, sides)}, and "
            f"{_obstacle('entity', gold, sides)}. Choose an annotator that names entities, or a "
            "gold standard that has the words of its labels."
        )
    if mode and mode not in fitting:
        raise UserError(
            f"The match mode “{mode}” cannot be used, because {_obstacle(mode, gold, sides)}. "
            f"Choose one of: {', '.join(fitting)}."
        )
    return Matching(mode or fitting[0], whole_words, language)


def _obstacle(mode: Mode, gold: Profile, sides: Sequence[Annotator | Profile]) -> str | None:
    needs = {
        "positions in the text": mode in POSITIONAL,
        "entities": mode in LINKING,
        "phrases": mode in ("mention", "keyword"),
        "types": mode == "typed",
    }
    for side in (gold, *sides):
        for need, given in zip(needs, _gives(side), strict=True):
            if needs[need] and not given and not (need == "entities" and _names(gold, side)):
                name = "an output" if isinstance(side, Profile) else side.title
                return f"{'the gold standard' if side is gold else name} gives no {need}"
    return None


def _names(gold: Profile, side: Annotator | Profile) -> bool:
    """Whether it is an output whose keywords will be read as a vocabulary's concepts."""
    keywords = isinstance(side, Annotator) and side.recorded and not side.gives_offsets
    return keywords and bool(gold.vocabulary)


def _gives(side: Annotator | Profile) -> tuple[bool, bool, bool, bool]:
    """Whether it has offsets, entities, phrases and types. Without labels, it rules nothing out."""
    if isinstance(side, Annotator):
        own = side.gives_offsets, side.scheme is not None, True, side.gives_types
        return (True, True, True, True) if side.imitates else own
    return (
        side.has_offsets or not side.labels,
        side.with_entities > 0 or not side.labels,
        2 * side.with_mentions >= side.labels,
        bool(side.types) or not side.labels,
    )
