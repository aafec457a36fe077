"""What every text goes through, whatever its format. No label changes or goes without a note."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from math import isfinite

from msgspec.structs import replace

from annotators.entities import NIL
from tuning.gold import spans
from tuning.gold.batch import Batch, Entry, quoted, refusal
from tuning.gold.document import Document, Label
from tuning.gold.offsets import respaced

MAX_DEPTH = 20
_UNLINKABLE = re.compile(r"<NIL>|NIL[\d_]\w*|NIL|nil|NULL|--NME--|\*null\*|\*NONE\*")
# Shared by all labels without scores, which saves a third of their memory.
_NO_SCORES: dict[str, float] = {}


class Checker:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        # Equal strings are kept once.
        self._strings: dict[str, str] = {}
        self._entities: dict[str | None, str | None] = {None: None}

    def documents(self, entries: Iterable[Entry], exact_text: bool) -> list[Document]:
        """One file's texts, checked. Spans without mentions are judged by the file as a whole."""
        documents: list[Document] = []
        waiting: dict[int, Entry] = {}
        for entry in entries:
            if spans.unit_is_open(entry.document):
                waiting[len(documents)] = entry
                documents.append(entry.document)
            else:
                documents.append(self.document(entry, exact_text))
        unit = spans.likeliest_unit([entry.document for entry in waiting.values()])
        for index, entry in waiting.items():
            if unit and (recounted := spans.in_unit(entry.document, unit)) != entry.document:
                spans.report_unit(unit, partial(self.batch.note, entry.place))
                entry = entry._replace(document=recounted)
            documents[index] = self.document(entry, exact_text)
        return documents

    def document(self, entry: Entry, exact_text: bool = True) -> Document:
        document = entry.document
        note = partial(self.batch.note, entry.place)
        _check_structure(entry)
        if document.has_text and not all(spans.is_sound(document.text, a) for a in document.labels):
            document, unit = spans.recounted(document)
            spans.report_unit(unit, note)
        if not self.batch.output and spans.look_shifted(document):
            note("Most labels cut through words, so their offsets may be wrong. They were kept.")
        document = replace(document, labels=self._labels(document, entry))
        if "\0" in document.text:
            note("The text holds NUL characters, which were replaced by spaces.")
            document = replace(document, text=document.text.replace("\0", " "))
        if not exact_text and "\r" in document.text:
            document = respaced(document, re.sub(r"\r\n?", "\n", document.text))
        return document

    def _labels(self, document: Document, entry: Entry) -> tuple[Label, ...]:
        text = document.text if document.has_text else None
        labels: dict[int, Label] = {}
        for index, label in enumerate(document.labels):
            place = entry.label_places[index] if entry.label_places else entry.place
            label = self._label(text, label, partial(self.batch.note, place))
            if label.start is not None or label.mention or label.entity:
                labels[index] = label
            else:
                self.batch.note(place, "A label without mention, offsets or entity was left out.")
        if len(labels) == len(document.labels):
            return tuple(labels.values())
        places: dict[int | None, int] = {old: new for new, old in enumerate(labels)}
        return tuple(replace(label, parent=places.get(label.parent)) for label in labels.values())

    def _label(self, text: str | None, label: Label, note: Callable[[str], None]) -> Label:
        if label.mention == "":
            label = replace(label, mention=None)
        if text is not None and not spans.is_sound(text, label):
            label, what = spans.mended(text, label)
            note(what)
        mention = label.mention
        if text is not None and label.start is not None:
            mention = text[label.start : label.end]
            if (bare := mention.strip()) and bare != mention:
                note(f"The spaces around {quoted(bare)} were taken out of its label.")
                start, mention = label.start + mention.index(bare), bare
                label = replace(label, start=start, end=start + len(bare))
        elif mention:
            mention = " ".join(mention.split())
            if text and label.entity and not _occurs(mention, text):
                note(f"The mention {quoted(mention)} is not in its text. The label was kept.")
        if label.entity not in self._entities:
            self._entities[label.entity] = _entity(label.entity or "")
        if mention:
            mention = self._strings.setdefault(mention, mention).replace("\0", " ")
        return replace(
            label,
            mention=mention or None,
            entity=self._entities[label.entity],
            scores=label.scores or _NO_SCORES,
        )


def _occurs(mention: str, text: str) -> bool:
    return (
        mention in text or mention in text.lower() or spans.letters(mention) in spans.letters(text)
    )


def _entity(spelling: str) -> str | None:
    spelling = spelling.replace("\0", " ").strip()
    if _UNLINKABLE.fullmatch(spelling):
        return NIL
    return spelling.upper() if re.fullmatch(r"q\d+", spelling) else spelling or None


def _check_structure(entry: Entry) -> None:
    document, labels = entry.document, entry.document.labels
    part = document.labelled_range
    if part and not (0 <= part[0] <= part[1] and part[0] <= len(document.text)):
        raise refusal(entry.place, "the labelled range is not a part of the text")
    for label in labels:
        if label.scores and not all(map(isfinite, label.scores.values())):
            raise refusal(entry.place, "a score is not a finite number")
        depth = 0
        while label.parent is not None:
            depth += 1
            if not 0 <= label.parent < len(labels) or labels[label.parent].incorrect:
                raise refusal(entry.place, "a label's parent is not a correct label of this text")
            if depth > MAX_DEPTH:
                raise refusal(entry.place, f"labels nest in a circle, or over {MAX_DEPTH} deep")
            label = labels[label.parent]
