"""The sentences, the table and the lists at the head of the mistakes page."""

from collections.abc import Sequence
from typing import NamedTuple

from tuning.mistakes.showing import KINDS, Wording, entity_page, note
from tuning.mistakes.summary import Frequent
from tuning.models.review import Side

CHANGES = {
    "gained": Wording("Labels gained", "only {after} finds them", "matched"),
    "dropped": Wording("Unmatched annotations dropped", "only {before} gives them", "matched"),
    "lost": Wording("Labels lost", "only {before} finds them", "missed"),
    "added": Wording("Unmatched annotations added", "only {after} gives them", "missed"),
}


class Entry(NamedTuple):
    # In the page's address.
    name: str
    mention: str
    times: int
    note: str
    entity_page: str | None


class Listing(NamedTuple):
    wording: Wording
    total: int
    entries: list[Entry]


def kind_rows(sides: Sequence[Side]) -> list[tuple[str, Wording, list[int]]]:
    """How often each kind occurs on each side. Kinds that occur on neither are left out."""
    rows = [
        (kind, wording, [s.matched if kind == "matched" else s.mistakes[kind].total for s in sides])
        for kind, wording in KINDS.items()
    ]
    return [row for row in rows if any(row[2]) or row[0] == "matched"]


def frequent_mistakes(side: Side, language: str) -> list[Listing]:
    return [
        _listing(side, kind, wording, language)
        for kind, wording in KINDS.items()
        if kind != "matched" and side.mistakes[kind].total
    ]


def gains_and_losses(before: Side, after: Side, language: str) -> list[Listing]:
    listings = []
    for name, wording in CHANGES.items():
        meaning = wording.meaning.format(before=before.name, after=after.name)
        listings.append(_listing(after, name, wording._replace(meaning=meaning), language))
    return listings


def entries_by_name(side: Side) -> dict[str, Frequent]:
    return {
        _entry_name(side, name, number): entry
        for name, tally in (side.mistakes | side.changes).items()
        for number, entry in enumerate(tally.frequent)
    }


def _listing(side: Side, name: str, wording: Wording, language: str) -> Listing:
    tally = (side.mistakes | side.changes)[name]
    entries = [
        Entry(
            _entry_name(side, name, number),
            entry.finding.mention,
            entry.times,
            note(entry.finding),
            entry.finding.entity and entity_page(entry.finding.entity, language),
        )
        for number, entry in enumerate(tally.frequent)
    ]
    return Listing(wording, tally.total, entries)


def _entry_name(side: Side, name: str, number: int) -> str:
    return f"{side.number}-{name}-{number}"
