"""Annotates a collection's texts, and gives the annotations the form that users see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from annotators.core.annotation import SCORE, Annotation, Rejection, in_batches
from annotators.core.annotator import Annotator
from annotators.core.fitted import Fitted
from annotators.core.parameters import RANK
from annotators.knowledge.entities import NIL, entity_address, entity_key, entity_name, split_key
from tuning.collection.rows import Gives
from tuning.collection.texts import Annotated, Text
from tuning.gold.document import Label
from tuning.gold.scores import COST, cost_scores
from tuning.workflows.annotate import TunedAnnotator

ENTITIES_REMEMBERED = 4096


def annotated(tuned: TunedAnnotator, texts: Iterable[Text]) -> Iterator[Annotated]:
    """In the texts' order, and a batch at a time."""
    for batch in in_batches(texts, lambda one: len(one.text)):
        answers = tuned.answers(one.text for one in batch if not one.problem)
        for one in batch:
            answer = Rejection(one.problem) if one.problem else next(answers)
            if isinstance(answer, Rejection):
                yield Annotated(one, problem=answer.reason)
            else:
                yield Annotated(one, as_labels(tuned.annotator, answer))


def gives(annotator: Annotator) -> Gives:
    return Gives(annotator.gives_offsets, annotator.scheme is not None, annotator.gives_types)


def as_labels(annotator: Annotator, found: Sequence[Annotation]) -> list[Label]:
    """Each with one score, and with its entity's name beside an id or an address."""
    known: Mapping[str, str] = {}
    if isinstance(annotator, Fitted):
        known = annotator.entity_names({a.entity for a in found if a.entity and a.entity != NIL})
    fields = [SCORE, *(p.rule.field for p in annotator.parameters if p.rule)]
    labels = []
    for one in found:
        entity, name = one.entity, one.name if isinstance(one, Label) else None
        if entity and entity != NIL:
            name = name or known.get(entity) or _title(entity)
            entity = _spelled(entity, annotator.language)
        scores = _one_score(one.scores, fields)
        labels.append(Label(one.start, one.end, one.mention, entity, scores, one.type, name=name))
    return labels


@lru_cache(maxsize=ENTITIES_REMEMBERED)
def _title(entity: str) -> str | None:
    scheme, _, name = split_key(entity_key(entity))
    return name if scheme == "title" else None


@lru_cache(maxsize=ENTITIES_REMEMBERED)
def _spelled(entity: str, language: str) -> str:
    """Keys are for PTA's own use."""
    if entity != entity_key(entity, language) or entity == NIL:
        return entity
    is_id = split_key(entity)[0] in ("uri", "wikidata")
    return (
        entity_name(entity) if is_id and "://" not in entity else entity_address(entity, language)
    )


def _one_score(scores: Mapping[str, float], fields: Sequence[str]) -> dict[str, float]:
    """Of several, the one that its first threshold cuts on."""
    if COST in scores:
        return cost_scores(scores[COST])
    for names in (fields, scores):
        for name in names:
            if name in scores and name != RANK:
                return {SCORE: float(scores[name])}
    return {}
