"""Writes a language model's brief from a gold standard's texts that are never held out."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from annotators.core.annotator import Annotator
from annotators.knowledge.entities import NIL, entity_name
from annotators.services.chat.brief import Brief, Example, Finds, Naming
from annotators.services.chat.examples import copy_digest
from annotators.services.chat.kind import needs_brief
from annotators.services.chat.language_model import LanguageModel
from annotators.services.chat.prompt import Field, answer_with
from tuning.gold.dataset import Dataset
from tuning.gold.document import Document, Label
from tuning.scoring.modes import LINKING, Matching
from tuning.scoring.namings import with_resolved_labels
from tuning.search.problem import TuningProblem
from tuning.search.split import Split, split_texts

MOST_EXAMPLES = 2_000
# In characters. Of a longer text, only the start is shown.
LONGEST_EXAMPLE = 2_000


def outlined(annotator: Annotator, gold: Dataset, matching: Matching) -> Annotator:
    """A language model that knows the task, but no label. Any other annotator stays as it is."""
    if not needs_brief(annotator):
        return annotator
    return LanguageModel(annotator, _outline(gold, matching))


def briefed(
    annotator: Annotator, problem: TuningProblem, gold: Dataset, seed: int | None
) -> Annotator:
    """A language model for use without tuning, and so without examples. Others stay as they are.

    `seed` is that of the run whose held-out texts have no say, or None if nothing is tested.
    """
    if not needs_brief(annotator):
        return annotator
    if seed is None:
        places = np.arange(len(problem.documents))
        split = Split(places, places, np.full(len(places), -1), 0, False)
    else:
        split = with_example_texts(split_texts(problem.documents, problem.inherited, seed))
    brief = brief_from(problem, gold, split, example_places(split, problem.documents))
    return LanguageModel(annotator, replace(brief, examples=(), groups={}))


def with_example_texts(split: Split) -> Split:
    """Where every text would be held out in turn, the last fold is kept for examples instead.

    Prompts then depend on no label that is tested on, so all folds can share their replies.
    """
    if not split.crossed or split.folds < 2:
        return split
    last = split.folds - 1
    return replace(split, fold_of=np.where(split.fold_of == last, -1, split.fold_of), folds=last)


def example_places(split: Split, documents: Sequence[Document]) -> list[int]:
    """The fixed examples come first: short texts with labels."""
    places = split.held_out(-1, split.order)[:MOST_EXAMPLES]

    def unsuited(place: int) -> tuple[bool, bool]:
        return not _shown(documents[place]), len(documents[place].text) > LONGEST_EXAMPLE

    return sorted(places, key=unsuited)


def brief_from(problem: TuningProblem, gold: Dataset, split: Split, places: Sequence[int]) -> Brief:
    """Only the labels of the texts at these places have a say in it."""
    matching, documents = problem.matching, problem.documents
    chosen = [documents[place] for place in places]
    labelled = list(with_resolved_labels(chosen, problem.resolve, matching.language))
    labels = [label for one in labelled for label in _shown(one)]
    brief = _outline(gold, matching)
    if matching.mode in ("typed", "spot") and gold.profile.types:
        brief = replace(brief, types=tuple(sorted({one.type for one in labels if one.type})))
    if brief.naming == "ids":
        first = next((entity_name(a.entity) for a in labels if a.entity and a.entity != NIL), "")
        brief = replace(brief, id_prefix=re.sub("[^:/#]*$", "", first))
    names = {one.id: one.name for one in brief.concepts}
    groups = split.groups[list(places)].tolist()
    pairs = zip(labelled, groups, strict=True)
    related = np.flatnonzero(np.isin(split.groups, groups)).tolist()
    return replace(
        brief,
        examples=tuple(_example(one, group, brief.fields, names) for one, group in pairs),
        groups={copy_digest(documents[place].text): int(split.groups[place]) for place in related},
    )


def _outline(gold: Dataset, matching: Matching) -> Brief:
    mode, profile = matching.mode, gold.profile
    finds: Finds = "entities" if mode == "entity" else "spans"
    if mode == "keyword" and not profile.has_offsets:
        finds = "keywords"
    naming: Naming = "none"
    if mode in LINKING:
        own_ids = 2 * profile.namings.get("uri|", 0) > profile.with_entities
        naming = "concepts" if gold.concepts else "ids" if own_ids else "wikipedia"
    # Their broader and related concepts would only make the stored brief larger.
    concepts = (replace(one, broader=(), related=()) for one in gold.concepts)
    return Brief(
        finds,
        naming=naming,
        language=matching.language,
        concepts=tuple(concepts) if naming == "concepts" else (),
        made_from=profile.checksum,
    )


def _shown(document: Document) -> list[Label]:
    return [a for a in document.labels if not (a.incorrect or a.optional) and a.parent is None]


def _example(
    document: Document, group: int, fields: Sequence[Field], names: Mapping[str, str]
) -> Example:
    text = document.text
    start, end = document.labelled_range or (0, len(text))
    if end - start > LONGEST_EXAMPLE:
        end = start + LONGEST_EXAMPLE
        end = max(text.rfind(" ", start, end), end - 100)
    items: list[dict[Field, str]] = []
    for label in sorted(_shown(document), key=lambda one: one.start or 0):
        words = label.mention or ""
        if label.start is not None and label.end is not None:
            if not start <= label.start < label.end <= end:
                continue
            words = text[label.start : label.end]
        entity = label.entity if label.entity and label.entity != NIL else ""
        name = entity and (names.get(entity) or entity_name(entity))
        values = {"mention": words, "keyword": words, "type": label.type or "", "entity": name}
        item = {field: values[field] for field in fields}
        usable = item[fields[0]] and item.get("type") != ""
        if usable and ("mention" in item or item not in items):
            items.append(item)
    return Example(text[start:end], answer_with(items), group)
