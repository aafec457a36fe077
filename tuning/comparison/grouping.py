"""Groups recorded outputs by system, as the user has said or else by a guess from their names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from tuning.comparison.holding import Held
from tuning.comparison.systems import distinct

# A dot before a digit belongs to a version, as in "gpt-4.1".
_BETWEEN_WORDS = re.compile(r"(?: on |[\s_/-]|\.(?!\d))+")
# As a browser marks a file that it downloads again.
_COPY = re.compile(r" \(\d+\)$")


class Output(NamedTuple):
    name: str
    held: Held
    # Where the user has named it.
    system: str = ""


def grouped(outputs: Sequence[Output]) -> dict[str, list[int]]:
    """The places of each system's outputs. Give them in the order in which they were added."""
    chosen = {place: one.system for place, one in enumerate(outputs) if one.system}
    replaced: set[int] = set()
    for (first, old), (second, new) in combinations(enumerate(outputs), 2):
        if _COPY.sub("", old.name) == _COPY.sub("", new.name) and old.held.rivals(new.held):
            replaced.add(first)
            if first in chosen and second not in chosen:
                chosen[second] = chosen.pop(first)
    guessed = _guess({p: one for p, one in enumerate(outputs) if p not in replaced})
    earlier = distinct([f"{outputs[place].name} (earlier upload)" for place in sorted(replaced)])
    names = guessed | dict(zip(sorted(replaced), earlier, strict=True)) | chosen
    systems = defaultdict(list)
    for place in sorted(names):
        systems[names[place]].append(place)
    return dict(systems)


def _guess(outputs: dict[int, Output]) -> dict[int, str]:
    """Names that begin or end alike make one system, unless two of them hold the same texts."""
    sharing = defaultdict(list)
    for place, output in outputs.items():
        for part in _ends(_COPY.sub("", output.name)):
            sharing[part].append(place)
    names: dict[int, str] = {}
    for (_, name), places in sorted(
        sharing.items(), key=lambda item: (item[0][0], -len(item[1]), -len(item[0][1]))
    ):
        pairs = combinations((outputs[place].held for place in places), 2)
        free = places[1:] and names.keys().isdisjoint(places)
        if name and free and not any(one.rivals(other) for one, other in pairs):
            names |= dict.fromkeys(places, name)
    return {place: names.get(place, output.name) for place, output in outputs.items()}


def _ends(name: str) -> Iterator[tuple[bool, str]]:
    """Its beginnings and its endings, each after whether it is an ending."""
    yield False, name
    for gap in _BETWEEN_WORDS.finditer(name):
        yield False, name[: gap.start()]
        yield True, name[gap.end() :]
