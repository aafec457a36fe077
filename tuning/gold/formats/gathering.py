"""Gathers the rows of a spreadsheet by the text that they belong to."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from tuning.gold.batch import Batch, Entry, quoted, refusal
from tuning.gold.document import Document, Label, missing_text, plain_id
from tuning.gold.files import File

# What Scopus, R and pandas write for a record without a text.
_NO_TEXT = re.compile(r"\[no abstract available\]|#?n/?a|nan", re.I)


class Text(Struct, gc=False):
    place: str
    id: str | None
    text: str = ""
    # As texts are compared: see `_bare`.
    bare: str = ""
    article: str | None = None
    # The other cells of its first row, which may describe a record, as a title does.
    details: tuple[int, ...] = ()
    # The text that it may continue, if it has none of its own.
    above: "Text | None" = None
    rows: int = 0
    labels: list[Label] = []
    places: list[str] = []

    def add(self, labels: list[Label], place: str) -> None:
        self.rows += 1
        self._extend(labels, [place] * len(labels))

    def take(self, other: "Text") -> None:
        self._extend(other.labels, other.places)

    def _extend(self, labels: list[Label], places: list[str]) -> None:
        before = len(self.labels)
        for label in labels:
            moved = label if label.parent is None else replace(label, parent=before + label.parent)
            self.labels.append(moved)
        self.places += places


class Gathering:
    def __init__(self) -> None:
        # By id, or by text where a row has no id, or by place where it has neither.
        self._texts: dict[tuple[str | None, str], Text] = {}
        self._above: Text | None = None
        self._title_columns: list[int] = []
        # Whether a cell lists several labels, as where each row is a whole record.
        self.has_lists = False

    def text_of(self, values: dict[str, str], others: list[str], place: str) -> Text:
        """The text that a row belongs to. Where it names none, `fill_down` decides later."""
        above = self._above
        name, text = plain_id(values.get("id", "").strip()) or None, values.get("text", "")
        if _NO_TEXT.fullmatch(text.strip()):
            text, above = "", None
        bare = above.bare if above and text == above.text else _bare(text)
        if not name and bare and above and above.bare == bare:
            return above
        key = (name, "" if name else bare or f"\0{place}")
        if key not in self._texts:
            article = values.get("article", "").strip() or None
            details = tuple(hash(c.strip()) if any(map(str.isalpha, c)) else 0 for c in others)
            self._texts[key] = Text(
                place, name, article=article, details=details, above=None if bare else above
            )
        found = self._texts[key]
        self._above = found if name or bare else above
        if bare and found.bare not in ("", bare):
            raise refusal(
                place,
                f"the id {quoted(name)} has another text at {found.place}",
                "Give each text an id of its own, or remove that column.",
            )
        if bare and not found.bare:
            found.text, found.bare = text, text if text == bare else bare
        return found

    def find_titles(self) -> None:
        """Finds the columns with words of its own for each text, unless most rows lack a text."""
        whole = [one.details for one in self._texts.values() if one.bare]
        if len(whole) * 2 >= len(self._texts):
            columns = enumerate(zip(*whole, strict=True))
            self._title_columns = [i for i, c in columns if len(set(c) - {0}) >= 0.9 * len(c)]

    def drop_row_numbers(self) -> bool:
        """Groups rows by text and ignores the ids, if each id has one label and a text appears
        under several ids."""
        texts = list(self._texts.values())
        if self.has_lists or any(one.rows > 1 for one in texts):
            return False
        first: dict[str, Text] = {}
        # Where most ids have a text, one with keywords alone is a record that lacks its text.
        sparse = sum(bool(one.bare) for one in texts) * 2 <= len(texts)

        def is_further_row(one: Text) -> bool:
            if one.bare:
                return first.setdefault(one.bare, one).labels != one.labels
            if not (one.id and one.above and one.above.bare):
                return False
            keywords = not any(a.entity or a.start is not None for a in one.labels)
            return (sparse or not keywords) and self._continues(one, one.above)

        if not any(map(is_further_row, texts)):
            return False
        self._texts, above = {}, None
        for one in texts:
            one.id = None
            kept = self._texts.setdefault((None, one.bare or f"\0{one.place}"), one)
            if kept is not one:
                kept.take(one)
            if one.bare:
                above = kept
            else:
                one.above = one.above and above
        return True

    def fill_down(self, batch: Batch) -> None:
        """A row with neither text nor id continues the one above, or else is left out."""
        ended = None
        doubtful: list[Text] = []
        for key, one in list(self._texts.items()):
            if one.id or one.bare:
                continue
            del self._texts[key]
            if one.above and one.above is not ended and self._continues(one, one.above):
                one.above.take(one)
                others = zip(one.details, one.above.details, strict=True)
                differs = any(own not in (0, its) for own, its in others)
                if differs and not _marks_words(one, one.above):
                    doubtful.append(one)
            else:
                ended = one.above if one.labels else ended
                batch.note(one.place, "This row has no text, and was left out.")
        if doubtful:
            batch.note(
                doubtful[0].place,
                "This row has no text, so its labels were added to the text above. But its other "
                "cells differ from that text's row. If it does not belong to that text, remove "
                f"it. Number of such rows: {len(doubtful):,}.",
            )

    def _continues(self, row: Text, above: Text) -> bool:
        if _marks_words(row, above) and not self.has_lists:
            return True
        titled = any(row.details[i] not in (0, above.details[i]) for i in self._title_columns)
        return not (titled or self.has_lists)

    def entries(self, file: File, batch: Batch) -> Iterator[Entry]:
        some_text = any(one.bare for one in self._texts.values())
        # Each text is let go as it is handed on, so that a large file is not held twice.
        for key in list(self._texts):
            one = self._texts.pop(key)
            # Offsets may count the spaces before a text.
            counted = any(label.start is not None for label in one.labels)
            text = one.text if counted else one.text.strip()
            if not text and (source := batch.companion(file, f"{one.id}.txt", f"{one.id}")):
                text = source.text()
            if not text and some_text and not batch.output:
                # Unless it is a whole record, its id may name a text that another file holds.
                fate = " It was left out." if self.has_lists and len(batch.files) == 1 else ""
                batch.note(one.place, f"No row gives the text of {quoted(one.id)}.{fate}")
                if fate:
                    continue
            labels = tuple(one.labels)
            document = Document(text or missing_text(one.id), labels, one.id, one.article)
            yield Entry(one.place, document, one.places)


def _marks_words(row: Text, above: Text) -> bool:
    """Whether a row marks words of the text above. A keyword may stand in any text by chance."""
    marks = (a for a in row.labels if a.start is not None or (a.entity and a.mention))
    return any((label.mention or "").lower() in above.text.lower() for label in marks)


def _bare(text: str) -> str:
    """A text is the same when it was typed or pasted again with other spaces or accents."""
    return " ".join(normalize("NFC", text).split())
