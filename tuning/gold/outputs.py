"""A system's recorded output, paired with gold texts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from annotators.core.annotation import SCORE, text_digest
from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.core.parameters import RANK
from annotators.core.spool import spooled
from tuning.gold.batch import Batch, quoted
from tuning.gold.checks import on_late_texts
from tuning.gold.document import Document, missing_text, plain_id, unspaced
from tuning.gold.offsets import respaced


class _Absent(Document, frozen=True):
    """The empty answer to a text that the output has no row for."""


def pair_outputs(gold: Sequence[Document], output: Sequence[Document]) -> Sequence[Document | None]:
    """For each gold text, the output for it: on that text, and best first. None if it has none."""
    places = _Index(gold, output).places()
    if places.count(None) == len(places):
        raise UserError(
            "The output contains none of your texts: no ids match and no texts match. The output "
            f"begins with {_beginning(output)}, and your texts begin with {_beginning(gold)}. "
            "Check that the system was run on these texts."
        )
    others_empty = all(document.others_empty for document in output)
    if others_empty:
        _check_coverage(places, output)

    def found() -> Iterator[tuple[Document | None, Document]]:
        for place, asked in zip(places, gold, strict=True):
            if place is not None:
                yield _with_plain_id(output[place]), asked
            else:
                yield _Absent(asked.text, (), asked.id) if others_empty else None, asked

    # Offsets without a text meet theirs only now.
    late = ((one, asked) for one, asked in found() if one and _is_late(one, asked))
    checked = iter(on_late_texts(late, Batch([], True)))
    return spooled(
        one and _ranked(_on_text(next(checked) if _is_late(one, asked) else one, asked))
        for one, asked in found()
    )


def _is_late(output: Document, gold: Document) -> bool:
    return gold.has_text and not output.has_text


def absence_notes(paired: Sequence[Document | None]) -> list[str]:
    """What to tell the user of the texts that were counted as empty answers."""
    if not (count := sum(isinstance(one, _Absent) for one in paired)):
        return []
    return [
        f"The output has no row for {count:,} of the {counted(len(paired), 'text')}. The "
        "annotator counts as having found nothing in them."
    ]


def _check_coverage(found: Sequence[int | None], output: Sequence[Document]) -> None:
    absent = sum(one is None for one in found)
    if absent * 2 > len(found) and any(one.others_empty == "assumed" for one in output):
        raise UserError(
            f"The output has no row for {absent:,} of the {counted(len(found), 'text')}. Did the "
            "annotator find nothing in them, or was it not run on them? Choose the answer under "
            "“Absent texts” on the output’s page. On the command line, use --absent-texts empty "
            "or unanswered."
        )


def _with_plain_id(document: Document) -> Document:
    if not document.id or (name := plain_id(document.id)) == document.id:
        return document
    return replace(
        document, id=name, text=document.text if document.has_text else missing_text(name)
    )


def _beginning(documents: Sequence[Document]) -> str:
    if not documents:
        return "nothing"
    first = documents[0]
    return f"the id {quoted(first.id)}" if first.id else f"the text {quoted(first.text)}"


class _Outline(NamedTuple):
    """What pairing needs to know of a document."""

    id: str | None
    # The digest of its text without spaces.
    key: str


def _outlines(documents: Iterable[Document]) -> list[_Outline]:
    return [_Outline(d.id, text_digest(unspaced(d))) for d in map(_with_plain_id, documents)]


class _Index:
    """Knows the output's documents by their places."""

    def __init__(self, gold: Sequence[Document], output: Sequence[Document]) -> None:
        self.gold, self.output, self.asked = gold, output, _outlines(gold)
        # Answers that are still to be handed out, the next one last.
        self.by_both: dict[_Outline, list[int]] = {}
        self.by_text: dict[str, int] = {}
        self.by_id: dict[str | None, int] = {}
        for place, outline in reversed(list(enumerate(_outlines(output)))):
            self.by_both.setdefault(outline, []).append(place)
            self.by_text[outline.key] = self.by_id[outline.id] = place
        self.by_id.pop(None, None)
        # Files that were read together may each number their texts from 0.
        self.claimed = {one.id for one in self.asked if one in self.by_both}
        self._check_surplus(Counter(one.id for one in self.asked if one.id))

    def places(self) -> list[int | None]:
        return [self._find(number) for number in range(len(self.asked))]

    @cached_property
    def texts_per_id(self) -> Counter[str]:
        named = {(d.id, text_digest(d.text)) for d in map(_with_plain_id, self.gold) if d.id}
        return Counter(name for name, _ in named)

    def _check_surplus(self, asked: Counter[str]) -> None:
        for (name, _), places in self.by_both.items():
            surplus = name and 0 < asked[name] < len(places)
            others = (self.output[place].labels for place in places[1:])
            if surplus and any(one != self.output[places[0]].labels for one in others):
                raise UserError(
                    f"The output has {len(places)} different answers for the text {quoted(name)}. "
                    "Keep one answer, with all of the text's annotations."
                )

    def _find(self, number: int) -> int | None:
        name, key = asked = self.asked[number]
        if places := self.by_both.get(asked):
            return places.pop() if len(places) > 1 else places[0]
        if name in self.claimed or (place := self.by_id.get(name)) is None:
            return self.by_text.get(key)
        gold, found = self.gold[number], self.output[place]
        if found.has_text and gold.has_text:
            raise UserError(
                f"The id {quoted(name)} names different texts: {quoted(gold.text)} in the gold "
                f"standard and {quoted(found.text)} in the output. Check that the two belong "
                "together, or remove the output's ids so that PTA matches the texts by their "
                "words."
            )
        if name and self.texts_per_id[name] > 1:
            raise UserError(
                f"The id {quoted(name)} names several texts in the gold standard, and the "
                "output does not say which it means. Give each text an id of its own."
            )
        return place


def _on_text(output: Document, gold: Document) -> Document:
    if output.text == gold.text:
        return output
    if output.has_text and gold.has_text:
        return respaced(output, gold.text)
    return replace(output, text=gold.text)


def _ranked(output: Document) -> Document:
    given = [label for label in output.labels if label.parent is None and not label.incorrect]
    given.sort(key=lambda label: -label.scores.get(SCORE, inf))
    labels = (replace(a, scores={**a.scores, RANK: rank}) for rank, a in enumerate(given, 1))
    return replace(output, labels=tuple(labels))
