"""Writes a gold standard or an output as a file, and says what each format leaves out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from annotators.core.annotation import SCORE
from annotators.knowledge.entities import NIL, entity_key, split_key, title_url
from annotators.knowledge.nif import NIF_PREFIXES, nif_text
from tuning.gold.csv_writer import csv_lines, csv_text
from tuning.gold.document import Documents, Label, Texts
from tuning.gold.formats import pta
from tuning.gold.formats.cells import NOTHING
from tuning.gold.formats.nif import NAMED, UNNAMED
from tuning.gold.scores import COST

_HEADER = "text_id,text,start,end,mention,entity,label,score,type,article"
_LOSSES = {
    "alternative": "Nested or alternative labels, which are left out",
    "optional": "Optional labels, which become ordinary ones",
    "stemmed": "Keywords that are no longer marked as stemmed",
    "range": "Texts that no longer say which part of them was labelled",
    "incorrect": "Labels known to be incorrect, which are left out",
    "unplaced": "Keywords without offsets, which are left out",
    "type": "Labels that lose their type",
    "article": "Texts that lose the name of their article",
    "textless": "Texts that are known only by id, which are left out with their labels",
    "spacing": "Texts that may lose carriage returns, or spaces at either end",
    "ids": "Texts that get a number for an id, because their own id is missing or repeated",
}


class Export(NamedTuple):
    title: str
    extension: str
    media_type: str
    write: Callable[[Texts], Iterator[str]]
    losses: tuple[str, ...] = ()

    def leaves_out(self, texts: Texts) -> list[str]:
        counts = _count_losses(texts.documents) if self.losses else Counter()
        return [f"{_LOSSES[loss]}: {counts[loss]:,}." for loss in self.losses if counts[loss]]


def _count_losses(documents: Documents) -> Counter[str]:
    counts: Counter[str] = Counter(ids=len(documents) * _needs_numbers(documents))
    for document in documents:
        counts["range"] += document.labelled_range is not None
        counts["article"] += document.article is not None
        counts["textless"] += not document.has_text
        counts["spacing"] += "\r" in document.text or document.text != document.text.strip()
        for label in document.labels:
            counts["alternative"] += label.parent is not None
            counts["optional"] += label.optional and label.parent is None
            counts["stemmed"] += label.stemmed
            counts["incorrect"] += label.incorrect
            counts["unplaced"] += label.start is None and not label.entity
            counts["type"] += label.type is not None
    return counts


def _needs_numbers(documents: Documents) -> bool:
    """Whether rows of different texts could not be told apart."""
    return len({d.id or d.text.strip() for d in documents} - {""}) < len(documents)


def _rows(texts: Texts) -> Iterator[Sequence[object]]:
    costs = any(COST in label.scores for one in texts.documents for label in one.labels)
    score = COST if costs else SCORE
    yield _HEADER.replace(SCORE, score).split(",")
    numbered = _needs_numbers(texts.documents)
    for number, document in enumerate(texts.documents, 1):
        name = number if numbered else document.id
        text = document.text if document.has_text else None
        labels = [label for label in document.labels if label.parent is None]
        if not labels:
            yield name, text, *[None] * 7, document.article
        for label in labels:
            entity = label.entity and _entity(label.entity, texts.language)
            verdict = "incorrect" if label.incorrect else "correct"
            facts = (label.start, label.end, label.mention, entity, verdict)
            yield name, text, *facts, label.scores.get(score), label.type, document.article
            # With an id, a long text need not stand in every row.
            text = text if name is None or len(document.text) < 1_000 else None


def _entity(entity: str, language: str) -> str:
    """A spreadsheet has no place for the language, so a link has to carry it."""
    if entity == NIL:
        return "NIL"
    scheme, language, name = split_key(entity_key(entity, language))
    if scheme == "title" and (language != "en" or entity in NOTHING) and "://" not in entity:
        return title_url(name, language)
    return entity


def _nif(texts: Texts) -> Iterator[str]:
    yield NIF_PREFIXES
    numbered = _needs_numbers(texts.documents)
    for number, document in enumerate(texts.documents, 1):
        name = str(number) if numbered else document.id
        uri = NAMED + quote(name, safe="") if name else f"{UNNAMED}{number}"
        if document.has_text:
            labels = [label for label in document.labels if _fits_nif(label)]
            yield nif_text(uri, document.text, labels, texts.language)


def _fits_nif(label: Label) -> bool:
    placed = label.start is not None or bool(label.entity)
    return placed and label.parent is None and not label.incorrect


_BOTH = ("alternative", "optional", "range", "ids")
EXPORTS = {
    "jsonl": Export("PTA JSON Lines", "jsonl", "application/jsonl", pta.write),
    "csv": Export(
        "CSV",
        "csv",
        "text/csv",
        lambda texts: csv_lines(_rows(texts)),
        (*_BOTH, "stemmed", "spacing"),
    ),
    "nif": Export(
        "NIF",
        "ttl",
        "text/turtle",
        _nif,
        (*_BOTH, "incorrect", "unplaced", "type", "article", "textless"),
    ),
}


def template() -> str:
    """A spreadsheet to fill in: a row for each label."""
    first, second = "Marie Curie moved to Paris in 1891.", "The jaguar hunts along the Amazon."
    return csv_text(
        [
            ("text", "mention", "entity", "label"),
            (first, "Marie Curie", "Marie Curie", "correct"),
            (first, "Paris", "https://en.wikipedia.org/wiki/Paris", "correct"),
            (second, "jaguar", "Jaguar", "correct"),
            (second, "Amazon", "Amazon River", "correct"),
            (second, "Amazon", "Amazon (company)", "incorrect"),
        ]
    )
