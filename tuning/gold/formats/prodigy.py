"""Prodigy's JSON Lines: a task a line, so that one text may come several times."""

from collections.abc import Iterator

from msgspec import Struct

from annotators.core.annotation import SCORE
from annotators.core.english import counted
from annotators.knowledge.entities import NIL
from tuning.gold.batch import Batch, Entry, Format, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File
from tuning.gold.formats.records import has, items, records
from tuning.gold.names import entity_or_type


class Span(Struct, gc=False):
    start: int
    end: int
    text: str | None = None
    label: str = ""
    kb_id: str | None = None
    score: float | None = None
    answer: str | None = None


_FIELDS = {*Span.__struct_fields__, "token_start", "token_end", "source", "input_hash"}


class Task(Struct, gc=False):
    text: str
    spans: list[Span] | None = None
    # The options that were chosen as the span's entity.
    accept: list[str | int] = []
    answer: str = "accept"


def read(file: File, batch: Batch) -> Iterator[Entry]:
    texts: dict[str, tuple[str, list[Label], list[str]]] = {}
    for place, task in records(file, Task):
        spans = task.spans or []
        if task.answer == "ignore" or (task.answer == "reject" and len(spans) != 1):
            why = "ignored" if task.answer == "ignore" else "rejected without naming one span"
            batch.note(place, f"This task was left out with its spans: it was {why}.")
            continue
        if task.accept and len(spans) != 1:
            raise refusal(
                place,
                f"an entity was chosen, but the task has {counted(len(spans), 'span')} instead of "
                "one",
            )
        _, labels, places = texts.setdefault(task.text, (place, [], []))
        for span in spans:
            labels += _labels(span, task, len(labels), batch.output)
        places += [place] * (len(labels) - len(places))
    for text, (place, labels, places) in texts.items():
        yield Entry(place, Document(text, tuple(labels)), places)


def _labels(span: Span, task: Task, head: int, output: bool) -> list[Label]:
    linked, kind = entity_or_type(span.label)
    wrong = "reject" in (task.answer, span.answer)
    return [
        Label(
            span.start,
            span.end,
            span.text,
            NIL if name and name.startswith("NIL_") else name,
            scores={SCORE: span.score} if output and span.score is not None else {},
            incorrect=wrong,
            parent=head if number and not wrong else None,
            type=kind,
        )
        for number, name in enumerate(list(map(str, task.accept)) or [span.kb_id or linked])
    ]


def recognises(file: File) -> bool:
    spans = items(file, "spans")
    if not (has(file, "text") and all(isinstance(span, dict) for span in spans)):
        return False
    own = bool(spans) and all(span.keys() <= _FIELDS and "start" in span for span in spans)
    return own or has(file, "_task_hash") or has(file, "spans", "answer")


FORMAT = Format("Prodigy JSON Lines", recognises, read, exact_text=True, dragged=True)
