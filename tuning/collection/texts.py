"""A collection's texts, before and after they are annotated. These values are stored as JSON."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from tuning.gold.document import Label


class Text(Struct, frozen=True, omit_defaults=True, gc=False):
    text: str
    # Where it was read, such as "news.csv, line 7".
    place: str
    id: str | None = None
    # The user's row, in the order of the collection's columns, with the text's own cell empty.
    cells: Sequence[str] = ()
    # Why it cannot be annotated, if it cannot.
    problem: str = ""


class Annotated(NamedTuple):
    text: Text
    labels: Sequence[Label] = ()
    # Why it was not annotated. That is never the same as having no annotations.
    problem: str = ""


class Sheet(Struct, frozen=True):
    """The user's own columns, which are kept in the download."""

    columns: list[str]
    text_column: int


class Choices(Struct, frozen=True, omit_defaults=True):
    """The user's choices for reading a file. The reader guesses those that are empty."""

    # A column's name, or its number from 1.
    text_column: str = ""
    sheet: str = ""
    # The row with the columns' names, or "none".
    header_row: str = ""
    encoding: str = ""


class Source(NamedTuple):
    """A sheet, a file of records or a document. Its texts' cells match `sheet.columns`."""

    sheet: Sheet
    texts: Callable[[], Iterator[Text]]
