"""PTA JSON Lines: one text a line, with everything that a `Document` holds."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import UNSET, Raw, Struct, UnsetType, json

from annotators.core.annotation import SCORE
from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import Document, Label, Texts, missing_text
from tuning.gold.files import File
from tuning.gold.formats.records import Id, items, lists, records, text_id
from tuning.gold.names import LANGUAGE
from tuning.gold.scores import COST, cost_scores

# Some programs take these for line ends.
_LINE_BREAKS = re.compile(r"[\x85\u2028\u2029]")


class Mark(Struct, omit_defaults=True, gc=False):
    start: int | None = None
    end: int | None = None
    mention: str | None = None
    entity: str | None = None
    label: str | None = None
    score: float | None = None
    optional: bool = False
    stemmed: bool = False
    parent: int | None = None
    type: str | None = None
    cost: float | None = None
    name: str | None = None


class Line(Struct, omit_defaults=True, kw_only=True, gc=False):
    id: Id = None
    text: str | UnsetType | None = UNSET
    annotations: list[Mark]
    article: Id = None
    labelled_range: tuple[int, int] | None = None
    language: str | None = None
    credit: str = ""
    others_empty: Literal["assumed", "chosen"] | None = None


class Fields(Struct, gc=False):
    annotations: list[dict[str, Raw]]


def read(file: File, batch: Batch) -> Iterator[Entry]:
    for place, line in records(file, Line):
        name = text_id(line.id)
        if isinstance(line.text, str):
            text = line.text
        elif name and (batch.output or line.text is None):
            text = missing_text(name)
        else:
            raise refusal(place, 'the field "text" is missing')
        if line.language and not LANGUAGE.fullmatch(line.language):
            batch.note(
                place,
                f"{quoted(line.language)} is not the language code of a Wikipedia, such as en.",
            )
        else:
            batch.language = batch.language or line.language
        batch.credit = batch.credit or line.credit.replace("\0", " ")
        labels = tuple(_label(mark, place) for mark in line.annotations)
        others = line.others_empty if batch.output else None
        document = Document(text, labels, name, text_id(line.article), line.labelled_range, others)
        yield Entry(place, document)
    if unknown := _unknown_fields(file):
        batch.note(file.name, f"Annotations have fields that were not used: {unknown}.")


def _label(mark: Mark, place: str) -> Label:
    verdict = (mark.label or "correct").strip().lower()
    if verdict not in ("correct", "incorrect"):
        cause = f'"label" is {quoted(mark.label)}, not "correct" or "incorrect"'
        raise refusal(place, cause, 'If that is a type, name its field "type".')
    scores = {} if mark.score is None else {SCORE: mark.score}
    return Label(
        mark.start,
        mark.end,
        mark.mention,
        mark.entity,
        scores=scores if mark.cost is None else cost_scores(mark.cost),
        incorrect=verdict == "incorrect",
        optional=mark.optional,
        stemmed=mark.stemmed,
        parent=mark.parent,
        type=mark.type,
        name=mark.name,
    )


def _unknown_fields(file: File) -> str:
    """A misspelt "label" or "score" would change the result unnoticed."""
    fields = {
        name for _, line in records(file, Fields) for mark in line.annotations for name in mark
    }
    return ", ".join(map(quoted, sorted(fields - set(Mark.__struct_fields__))[:10]))


def write(texts: Texts) -> Iterator[str]:
    for number, document in enumerate(texts.documents):
        yield line_of(document, texts.language, "" if number else texts.credit)


def line_of(document: Document, language: str, credit: str = "") -> str:
    line = Line(
        id=document.id,
        text=document.text if document.has_text else None,
        annotations=list(map(_mark, document.labels)),
        article=document.article,
        labelled_range=document.labelled_range,
        language=None if language == "en" else language,
        others_empty=document.others_empty,
        credit=credit,
    )
    return _LINE_BREAKS.sub(_escape, json.encode(line).decode()) + "\n"


def _escape(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"


def _mark(label: Label) -> Mark:
    return Mark(
        label.start,
        label.end,
        label.mention,
        label.entity,
        label="incorrect" if label.incorrect else None,
        score=None if COST in label.scores else label.scores.get(SCORE),
        cost=label.scores.get(COST),
        optional=label.optional,
        stemmed=label.stemmed,
        parent=label.parent,
        type=label.type,
        name=label.name,
    )


def recognises(file: File) -> bool:
    if not (marks := items(file, "annotations")):
        return bool(lists(file, "annotations"))
    if not isinstance(marks[0], dict) or marks[0].keys() & {"start_offset", "start_char", "begin"}:
        return False
    fields = marks[0].keys()
    return bool(fields & {"start", "mention", "entity"}) or fields <= set(Mark.__struct_fields__)


FORMAT = Format("PTA JSON Lines", recognises, read, exact_text=True)
