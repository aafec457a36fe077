"""What a user can choose about how files are read. Pages, commands and the API all ask these."""

from typing import Literal, NamedTuple, TypedDict

from msgspec import Struct

from annotators.core.errors import UserError
from tuning.gold.columns import Columns, Table

Name = Literal[
    "format",
    "sheet",
    "header_row",
    "layer",
    "encoding",
    "language",
    "knowledge_base",
    "list_separator",
    "absent_texts",
]


class Choices(TypedDict, total=False):
    """The reader detects any choice that is left out."""

    format: str | None
    sheet: str | None
    header_row: str | None
    layer: str | None
    encoding: str | None
    language: str | None
    knowledge_base: str | None
    list_separator: str | None
    absent_texts: str | None
    columns: Columns | None


class Wording(NamedTuple):
    label: str
    help: str
    example: str

    @property
    def described(self) -> str:
        return f"{self.help} For example: {self.example}."


CHOICES: dict[Name, Wording] = {
    "format": Wording("Format", "The kind of file.", "Spreadsheet"),
    "sheet": Wording("Sheet", "The sheet of a workbook to read.", "Labels"),
    "header_row": Wording("Header row", "The row where the table starts.", "3"),
    "layer": Wording("Labels to read", "The tag column or layer that contains the labels.", "2"),
    "encoding": Wording(
        "Encoding",
        "How the file stores its letters. Change it if letters look wrong.",
        "windows-1250",
    ),
    "language": Wording(
        "Language",
        "The language of the texts, which also decides the Wikipedia that titles refer to.",
        "de",
    ),
    "knowledge_base": Wording(
        "Knowledge base",
        "Where the entities come from, if they have no address or prefix.",
        "wikipedia",
    ),
    "list_separator": Wording(
        "List separator",
        "The character that separates the keywords or entities in a cell.",
        "semicolon",
    ),
    "absent_texts": Wording(
        "Absent texts", "What it means when an output has no row for a text.", "empty"
    ),
}


class Used(Struct):
    """How one choice was settled. Files may differ, and an open question has no value."""

    values: list[str]
    # What it can be, each with its description.
    options: dict[str, str]

    def __str__(self) -> str:
        return "; ".join(self.options.get(value, value) for value in self.values)

    @property
    def listed(self) -> list[str]:
        """The options, for someone who has to type one."""
        pairs = self.options.items()
        return [value if value == words else f"{value} ({words})" for value, words in pairs]


ReadAs = dict[Name, Used]


def values_of(read_as: ReadAs) -> dict[Name, list[str]]:
    """As the commands and the API take them."""
    return {name: read_as[name].values for name in settled(read_as)}


def settled(read_as: ReadAs) -> list[Name]:
    return [name for name in CHOICES if name in read_as and read_as[name].values]


class Unread(UserError):
    """A refusal, with how far the reading got. A different choice may get further."""

    # The choice that the user has to make, if one is open.
    question = ""

    def __init__(self, message: str, table: Table | None = None) -> None:
        super().__init__(message)
        self.table = table
        self.read_as: ReadAs = {}


class UnclearChoice(Unread):
    def __init__(self, message: str, name: Name) -> None:
        super().__init__(message)
        self.name: Name = name
        self.question = name

    def advice(self, flag: str) -> str:
        """For a command that takes the choice as this option."""
        return "\n  ".join([f"Give {flag} with one of these:", *self.read_as[self.name].listed])


class UnclearColumns(Unread):
    question = "columns"
    table: Table
