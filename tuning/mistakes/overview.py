"""The sentences, the table and the lists at the head of the mistakes page."""

from collections.abc import Sequence
from typing import NamedTuple

from tuning.mistakes.showing import KINDS, Wording, note
from tuning.mistakes.summary import Frequent, Tally
from tuning.models.review import Side

CHANGES = {
    "gained": Wording("Labels gained", "only {after} finds them", "matched"),
    "dropped": Wording("Unmatched annotations dropped", "only {before} gives them", "matched"),
    "lost": Wording("Labels lost", "only {before} finds them", "missed"),
    "added": Wording("Unmatched annotations added", "only {after} gives them", "missed"),
}


class Listing(NamedTuple):
    wording: Wording
    total: int
    # Each with its name in the address and its note.
    entries: list[tuple[str, Frequent, str]]


def kind_rows(sides: Sequence[Side]) -> list[tuple[str, Wording, list[int]]]:
    """How often each kind occurs on each side. Kinds that occur on neither are left out."""
    rows = [
        (kind, wording, [s.matched if kind == "matched" else s.mistakes[kind].total for s in sides])
        for kind, wording in KINDS.items()
    ]
    return [row for row in rows if any(row[2]) or row[0] == "matched"]


def frequent_mistakes(side: Side) -> list[Listing]:
    return [
        _listing(side, kind, wording, side.mistakes[kind])
        for kind, wording in KINDS.items()
        if kind != "matched" and side.mistakes[kind].total
    ]


def gains_and_losses(before: Side, after: Side) -> list[Listing]:
    listings = []
    for name, wording in CHANGES.items():
        meaning = wording.meaning.format(before=before.name, after=after.name)
        listings.append(
            _listing(after, name, wording._replace(meaning=meaning), after.changes[name])
        )
    return listings


def entries_by_name(side: Side) -> dict[str, Frequent]:
    return {
        _entry_name(side, name, number): entry
        for name, tally in (side.mistakes | side.changes).items()
        for number, entry in enumerate(tally.frequent)
    }


def _listing(side: Side, name: str, wording: Wording, tally: Tally) -> Listing:
    entries = [
        (_entry_name(side, name, number), entry, note(entry.finding))
        for number, entry in enumerate(tally.frequent)
    ]
    return Listing(wording, tally.total, entries)


def _entry_name(side: Side, name: str, number: int) -> str:
    return f"{side.number}-{name}-{number}"
