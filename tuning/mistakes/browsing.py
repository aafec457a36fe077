"""Choosing, filtering and sorting the stored texts of one or two sides."""

from collections.abc import Sequence
from typing import NamedTuple

from django.core.paginator import Page
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Abs, Coalesce

from tuning.mistakes.findings import Finding
from tuning.mistakes.showing import Marked, marked
from tuning.mistakes.summary import Frequent
from tuning.models.review import Review, Side, SideText

ORDERS = {
    "worst": "Most mistakes first",
    "different": "Most different first",
    "place": "As in the gold standard",
}


class Selection(NamedTuple):
    sides: Sequence[Side]
    # A kind of mistake, or "" for all of them.
    kind: str
    order: str
    # Only the texts with this entry of a list.
    entry: Frequent | None

    def shows(self, finding: Finding) -> bool:
        if self.entry:
            return finding.mention.lower() == self.entry.finding.mention.lower()
        return self.kind in ("", finding.kind)


class Column(NamedTuple):
    side: Side
    # None where this side gave no answer for the text.
    row: SideText | None
    text: Marked


class Shown(NamedTuple):
    name: str
    columns: list[Column]


def places(selection: Selection) -> "QuerySet[SideText, int]":
    first, last = selection.sides[0], selection.sides[-1]
    other = SideText.objects.filter(side=last, place=OuterRef("place"))
    counted = selection.kind or "mistakes"
    rows = first.texts.alias(
        both=F(counted) + Coalesce(Subquery(other.values(counted)), 0),
        apart=Coalesce(Abs(F("f1") - Subquery(other.values("f1"))), 0.0),
    )
    if selection.entry:
        rows = rows.filter(place__in=selection.entry.places)
    elif selection.kind:
        rows = rows.filter(both__gt=0)
    orders = {"worst": ["-both", "f1"], "different": ["-apart"], "place": []}
    return rows.order_by(*orders[selection.order], "place").values_list("place", flat=True)


def texts_on(page: "Page[int]", review: Review, selection: Selection) -> list[Shown]:
    wanted = list(page)
    documents = review.gold.documents_at(wanted)
    stored = SideText.objects.filter(side__in=selection.sides, place__in=wanted)
    rows = {(row.side_id, row.place): row for row in stored}
    shown = []
    for place in wanted:
        document, columns = documents[place], []
        for side in selection.sides:
            row = rows.get((side.pk, place))
            findings = filter(selection.shows, row.findings) if row else ()
            columns.append(Column(side, row, marked(document, findings)))
        name = f"Text {place + 1}" + (f" ({document.id})" if document.id else "")
        shown.append(Shown(name, columns))
    return shown
