"""Choosing, filtering and sorting the stored texts of one or two sides."""

from collections.abc import Sequence
from typing import NamedTuple

from django.core.paginator import Page
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Abs, Coalesce
from django.http import QueryDict

from tuning.actions.entity_names import names_of
from tuning.gold import placing
from tuning.gold.document import Document
from tuning.mistakes.findings import MISTAKES, Finding
from tuning.mistakes.summary import Frequent
from tuning.models.review import Review, Side, SideText
from tuning.views.mistakes.showing import Marked, marked
from tuning.views.text_parts import Part, chosen_part, parts_of

ORDERS = {
    "worst": "Most mistakes first",
    "different": "Most different first",
    "place": "As in the gold standard",
}
# A filter that selects the findings which only one of the two sides has.
DIFFERENCES = "differences"


class Selection(NamedTuple):
    sides: Sequence[Side]
    # A kind of mistake, DIFFERENCES, or "" for everything.
    kind: str
    order: str
    # Only the texts with this entry of a list.
    entry: Frequent | None

    def shown(self, findings: list[Finding], beside: list[Finding]) -> list[Finding]:
        if self.entry:
            words = self.entry.finding.mention.lower()
            return [finding for finding in findings if finding.mention.lower() == words]
        if self.kind == DIFFERENCES:
            shared = set(beside)
            return [finding for finding in findings if finding not in shared]
        return [finding for finding in findings if self.kind in ("", finding.kind)]


class Column(NamedTuple):
    side: Side
    # None where this side gave no answer for the text.
    row: SideText | None
    text: Marked


class Shown(NamedTuple):
    number: int
    id: str | None
    columns: list[Column]
    parts: "Page[Part]"

    @property
    def name(self) -> str:
        return f"Text {self.number}" + (f" ({self.id})" if self.id else "")


class _Placed(NamedTuple):
    column: int
    finding: Finding
    span: placing.Span | None


def places(selection: Selection) -> "QuerySet[SideText, int]":
    first, last = selection.sides[0], selection.sides[-1]
    other = SideText.objects.filter(side=last, place=OuterRef("place"))
    counted = selection.kind if selection.kind in MISTAKES else "mistakes"
    rows = first.texts.alias(
        both=F(counted) + Coalesce(Subquery(other.values(counted)), 0),
        apart=Coalesce(Abs(F("f1") - Subquery(other.values("f1"))), 0.0),
    )
    if selection.entry:
        rows = rows.filter(place__in=selection.entry.places)
    elif selection.kind == DIFFERENCES:
        rows = rows.exclude(findings=Subquery(other.values("findings")))
    elif selection.kind:
        rows = rows.filter(both__gt=0)
    orders = {"worst": ["-both", "f1"], "different": ["-apart"], "place": []}
    return rows.order_by(*orders[selection.order], "place").values_list("place", flat=True)


def texts_on(
    page: "Page[int]", review: Review, selection: Selection, asked: QueryDict
) -> list[Shown]:
    wanted = list(page)
    documents = review.gold.documents_at(wanted)
    stored = SideText.objects.filter(side__in=selection.sides, place__in=wanted)
    rows = {(row.side_id, row.place): row for row in stored.defer("annotations")}
    texts = []
    for place in wanted:
        own = [rows.get((side.pk, place)) for side in selection.sides]
        placed = _placed(documents[place], own, selection)
        parts = chosen_part(_parts(documents[place], placed, selection, len(wanted)), asked)
        texts.append((place, own, parts, [placed[number] for number in parts[0].marks]))
    found = (one.finding for *_, placed in texts for one in placed)
    names = names_of((entity for one in found for entity in one.entities), review.gold)
    shown = []
    for place, own, parts, placed in texts:
        document, columns = documents[place], []
        for number, (side, row) in enumerate(zip(selection.sides, own, strict=True)):
            findings = [(one.finding, one.span) for one in placed if one.column == number]
            columns.append(Column(side, row, marked(document, parts[0], findings, names)))
        shown.append(Shown(place + 1, document.id, columns, parts))
    return shown


def _placed(
    document: Document, rows: Sequence[SideText | None], selection: Selection
) -> list[_Placed]:
    placed = []
    sides = [row.findings if row else [] for row in rows]
    for column, (own, beside) in enumerate(zip(sides, reversed(sides), strict=True)):
        findings = selection.shown(own, beside)
        spans = placing.places([finding.annotation() for finding in findings], document.text)
        placed += [_Placed(column, *pair) for pair in zip(findings, spans, strict=True)]
    return placed


def _parts(
    document: Document, placed: Sequence[_Placed], selection: Selection, texts: int
) -> list[Part]:
    """The parts of the labelled text. With a filter, only those that have matching findings."""
    labelled = document.labelled_range or (0, len(document.text))
    parts = parts_of(document.text, [one.span for one in placed], labelled, texts)
    if selection.kind or selection.entry:
        return [part for part in parts if part.marks] or parts[:1]
    return parts
