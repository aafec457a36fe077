"""The progress of a judging, for its page."""

from typing import NamedTuple

from django.db.models import Count, Max, Q

from annotators.knowledge.entities import NIL
from tuning.actions.entity_names import names_of
from tuning.actions.judging.version import finished_places
from tuning.gold.placing import places
from tuning.judging.estimate import Estimate, estimate, estimate_from_texts
from tuning.models.judgement import Candidate, Judging
from tuning.scoring.keys import ANYWHERE, mention_of, overlap, span_of
from tuning.views.highlighting import Mark, Piece, highlight
from tuning.views.mistakes.showing import entity_page

# Characters shown to each side of the words, at first and on request.
CONTEXT = 220
WIDER_CONTEXT = 5_000
MOST_LABELS = 10


class Standing(NamedTuple):
    total: int
    answered: int
    correct: int
    incorrect: int
    # The turn that an undo takes back.
    last: int | None
    estimate: Estimate | None
    # Where there were no labels: the texts with nothing left to judge.
    finished_texts: int


class Question(NamedTuple):
    turn: int
    mention: str
    entity: str | None
    link: str | None
    type: str | None
    excerpt: list[Piece]
    # More of the text, where there is more.
    wider: list[Piece]
    # The text's number in the gold standard, if `wider` still does not show all of it.
    long_text: int | None
    # Correct labels on the same words.
    labelled: list[str]
    # How many questions about this text are unanswered, including this one.
    left: int


def standing(judging: Judging) -> Standing:
    correct, incorrect = Q(answer=Candidate.Answer.CORRECT), Q(answer=Candidate.Answer.INCORRECT)
    drawn = Q(turn__lt=judging.drawn)
    found = judging.candidates.aggregate(
        total=Count("id"),
        answered=Count("id", filter=~Q(answer="")),
        correct=Count("id", filter=correct),
        incorrect=Count("id", filter=incorrect),
        last=Max("turn", filter=~Q(answer="")),
        drawn_correct=Count("id", filter=drawn & correct),
        drawn_judged=Count("id", filter=drawn & (correct | incorrect)),
    )
    sample = found.pop("drawn_correct"), found.pop("drawn_judged")
    if found["answered"] == found["total"]:
        sample = found["correct"], found["correct"] + found["incorrect"]
    finished, estimated = 0, estimate(*sample, found["total"])
    if judging.from_scratch:
        texts = (
            judging.candidates.order_by()
            .values_list("place")
            .annotate(
                left=Count("id", filter=Q(answer="")),
                correct=Count("id", filter=correct),
                judged=Count("id", filter=correct | incorrect),
            )
        )
        finished = len(finished_places(judging, {place: left for place, left, _, _ in texts}))
        done = [(right, judged) for _, left, right, judged in texts if not left]
        if not judging.drawn and len(done) < len(texts):
            estimated = estimate_from_texts(done, len(texts))
    return Standing(**found, estimate=estimated, finished_texts=finished)


def question(judging: Judging) -> Question | None:
    candidate = judging.candidates.filter(answer="").first()
    if not candidate:
        return None
    document = judging.gold.documents_at([candidate.place])[candidate.place]
    text, annotation = document.text, candidate.annotation
    others = (label for label in document.labels if label.mention != annotation.mention)
    start, end = places([annotation, *others], text)[0] or (0, 0)
    excerpt, wider = (_excerpt(text, start, end, around) for around in (CONTEXT, WIDER_CONTEXT))
    entity = annotation.entity if annotation.entity != NIL else None
    labels = [
        label
        for label in document.labels
        if not label.incorrect and overlap(span_of(label) or ANYWHERE, (start, end))
    ][:MOST_LABELS]
    names = names_of([entity, *(a.entity for a in labels if a.entity != NIL)], judging.gold)
    meanings = [names.get(label.entity or "", label.type) for label in labels]
    return Question(
        turn=candidate.turn,
        mention=mention_of(annotation, text),
        entity=entity and names[entity],
        link=entity and entity_page(entity, judging.matching.language),
        type=annotation.type,
        excerpt=excerpt,
        wider=wider if wider != excerpt else [],
        long_text=candidate.place + 1 if max(start, len(text) - end) > WIDER_CONTEXT else None,
        labelled=[
            f"“{mention_of(label, text)}”" + (f" as {meaning}" if meaning else "")
            for label, meaning in zip(labels, meanings, strict=True)
        ],
        left=judging.candidates.filter(place=candidate.place, answer="").count(),
    )


def _excerpt(text: str, start: int, end: int, around: int) -> list[Piece]:
    """The excerpt starts and ends at spaces, if the text has any."""
    end = min(end, start + WIDER_CONTEXT)
    first = text.find(" ", start - around, start) + 1 if start > around else 0
    first = first or max(0, start - around)
    last = max(text.rfind(" ", end, end + around), 0) if end + around < len(text) else len(text)
    last = last or end + around
    before, after = "… " * (first > 0), " …" * (last < len(text))
    shift = len(before) - first
    return highlight(
        before + text[first:last] + after, [Mark(start + shift, end + shift, "unknown")]
    )
