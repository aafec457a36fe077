"""The one call by which a tuning or a comparison makes its mistakes pages."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from annotators.core.annotation import Annotation
from annotators.core.spool import ByPlace, spooled
from annotators.knowledge.entities import Resolve, renamed, resolve_nothing
from tuning.actions.entity_names import remember_names
from tuning.gold.document import Document
from tuning.mistakes.findings import MISTAKES, Answers, Finding, findings_of
from tuning.mistakes.summary import changes, mistakes_by_kind
from tuning.models.comparison import Comparison
from tuning.models.corpus import Corpus
from tuning.models.review import Review, Side, SideText
from tuning.models.run import Tuning
from tuning.queueing.claim import Claim
from tuning.scoring.counts import MATCHED, count
from tuning.scoring.measures import f_score, macro
from tuning.scoring.modes import LINKING, Matching
from tuning.scoring.namings import with_resolved_labels

BATCH = 2_000


def store_review(
    claim: Claim,
    source: Tuning | Comparison,
    gold: Corpus,
    matching: Matching,
    sides: Mapping[str, Answers],
    resolve: Resolve = resolve_nothing,
) -> None:
    """Replaces any earlier attempt. Gains and losses are counted against the first side."""
    documents = documents_of(gold, set[int]().union(*sides.values()))
    if not documents:
        return
    if matching.mode in LINKING:
        resolved = with_resolved_labels(documents.values(), resolve, matching.language)
        documents = ByPlace(documents, resolved)
    with claim.writing():
        remember_names(gold, documents.values())
        source.reviews.filter(gold=gold).delete()
        review = source.reviews.create(gold=gold, matching=matching)
    first = None
    for number, (name, given) in enumerate((n, a) for n, a in sides.items() if a):
        answers = _resolved(given, matching, resolve)
        found = spooled(findings_of(documents[p], answers[p], matching) for p in answers)
        findings = ByPlace(answers, found)
        counts = np.array([count(documents[p], answers[p], matching) for p in answers])
        first = first or findings
        side = Side(
            review=review,
            number=number,
            name=name,
            macro=macro(counts),
            matched=int(counts[:, MATCHED].sum()),
            text_count=len(answers),
            mistakes=mistakes_by_kind(findings),
            changes=changes(first, findings, documents, matching) if number else {},
        )
        with claim.writing():
            side.save()
        scored = list(zip(answers, f_score(counts).tolist(), strict=True))
        for start in range(0, len(scored), BATCH):
            rows = [
                _row(side, place, answers[place], findings[place], f1)
                for place, f1 in scored[start : start + BATCH]
            ]
            with claim.writing():
                SideText.objects.bulk_create(rows)
    with claim.writing():
        Review.objects.filter(pk=review.pk).update(ready=True)


def documents_of(gold: Corpus, places: Iterable[int]) -> Mapping[int, Document]:
    ordered = sorted(places)
    batches = (gold.documents_at(ordered[at : at + BATCH]) for at in range(0, len(ordered), BATCH))
    return ByPlace(ordered, spooled(one for batch in batches for one in batch.values()))


def _resolved(answers: Answers, matching: Matching, resolve: Resolve) -> Answers:
    if matching.mode not in LINKING:
        return answers
    lists = renamed(answers.values(), resolve, matching.language)
    return ByPlace(answers, lists)


def _row(
    side: Side, place: int, given: Sequence[Annotation], findings: list[Finding], f1: float
) -> SideText:
    times = Counter(finding.kind for finding in findings)
    kinds: dict[str, int] = {kind: times[kind] for kind in MISTAKES}
    return SideText(
        side=side,
        place=place,
        findings=findings,
        annotations=[Annotation(a.start, a.end, a.mention, a.entity, type=a.type) for a in given],
        f1=f1,
        mistakes=sum(kinds.values()),
        **kinds,
    )
