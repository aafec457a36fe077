"""Whether annotators can be scored against a gold standard, found out before any call."""

from collections.abc import Iterable, Mapping, Sequence

from annotators.core.annotator import Annotator
from annotators.core.directory import Online
from annotators.core.english import counted
from annotators.core.errors import DeadEnd
from annotators.knowledge.entities import Resolve, resolve_nothing
from annotators.knowledge.naming import common_naming
from annotators.knowledge.type_mapping import TypeMapping, checked
from tuning.gold.profile import Profile
from tuning.scoring.modes import LINKING, Matching, Mode, choose_matching


def matching_for(
    gold: Profile,
    language: str,
    annotators: Sequence[Annotator],
    online: Online,
    mode: Mode | None = None,
    whole_words: bool = False,
) -> Matching:
    """The one matching for all of them."""
    if gold.without_text and not all(one.recorded for one in annotators):
        raise DeadEnd(
            f"This gold standard has {counted(gold.without_text, 'entry', 'entries')} with labels "
            "but no text, so an annotator has nothing to read. Use a recorded output, or a file "
            "with the texts."
        )
    matching = choose_matching(gold, annotators, mode, whole_words, language)
    for annotator in annotators:
        # An output's names are known to be a vocabulary's concepts only once it is read.
        if not (annotator.recorded and gold.vocabulary):
            resolver(gold, annotator, matching, online)
    return matching


def check_typed(mode: Mode) -> None:
    if mode != "typed":
        raise DeadEnd(
            f"The match mode “{mode}” does not compare types, so a type mapping would have no "
            "effect. Choose the match mode “typed”, or leave the mapping out."
        )


def type_corrections(
    entries: Mapping[str, str | None] | None,
    golds: Iterable[Profile],
    annotators: Iterable[Annotator],
    mode: Mode,
) -> TypeMapping:
    """A user's entries in the type mapping. Each has to suit one of these annotators."""
    if not entries:
        return {}
    check_typed(mode)
    own = [each for one in annotators for each in (one, *one.sources.values())]
    given = dict.fromkeys(name for one in own for name in one.types)
    labelled = dict.fromkeys(name for gold in golds for name in gold.types)
    return checked(entries, None if any(one.unlisted_types for one in own) else given, labelled)


def resolver(
    gold: Profile, side: Annotator | Profile, matching: Matching, online: Online
) -> Resolve:
    if matching.mode not in LINKING:
        return resolve_nothing
    sources = side.sources.values() if isinstance(side, Annotator) else ()
    return common_naming([gold, side, *sources], matching.language, online)
