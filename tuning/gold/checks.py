"""The checks for every text, in any format. No label is changed or removed without a note."""

import re
from collections.abc import Iterable
from functools import lru_cache, partial
from math import isfinite

from msgspec.structs import replace

from annotators.knowledge.entities import NIL
from tuning.gold import spans
from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import NO_SCORES, Document, Label
from tuning.gold.offsets import respaced

MAX_DEPTH = 20
_UNLINKABLE = re.compile(r"<NIL>|NIL[\d_]\w*|NIL|nil|NULL|--NME--|\*null\*|\*NONE\*")


class Checker:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        # Equal strings are kept once.
        self._strings: dict[str, str] = {}
        self._entities: dict[str | None, str | None] = {None: None}

    def documents(self, entries: Iterable[Entry], form: Format | None = None) -> list[Document]:
        """One file's texts, checked. Spans without mentions are judged by the file as a whole."""
        documents: list[Document] = []
        waiting: dict[int, Entry] = {}
        for entry in entries:
            if spans.lack_mentions(entry.document):
                waiting[len(documents)] = entry
                documents.append(entry.document)
            else:
                documents.append(self._document(entry, form))
        recounted, unit = spans.recounted_together([entry.document for entry in waiting.values()])
        for (index, entry), document in zip(waiting.items(), recounted, strict=True):
            if unit and document != entry.document:
                spans.report_unit(unit, partial(self.batch.note, entry.place))
            documents[index] = self._document(entry._replace(document=document), form)
        return documents

    def _document(self, entry: Entry, form: Format | None) -> Document:
        document = entry.document
        _check_structure(entry)
        if document.has_text:
            document = self._with_sound_spans(entry)
        if form and form.dragged:
            document = self._trimmed(document, entry)
        document = replace(document, labels=self._labels(document, entry))
        if "\0" in document.text:
            self.batch.note(
                entry.place, "The text contains NUL characters, which were replaced with spaces."
            )
            document = replace(document, text=document.text.replace("\0", " "))
        if form and not form.exact_text and "\r" in document.text:
            document = respaced(document, re.sub(r"\r\n?", "\n", document.text))
        return document

    def _with_sound_spans(self, entry: Entry) -> Document:
        document, text = entry.document, entry.document.text
        if not self.batch.output and spans.look_shifted(document):
            self.batch.note(
                entry.place,
                "Most labels start or end in the middle of a word. Check their offsets (their "
                "positions in the text).",
            )
        if all(spans.is_sound(text, label) for label in document.labels):
            return document
        document, unit = spans.recounted(document)
        spans.report_unit(unit, partial(self.batch.note, entry.place))
        labels = list(document.labels)
        taken = {label.start for label in labels if spans.is_sound(text, label)}
        for index, label in enumerate(labels):
            if not spans.is_sound(text, label):
                labels[index], what = spans.mended(text, label, taken)
                self.batch.note(entry.place_of(index), what)
        return replace(document, labels=tuple(labels))

    def _trimmed(self, document: Document, entry: Entry) -> Document:
        labels = list(document.labels)
        for index, label in enumerate(labels):
            mention = document.text[label.start : label.end]
            if label.start is not None and (bare := mention.strip()) and bare != mention:
                start = label.start + mention.index(bare)
                labels[index] = replace(label, start=start, end=start + len(bare))
                what = f"The spaces around {quoted(bare)} were removed from its label."
                self.batch.note(entry.place_of(index), what)
        return replace(document, labels=tuple(labels))

    def _labels(self, document: Document, entry: Entry) -> tuple[Label, ...]:
        text = document.text if document.has_text else None
        labels: dict[int, Label] = {}
        for index, label in enumerate(document.labels):
            label, remark = self._label(text, label)
            if label.start is not None or label.mention or label.entity:
                labels[index] = label
            else:
                remark = "A label was left out because it has no mention, offsets or entity."
            if remark:
                self.batch.note(entry.place_of(index), remark)
        if len(labels) == len(document.labels):
            return tuple(labels.values())
        places: dict[int | None, int] = {old: new for new, old in enumerate(labels)}
        return tuple(replace(label, parent=places.get(label.parent)) for label in labels.values())

    def _label(self, text: str | None, label: Label) -> tuple[Label, str | None]:
        """The label with its mention filled in and its entity tidied, and what to say of it."""
        mention, remark = label.mention, None
        if text is not None and label.start is not None:
            mention = text[label.start : label.end]
        elif mention:
            mention = " ".join(mention.split())
            if text and label.entity and not _occurs(mention, text):
                remark = f"The mention {quoted(mention)} is not in its text. The label was kept."
        if label.entity not in self._entities:
            self._entities[label.entity] = _entity(label.entity or "")
        mention = self._strings.setdefault(mention, mention).replace("\0", " ") if mention else None
        entity, scores = self._entities[label.entity], label.scores or NO_SCORES
        return replace(label, mention=mention, entity=entity, scores=scores), remark


def on_late_texts(pairs: Iterable[tuple[Document, Document]], batch: Batch) -> list[Document]:
    """The labels of each pair's first, which had no text, checked on the text of its second."""
    return Checker(batch).documents(
        Entry(f"text {quoted(labelled.id)}", replace(labelled, text=source.text))
        for labelled, source in pairs
    )


def _occurs(mention: str, text: str) -> bool:
    return mention in text or spans.letters(mention) in _letters_of_text(text)


_letters_of_text = lru_cache(maxsize=1)(spans.letters)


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
                raise refusal(
                    entry.place,
                    f"labels are nested in a circle, or more than {MAX_DEPTH} levels deep",
                )
            label = labels[label.parent]
