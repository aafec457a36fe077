from collections.abc import Mapping, Sequence

from msgspec import Struct

from annotators.core.annotator import Annotator
from annotators.core.parameters import Settings
from annotators.knowledge.entities import Resolve, resolve_nothing
from annotators.knowledge.type_mapping import TypeMapping
from tuning.gold.document import Document
from tuning.scoring.modes import Matching
from tuning.search.split import Split


class Saved(Struct, frozen=True):
    """The user's current settings, which a new result has to match before it replaces them."""

    parameters: Settings
    proven: bool
    shaped_by: list[str]
    type_mapping: TypeMapping = {}


class TuningProblem(Struct, frozen=True):
    """A gold standard, and an annotator to tune on it."""

    documents: Sequence[Document]
    annotator: Annotator
    matching: Matching
    resolve: Resolve = resolve_nothing
    # Traces of the texts and articles that shaped the recommendation to start from.
    inherited: frozenset[str] = frozenset()
    current: Saved | None = None
    # Where the texts are part of a gold standard that other annotators are tuned on whole.
    split: Split | None = None
    # Whether each search learns a type mapping, and the user's own entries in that.
    maps_types: bool = False
    type_corrections: TypeMapping = {}
    # The user's entries for single sources of the learner, by their names.
    source_corrections: Mapping[str, TypeMapping] = {}

    def corrections_of(self, source: str) -> TypeMapping:
        return self.type_corrections | self.source_corrections.get(source, {})


def needs_type_mapping(annotator: Annotator, matching: Matching) -> bool:
    """An annotator that learns from the labels gives their types already."""
    return matching.mode == "typed" and not annotator.learns
