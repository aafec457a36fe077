from collections.abc import Sequence

from msgspec import Struct

from annotators.annotation import Fetch
from annotators.entities import Resolve, resolve_nothing
from annotators.parameters import Parameter
from tuning.gold.document import Document
from tuning.scoring.modes import Matching


class Problem(Struct, frozen=True):
    """A gold standard, and an annotator to tune on it."""

    documents: Sequence[Document]
    parameters: Sequence[Parameter]
    matching: Matching
    fetch: Fetch
    resolve: Resolve = resolve_nothing
    # Traces of the texts and articles that shaped the recommendation to start from.
    inherited: frozenset[str] = frozenset()
