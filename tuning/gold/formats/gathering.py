"""Gathers the rows of a spreadsheet by the text that they belong to."""

from collections.abc import Iterator
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from tuning.gold.batch import Batch, Entry, quoted, refusal
from tuning.gold.document import Document, Label, missing_text
from tuning.gold.files import File


class Text(Struct, gc=False):
    place: str
    id: str | None
    text: str = ""
    # As texts are compared: see `_bare`.
    bare: str = ""
    article: str | None = None
    rows: int = 0
    labels: list[Label] = []
    places: list[str] = []

    def add(self, labels: list[Label], place: str) -> None:
        self.rows += 1
        self.labels += labels
        self.places += [place] * len(labels)


class Gathering:
    def __init__(self) -> None:
        # By id, or by text where a row has no id.
        self._texts: dict[tuple[str | None, str], Text] = {}
        self._above: Text | None = None

    def text_of(self, values: dict[str, str], place: str) -> Text:
        """The text that a row belongs to. Without text and id, that is the one above it."""
        above = self._above
        name, text = values.get("id", "").strip() or None, values.get("text", "")
        bare = above.bare if above and text == above.text else _bare(text)
        if not name and (not bare or (above and above.bare == bare)):
            if above is None:
                raise refusal(place, "this row has no text", "Fill it in and try again.")
            return above
        key = (name, "" if name else bare)
        if key not in self._texts:
            self._texts[key] = Text(place, name, article=values.get("article", "").strip() or None)
        found = self._above = self._texts[key]
        if bare and found.bare not in ("", bare):
            raise refusal(
                place,
                f"the id {quoted(name)} has another text at {found.place}",
                "Give each text an id of its own, or remove that column.",
            )
        if bare and not found.bare:
            found.text, found.bare = text, text if text == bare else bare
        return found

    def drop_row_numbers(self) -> bool:
        """Goes by text alone, if each id has one label and a text has others under other ids."""
        if any(one.rows > 1 or len(one.labels) > 1 for one in self._texts.values()):
            return False
        joined: dict[tuple[str | None, str], Text] = {}
        above = None
        for one in self._texts.values():
            if one.bare:
                blank = replace(one, id=None, labels=[], places=[])
                above = joined.setdefault((None, one.bare), blank)
            if above is None:
                return False
            above.labels += one.labels
            above.places += one.places
        if all(label == one.labels[0] for one in joined.values() for label in one.labels):
            return False
        self._texts = joined
        return True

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
                batch.note(one.place, f"No row gives the text of {quoted(one.id)}.")
            labels = tuple(one.labels)
            document = Document(text or missing_text(one.id), labels, one.id, one.article)
            yield Entry(one.place, document, one.places)


def _bare(text: str) -> str:
    """A text is the same when it was typed or pasted again with other spaces or accents."""
    return " ".join(normalize("NFC", text).split())
