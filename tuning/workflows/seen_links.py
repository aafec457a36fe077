"""An index in the first format cannot ignore an article that it was built from, so it is not scored
on texts from such articles."""

import re

from annotators.core.annotator import Annotator
from annotators.core.errors import DeadEnd
from annotators.knowledge.wikipedia.index import Index
from tuning.gold.dataset import Dataset

# The prefixes of the formats whose texts come from Wikipedia.
_FROM_WIKIPEDIA = ("wikipedia", "wiki-annot30")


def refuse_seen_links(gold: Dataset, annotator: Annotator) -> None:
    for source in annotator.sources.values():
        refuse_seen_links(gold, source)
    index = annotator.directory and annotator.directory()
    if isinstance(index, Index) and not index.recognises_texts and _may_have_read(index, gold):
        raise DeadEnd(
            f"The index of {annotator.title} may contain the articles that “{gold.name}” was "
            "taken from, so it would only repeat their links and score too well. Ask an admin to "
            "build the index again, under Admin, Wikipedia or with `pta index`. A new index "
            "ignores the article that a text comes from."
        )


def _may_have_read(index: Index, gold: Dataset) -> bool:
    # Where an export has lost a fragment's article, its id still names it.
    numbered = (re.fullmatch(r"(.+) #\d+", one.id or "") for one in gold.documents)
    titles = {one.article for one in gold.documents if one.article}
    if titles := titles or {found[1] for found in numbered if found}:
        return index.has_any_page(titles)
    return gold.reading.format.lower().startswith(_FROM_WIKIPEDIA)
