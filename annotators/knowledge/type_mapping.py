"""Gives an annotator's types the names that the user's labels have."""

from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from annotators.core.annotation import Annotation
from annotators.core.errors import UserError
from annotators.knowledge.type_keys import type_key

# What each of an annotator's types becomes. None leaves its annotations out.
TypeMapping = dict[str, str | None]


def retyped(reply: Iterable[Annotation], mapping: TypeMapping) -> list[Annotation]:
    """A type that the mapping does not name stays as it is."""
    if not mapping:
        return list(reply)
    by_key = {type_key(name): to for name, to in mapping.items()}
    found = []
    for one in reply:
        to = by_key.get(type_key(one.type), one.type) if one.type else one.type
        if to == one.type:
            found.append(one)
        elif to is not None:
            found.append(replace(one, type=to))
    return found


def changes(mapping: TypeMapping) -> TypeMapping:
    """The entries that do more than spell a type differently, by their keys."""
    keys = {type_key(name): to and type_key(to) for name, to in mapping.items()}
    return {key: to for key, to in keys.items() if key != to}


def corrected(mapping: TypeMapping, corrections: TypeMapping) -> TypeMapping:
    """A correction replaces the entry for its type, however it spells that."""
    spelled = {type_key(name): name for name in mapping}
    return mapping | {spelled.get(type_key(name), name): to for name, to in corrections.items()}


def checked(
    corrections: Mapping[str, str | None],
    given: Collection[str] | None,
    labelled: Collection[str] | None = None,
) -> TypeMapping:
    """A user's entries, spelled as the annotator and the labels do. None allows any name."""
    if not isinstance(corrections, Mapping) or not all(
        isinstance(name, str) and name.strip() and isinstance(to, str | None)
        for name, to in corrections.items()
    ):
        raise UserError('Give the type mapping like this: {"ORG": "company", "MISC": None}.')
    mapping: TypeMapping = {}
    for name, to in corrections.items():
        own = _spelled(name, given, "annotator")
        if type_key(own) in map(type_key, mapping):
            raise UserError(f"The type “{own}” is mapped twice. Map it once.")
        # A type may always keep its own name.
        allowed = None if labelled is None or to == own else labelled
        mapping[own] = _spelled(to, allowed, "gold standard") if to and to.strip() else None
    return mapping


def _spelled(name: str, known: Collection[str] | None, side: str) -> str:
    if known is None:
        return name.strip()
    if found := next((one for one in known if type_key(one) == type_key(name)), None):
        return found
    choices = f"Its types are: {', '.join(known):.300}." if known else "It gives no types."
    raise UserError(f"The {side} has no type “{name:.60}”. {choices}")
