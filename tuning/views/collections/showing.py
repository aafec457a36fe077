"""What a collection's page shows."""

from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import QueryDict

from annotators.core.spending import Amount
from tuning.actions import applying
from tuning.actions.best import current_best
from tuning.actions.collections import annotating, workbooks
from tuning.actions.collections.judging import TEXTS
from tuning.collection.write import WRITERS
from tuning.gold.document import Document
from tuning.gold.limits import MAX_BYTES
from tuning.models.collection import Collection
from tuning.models.recommendation import Recommendation
from tuning.reports.wording import duration
from tuning.views.gold.contents import ShownText, shown_text
from tuning.views.text_parts import CHARACTERS, MOST_TEXTS
from tuning.workflows.pace import Pace

PROBLEMS_A_PAGE = 20


class Offer(NamedTuple):
    entry: Recommendation
    time: str
    # For each service: its name, how many calls it gets, and its host if that is outside.
    services: list[tuple[str, int, str]]
    # What its language models will use, for texts as long as those that it was tuned on.
    spending: Amount


class Shown(NamedTuple):
    text: ShownText
    # Why it shows no annotations, if it shows none.
    remark: str


def uploading(user: User) -> dict[str, Any]:
    """For collections/upload.html."""
    return {
        "collections": Collection.objects.filter(owner=user),
        "needing_outputs": applying.needing_outputs(user),
        "max_bytes": MAX_BYTES,
        "max_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }


def choosing(collection: Collection, asked: int) -> dict[str, Any]:
    """`asked` is the number of the recommendation that the user has just ticked, if any."""
    entries = offered(collection)
    ticked = next((one for one in entries if one.pk == asked), None)
    if not ticked and collection.recommendation in entries:
        ticked = collection.recommendation
    if not ticked and entries:
        best = current_best(collection.owner, entries[0].domain)
        ticked = best if best and best in entries else entries[0]
        # Only the user ticks an outside service.
        ticked = None if any(one.outside for one in ticked.endpoints_used()) else ticked
    return {
        "entries": entries,
        "offer": _offer(collection, ticked) if ticked else None,
        "needing_outputs": applying.needing_outputs(collection.owner),
    }


def offered(collection: Collection) -> list[Recommendation]:
    entries, own = applying.usable(collection.owner), collection.recommendation
    return entries if not own or own in entries or own.is_recorded else [own, *entries]


def _offer(collection: Collection, entry: Recommendation) -> Offer:
    costs = annotating.costs(collection, entry)
    slowest = max(costs.values(), key=lambda cost: cost.days, default=None)
    if (seconds := annotating.seconds_inside(collection, entry)) is None:
        seconds = sum(cost.seconds for cost in costs.values())
    services = [
        (str(endpoint), cost.calls, endpoint.host if endpoint.outside else "")
        for endpoint, cost in costs.items()
        if not endpoint.built_in
    ]
    time = slowest.time if slowest and slowest.days else duration(seconds)
    thousands = max((cost.calls for cost in costs.values()), default=0) / 1000
    pace = entry.pace or Pace({}, None)
    return Offer(
        entry, time, services, Amount(pace.cost * thousands, round(pace.tokens * thousands))
    )


def contents(collection: Collection, asked: QueryDict) -> dict[str, Any]:
    fitting = CHARACTERS * collection.size // max(collection.characters, 1)
    a_page = 1 if "whole" in asked else min(MOST_TEXTS, max(fitting, 1))
    page = Paginator(range(collection.size), a_page).get_page(asked.get("page"))
    texts = []
    for place, one in zip(
        page, collection.texts.filter(place__in=list(page)).annotated(), strict=False
    ):
        document = Document(one.text.text, tuple(one.labels), one.text.id)
        remark = one.problem or ("" if one.labels else "Nothing was found in this text.")
        shown = shown_text(place, document, len(page), asked)
        texts.append(Shown(shown, remark if collection.started else one.text.problem))
    problems = Paginator(collection.texts.with_problems().defer("labels"), PROBLEMS_A_PAGE)
    return {
        "page": page,
        "texts": texts,
        "problems": problems.get_page(asked.get("problems")),
        "counts": annotating.counts(collection),
        "writers": {key: writer for key, writer in WRITERS.items() if writer.lines},
        "workbook": workbooks.current(collection),
        "to_judge": TEXTS,
        "judgings": collection.judgings.all(),
    }
