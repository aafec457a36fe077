"""What `annotator.json` holds. Every later version has to read it: give new fields a default."""

from typing import Literal

from msgspec import Struct

from annotators.core.parameters import Parameter, Settings
from annotators.core.version import __version__
from annotators.knowledge.type_mapping import TypeMapping

# Rises only when an earlier version would misread the file.
FORMAT = 1
DESCRIPTION = "annotator.json"

Kind = Literal["built in", "endpoint", "pretrained", "fitted", "recorded", "own"]


class Origin(Struct, frozen=True, kw_only=True):
    """What made the settings."""

    version: str = __version__
    gold_name: str = ""
    gold_checksum: str = ""
    match: str = ""
    seed: int | None = None
    # The language of the texts that it was tuned on.
    language: str = "en"
    # Traces of the texts that shaped it. A score on those is no fair test.
    shaped_by: list[str] = []


class Part(Struct, frozen=True, kw_only=True):
    """One annotator, as it was when the file was written."""

    kind: Kind
    # An adapter's name, or the user's name for a function or a recorded output.
    name: str
    title: str
    version: str
    language: str
    parameters: tuple[Parameter, ...]
    endpoint: str = ""
    # The zip's member with what a fitted annotator has learned.
    learned: str = ""
    sources: dict[str, "Part"] = {}
    # A pretrained model's. Its name is KIND:MODEL.
    revision: str = ""


class Heading(Struct, frozen=True):
    """All that is read of a file before its format is known."""

    pta_annotator_format: int


class Contents(Heading, frozen=True):
    annotator: Part
    settings: Settings
    origin: Origin
    type_mapping: TypeMapping = {}
