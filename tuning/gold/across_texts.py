"""What can only be seen once all files are read."""

from collections import Counter

from msgspec.structs import replace

from annotators.core.annotation import SCORE
from annotators.core.english import counted
from tuning.gold.batch import Batch, quoted
from tuning.gold.checks import on_late_texts
from tuning.gold.choices import UnclearColumns
from tuning.gold.columns import Table
from tuning.gold.document import Document

# Five lists of three scores all rise by chance once in 7,776 times.
_TELLING_LISTS = 5
ABSENT = {
    "empty": "The annotator found nothing in them",
    "unanswered": "The annotator was not run on them, so do not score them",
}


def with_their_texts(documents: list[Document], batch: Batch) -> list[Document]:
    """Joins labels that only name their text to that text, from another sheet or file."""
    wanted = {d.id for d in documents if not d.has_text}
    offered = [d for d in documents if d.id in wanted and d.has_text and not d.labels]
    times = Counter(d.id for d in offered)
    texts = {d.id: d for d in offered if times[d.id] == 1}
    if not texts:
        return documents
    documents = [d for d in documents if d is not texts.get(d.id)]
    named = {i: texts[d.id] for i, d in enumerate(documents) if d.id in texts and not d.has_text}
    checked = on_late_texts([(documents[i], text) for i, text in named.items()], batch)
    for (place, text), joined in zip(named.items(), checked, strict=True):
        documents[place] = replace(joined, article=joined.article or text.article)
    return documents


def note_missing_texts(documents: list[Document], batch: Batch) -> None:
    if absent := sum(not document.has_text for document in documents):
        batch.note(
            "all files",
            f"{counted(absent, 'text is', 'texts are')} named but not given. That is enough to "
            "score a recorded output by id. To use any other annotator, add the texts themselves.",
        )


def note_repeats(documents: list[Document], batch: Batch) -> None:
    first: dict[tuple[str | None, str], Document] = {}
    for one in documents if batch.output else (d for d in documents if d.id):
        if first.setdefault((one.id, one.text), one).labels != one.labels:
            batch.note(
                f"text {quoted(one.id or one.text)}",
                "This text appears again with different labels, so it counts as two texts. To "
                "count it once, put all its labels together.",
            )


def with_absent_texts(output: list[Document], batch: Batch) -> list[Document]:
    """A file with a row per annotation has no way to list an empty answer."""
    silent = batch.omits_empty_answers and all(document.labels for document in output)
    if batch.choose("absent_texts", ABSENT, "empty" if silent else "unanswered") != "empty":
        return output
    if batch.choices.get("absent_texts"):
        return [replace(document, others_empty="chosen") for document in output]
    return [replace(document, others_empty="assumed") for document in output]


def check_score_order(output: list[Document], batch: Batch) -> None:
    """Rising lists may be YAKE's, whose best score is the lowest, or just sorted that way."""
    lists = [
        [label.scores[SCORE] for label in d.labels if label.start is None and label.scores]
        for d in output
    ]
    telling = [scores for scores in lists if len(set(scores)) > 2]
    if len(telling) < _TELLING_LISTS or any(scores != sorted(scores) for scores in lists):
        return
    doubt = "Every list begins with its lowest score"
    if not (table := batch.table):
        advice = (
            "PTA assumed that higher scores are better. If lower scores are better, put a minus "
            "sign before each score."
        )
        batch.note("all texts", f"{doubt}. {advice}")
    elif not batch.columns and _has_bare_score(table):
        raise UnclearColumns(
            f"{doubt}, so it is unclear whether higher or lower scores are better. Say what the "
            "columns contain, or name the score column “confidence” if higher is better and "
            "“cost” if lower is better.",
            table,
        )


def _has_bare_score(table: Table) -> bool:
    columns = zip(table.rows[0], table.columns.roles, strict=True)
    return any(role == "score" and "confidence" not in name.lower() for name, role in columns)
