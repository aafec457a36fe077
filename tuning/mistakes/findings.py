"""What became of each annotation and label of a text, in the form that is stored and shown."""

from collections.abc import Iterable

from msgspec import Struct

from annotators.annotation import Annotation
from tuning.gold.document import Document
from tuning.scoring.keys import mention_of
from tuning.scoring.modes import LINKING, Matching
from tuning.scoring.pairing import Kind, Verdict, verdicts

MISTAKES: tuple[Kind, ...] = ("missed", "wrong", "boundary", "unknown", "incorrect", "repeated")
# Unmatched, and not labelled either way.
UNJUDGED: tuple[Kind, ...] = ("wrong", "boundary", "unknown")


class Finding(Struct, frozen=True, array_like=True, gc=False):
    """The label where it was matched or missed, else the annotation."""

    kind: Kind
    start: int | None
    end: int | None
    mention: str
    # None in a mode that compares no entities.
    entity: str | None
    # What the gold standard has instead: an entity for "wrong", words for "boundary".
    expected: str | None = None

    def anywhere(self) -> "Finding":
        """What the same finding in another place has in common with this one."""
        return Finding(self.kind, None, None, self.mention.lower(), self.entity, self.expected)

    def annotation(self) -> Annotation:
        return Annotation(self.start, self.end, self.mention, self.entity)


def findings_of(
    document: Document, annotations: Iterable[Annotation], matching: Matching
) -> list[Finding]:
    return [
        _finding(verdict, document.text, linking=matching.mode in LINKING)
        for verdict in verdicts(document, annotations, matching)
        if verdict.kind != "ignored"
    ]


def _finding(verdict: Verdict, text: str, linking: bool) -> Finding:
    kind, _, annotation, label = verdict
    shown = label if kind in ("matched", "missed") else annotation
    assert shown
    expected = None
    if label and shown is not label:
        expected = label.entity if kind == "wrong" else mention_of(label, text)
    entity = shown.entity if linking else None
    return Finding(kind, shown.start, shown.end, mention_of(shown, text), entity, expected)
