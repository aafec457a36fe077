"""Annotators' unknown annotations, merged and shuffled."""

from collections.abc import Iterable, Mapping
from random import Random

from tuning.gold.document import Document
from tuning.mistakes.findings import UNJUDGED, Finding
from tuning.scoring.keys import Key, Keys
from tuning.scoring.modes import Matching

# Enough for an interval of about 0.14 to each side.
SAMPLE = 50


def shuffled_pool(
    documents: Mapping[int, Document],
    findings: Iterable[tuple[int, Iterable[Finding]]],
    matching: Matching,
    random: Random,
) -> list[tuple[int, Finding]]:
    """Each with its text's place, and only once however many annotators gave it."""
    pool: dict[tuple[int, Key], tuple[int, Finding]] = {}
    for place, found in findings:
        keys = Keys(documents[place], matching)
        for finding in found:
            if finding.kind in UNJUDGED:
                pool.setdefault((place, keys.of(finding.annotation())), (place, finding))
    return random.sample(list(pool.values()), len(pool))


def text_by_text(pool: list[tuple[int, Finding]], random: Random) -> list[tuple[int, Finding]]:
    """A random sample first, then whole texts in random order, so that some get finished."""
    turns = {place: random.random() for place, _ in pool}
    return pool[:SAMPLE] + sorted(pool[SAMPLE:], key=lambda candidate: turns[candidate[0]])
