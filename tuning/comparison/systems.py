"""Recorded outputs as annotators. One system may have an output for each gold standard."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from annotators.errors import UserError
from tuning.comparison.plan import Supply
from tuning.gold.document import Reading, unspaced
from tuning.gold.outputs import RecordedOutput
from tuning.gold.profile import profile

T = TypeVar("T")

# A dot before a digit belongs to a version, as in "gpt-4.1".
_SYSTEM_ENDS = re.compile(r"\.(?!\d)| on | - ")


def systems(outputs: Iterable[tuple[str, str, T]]) -> dict[str, list[T]]:
    """Groups outputs, each given after its name and its first text.

    "wat.kore50" and "wat.msnbc" make the system "wat", unless they begin with the same text:
    then they are rivals, and keep their own names.
    """
    by_start = defaultdict(list)
    for name, text, output in outputs:
        by_start[_SYSTEM_ENDS.split(name)[0].strip("_ ") or name].append((name, text, output))
    found: list[tuple[str, list[T]]] = []
    for start, members in by_start.items():
        if 1 < len(members) == len({text for _, text, _ in members}):
            found.append((start, [output for *_, output in members]))
        else:
            found += [(name, [output]) for name, _, output in members]
    return dict(zip(distinct([name for name, _ in found]), [one for _, one in found], strict=True))


def recorded(system: str, outputs: Sequence[Reading], gold_name: str, gold: Reading) -> Supply:
    """The system's answers, from those of its outputs that hold this gold standard's texts."""
    if outputs[1:]:
        wanted = _texts(gold)
        shared = [_texts(output) & wanted for output in outputs]
        if sum(map(len, shared)) > len(set().union(*shared)):
            raise UserError(
                f"Several outputs of {system} hold the same text of “{gold_name}”. If they are "
                "different annotators, give them names that differ before the first dot."
            )
        outputs = [output for output, texts in zip(outputs, shared, strict=True) if texts]
    if not outputs:
        raise UserError(
            f"No output of {system} holds a text of “{gold_name}”. Add that output, or compare "
            "without this annotator or this gold standard."
        )
    documents = [document for output in outputs for document in output.documents]
    language = outputs[0].language
    held = profile(documents, language)
    if not held.labels:
        # Saying nothing fits whatever match mode the gold standard fits.
        held = profile(gold.documents, gold.language)
    try:
        made = RecordedOutput(system, held, language, gold.documents, documents)
    except UserError as error:
        raise UserError(f"{system} on “{gold_name}”: {error}") from None
    return Supply(made, made.fetch)


def distinct(names: Sequence[str]) -> list[str]:
    """The same names, with a number after any that has been used."""
    used: list[str] = []
    for name in names:
        numbered = (f"{name} ({n})" for n in range(2, len(names) + 2))
        used.append(next(n for n in numbered if n not in (*used, *names)) if name in used else name)
    return used


def _texts(reading: Reading) -> set[str]:
    return set(map(unspaced, reading.documents))
