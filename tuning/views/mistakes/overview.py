"""The sentences, the table and the lists at the head of the mistakes page."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotators.core.english import counted
from tuning.mistakes.findings import MISSED, UNMATCHED
from tuning.mistakes.summary import Frequent
from tuning.models.review import Side
from tuning.scoring.modes import Matching, Mode
from tuning.views.mistakes.showing import Wording, entity_page, note, wordings

CHANGES = {
    "gained": Wording("Labels gained", "only {after} finds them", "matched"),
    "dropped": Wording("Unmatched annotations dropped", "only {before} gives them", "matched"),
    "lost": Wording("Labels lost", "only {before} finds them", "missed"),
    "added": Wording("Unmatched annotations added", "only {after} gives them", "missed"),
}
_SUMS = (
    ("Missed", "labels that no annotation matches, of these kinds:", MISSED),
    ("Unmatched", "annotations that match no label, of these kinds:", UNMATCHED),
)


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


class Row(NamedTuple):
    kind: str
    wording: Wording
    # One for each side.
    totals: list[int]


class Sum(NamedTuple):
    """A total for each side, and the kinds that make it up."""

    name: str
    meaning: str
    totals: list[int]
    parts: list[Row]


def kind_rows(sides: Sequence[Side], mode: Mode) -> list[Row]:
    """How often each kind occurs on each side. Kinds that occur on neither are left out."""
    rows = [
        Row(kind, wording, [_total(side, [kind]) for side in sides])
        for kind, wording in wordings(mode).items()
    ]
    return [row for row in rows if any(row.totals) or row.kind == "matched"]


def sums(sides: Sequence[Side], mode: Mode) -> list[Sum]:
    rows = kind_rows(sides, mode)
    return [
        Sum(
            name,
            meaning,
            [_total(side, kinds) for side in sides],
            [row for row in rows if row.kind in kinds],
        )
        for name, meaning, kinds in _SUMS
    ]


def headline(side: Side, mode: Mode) -> str:
    labels, missed, unmatched = (_total(side, k) for k in (["matched", *MISSED], MISSED, UNMATCHED))
    wrong = ""
    if times := _total(side, ["wrong"]):
        wrong = f", {times:,} of them because of a {wordings(mode)['wrong'].name.lower()}"
    return (
        f"{side.name} matches {side.matched:,} of {counted(labels, 'label')} and misses "
        f"{missed:,}{wrong}. It gives {counted(unmatched, 'unmatched annotation')}."
    )


def listed_entities(sides: Sequence[Side]) -> list[str | None]:
    entries = (entry for side in sides for entry in entries_by_name(side).values())
    return [entity for entry in entries for entity in entry.finding.entities]


def frequent_mistakes(side: Side, matching: Matching, names: Mapping[str, str]) -> list[Listing]:
    return [
        _listing(side, kind, wording, matching.language, names)
        for kind, wording in wordings(matching.mode).items()
        if kind != "matched" and side.mistakes[kind].total
    ]


def gains_and_losses(
    before: Side, after: Side, language: str, names: Mapping[str, str]
) -> list[Listing]:
    listings = []
    for name, wording in CHANGES.items():
        meaning = wording.meaning.format(before=before.name, after=after.name)
        listings.append(_listing(after, name, wording._replace(meaning=meaning), language, names))
    return listings


def entries_by_name(side: Side) -> dict[str, Frequent]:
    return {
        _entry_name(side, name, number): entry
        for name, tally in (side.mistakes | side.changes).items()
        for number, entry in enumerate(tally.frequent)
    }


def _listing(
    side: Side, name: str, wording: Wording, language: str, names: Mapping[str, str]
) -> Listing:
    tally = (side.mistakes | side.changes)[name]
    entries = [
        Entry(
            _entry_name(side, name, number),
            entry.finding.mention,
            entry.times,
            note(entry.finding, names),
            entry.finding.entity and entity_page(entry.finding.entity, language),
        )
        for number, entry in enumerate(tally.frequent)
    ]
    return Listing(wording, tally.total, entries)


def _entry_name(side: Side, name: str, number: int) -> str:
    return f"{side.number}-{name}-{number}"


def _total(side: Side, kinds: Sequence[str]) -> int:
    return sum(side.matched if kind == "matched" else side.mistakes[kind].total for kind in kinds)
