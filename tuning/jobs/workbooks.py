"""The job that makes a large collection's workbook."""

from collections.abc import Iterator

from tuning.collection import workbook as writer
from tuning.collection.texts import Annotated
from tuning.models.collection import ROWS_AT_ONCE, Collection, Workbook
from tuning.queueing.claim import Claim


def make(claim: Claim) -> None:
    if not (
        workbook := Workbook.objects.select_related("collection").filter(job=claim.job).first()
    ):
        return
    with claim.writing():
        workbook.parts.all().delete()
    for piece in writer.pieces(workbook.collection.frame, _texts(claim, workbook.collection)):
        with claim.writing():
            workbook.parts.create(content=piece)
    with claim.finishing():
        pass


def _texts(claim: Claim, collection: Collection) -> Iterator[Annotated]:
    """A query for each batch, because SQLite cannot store the progress in the middle of one."""
    for start in range(0, collection.size, ROWS_AT_ONCE):
        claim.report("Making the workbook", start / collection.size)
        batch = collection.texts.filter(place__gte=start, place__lt=start + ROWS_AT_ONCE)
        yield from batch.annotated()
