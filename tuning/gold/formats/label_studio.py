"""Label Studio's JSON and JSON-MIN exports. A span's entity is in a control of the same region."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, ValidationError, convert

from tuning.gold.batch import Batch, Entry, Format, refusal
from tuning.gold.document import SCORE, Document, Label
from tuning.gold.files import File
from tuning.gold.formats.records import Id, records, sample, text_id
from tuning.gold.names import entity_or_type

_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}
_ONLY_SPANS = (
    "Only texts and spans were read. JSON-MIN does not say which span a typed or chosen entity "
    "belongs to: if there are any, export as JSON."
)


class Value(Struct, gc=False):
    start: int | None = None
    end: int | None = None
    # The mention, or what was typed into a text area.
    text: str | list[str] | None = None
    labels: list[str] = []
    choices: list[str] = []
    taxonomy: list[list[str]] = []


class Result(Struct, gc=False):
    id: Id = None
    # Relations have none.
    value: Value | None = None
    score: float | None = None


class Answer(Struct, gc=False):
    result: list[Result] = []
    was_cancelled: bool = False


class Task(Struct, gc=False):
    id: Id = None
    data: dict[str, Any] = {}
    annotations: list[Answer] = []
    # An export has only the numbers of predictions, unless it was asked for more.
    predictions: list[Answer | int] = []


def read(file: File, batch: Batch) -> Iterator[Entry]:
    full = any(isinstance(task.get("data"), dict) for task in sample(file))
    for place, task in records(file, Task) if full else _minimal_tasks(file, batch):
        answers = [one for one in task.annotations if not one.was_cancelled]
        predictions = [one for one in task.predictions if isinstance(one, Answer)]
        if batch.output and predictions:
            answers = predictions[-1:]
        if not answers:
            batch.note(place, "This text was left out: nobody has labelled it yet.")
            continue
        if len(answers) > 1:
            batch.note(place, f"It was labelled {len(answers)} times. All those labels were kept.")
        labels = tuple(label for one in answers for label in _labels(one, place, batch))
        yield Entry(place, Document(_text(task, labels, place), labels, text_id(task.id)))


def _minimal_tasks(file: File, batch: Batch) -> Iterator[tuple[str, Task]]:
    """JSON-MIN has a record for each answer, where data and controls lie side by side."""
    tasks: dict[object, tuple[str, Task]] = {}
    for place, record in records(file, dict[str, Any]):
        data = {key: value for key, value in record.items() if key not in _BOOKKEEPING}
        spans = [span for key in list(data) if _holds_spans(data[key]) for span in data.pop(key)]
        answers = [{"result": [{"value": span} for span in spans]}]
        done = spans or record.get("annotation_id")
        shaped = {"id": record.get("id"), "data": data, "annotations": answers if done else []}
        try:
            task = convert(shaped, Task, strict=False)
        except ValidationError as error:
            raise refusal(place, "this is not a task as Label Studio exports it") from error
        if len(data) > 1:
            batch.note_once(file.name, _ONLY_SPANS)
        first = tasks.setdefault(place if task.id is None else task.id, (place, task))[1]
        if first is not task:
            first.annotations += task.annotations
    return iter(tasks.values())


def _holds_spans(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(v, dict) and "start" in v for v in value)


def _text(task: Task, labels: tuple[Label, ...], place: str) -> str:
    """The field named "text", or else the longest of those that hold the most mentions."""
    if isinstance(text := task.data.get("text"), str):
        return text
    if not (strings := [value for value in task.data.values() if isinstance(value, str)]):
        raise refusal(place, "it is unclear which field is the text", 'Name it "text".')
    return max(
        strings, key=lambda one: (sum(one[a.start : a.end] == a.mention for a in labels), len(one))
    )


def _labels(answer: Answer, place: str, batch: Batch) -> Iterator[Label]:
    regions: dict[object, list[tuple[Value, float | None]]] = defaultdict(list)
    for result in answer.result:
        if result.value and result.value.start is not None:
            regions[result.id or object()].append((result.value, result.score))
        elif result.value:
            batch.note(place, "An answer about the whole text, not about a span, was left out.")
    for region in regions.values():
        values = [value for value, _ in region]
        tags = [entity_or_type(tag) for value in values for tag in value.labels]
        entities = [*(e for value in values for e in _entities(value)), *(e for e, _ in tags if e)]
        if len(set(entities)) > 1:
            batch.note(place, "A span has several entities. The first was used.")
        yield Label(
            values[0].start,
            values[0].end,
            next((value.text for value in values if isinstance(value.text, str)), None),
            entities[0] if entities else None,
            scores=next(({SCORE: score} for _, score in region if score is not None), {}),
            type=next((kind for _, kind in tags if kind), None),
        )


def _entities(value: Value) -> list[str]:
    typed = value.text if isinstance(value.text, list) else []
    return [*typed, *value.choices, *(path[-1] for path in value.taxonomy if path)]


def recognises(file: File) -> bool:
    return any(
        (isinstance(task.get("data"), dict) and "text" not in task) or "annotation_id" in task
        for task in sample(file)
    )


FORMAT = Format("Label Studio JSON", recognises, read, exact_text=True, dragged=True)
