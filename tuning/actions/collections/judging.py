"""Judging some of a collection's annotations, which adds those texts to the gold standard."""

from random import Random

from django.db import transaction
from django.db.models import F

from annotators.core.annotation import Annotation
from annotators.core.errors import UserError
from tuning.actions import library
from tuning.actions.entity_names import remember_names
from tuning.collection.texts import Annotated
from tuning.gold.document import Document, Reading
from tuning.judging.unknowns import text_by_text
from tuning.models.collection import Collection
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.judgement import Candidate, Judging
from tuning.scoring.modes import Matching

TEXTS = 30
# Texts that the gold standard has already are passed over, so more than those are looked at.
LOOKED_AT = 900


def judge(collection: Collection, least_certain: bool) -> Judging:
    """The texts are copied into an excerpt, which is not listed among the gold standards."""
    entry, owner = collection.recommendation, collection.owner
    gold = entry.gold if entry else None
    texts = _chosen(collection, gold, least_certain)
    pool = [
        (place, Annotation(a.start, a.end, a.mention, a.entity, type=a.type))
        for place, one in enumerate(texts)
        for a in one.labels
    ]
    random = Random(collection.pk)
    random.shuffle(pool)
    if not pool:
        raise UserError("There are no annotations to judge on texts that are not labelled yet.")
    documents = [Document(one.text.text) for one in texts]
    which = "least certain texts" if least_certain else "a sample"
    with transaction.atomic():
        sample = library.save_corpus(
            owner,
            Reading("Collection", documents, language=collection.language),
            name=f"{collection.name[:170]} ({which})",
            domain=entry.domain if entry else "",
            kind=Corpus.Kind.EXCERPT,
        )
        remember_names(sample, [Document("", tuple(one.labels)) for one in texts])
        judging = Judging.objects.create(
            owner=owner,
            gold=sample,
            collection=collection,
            adds_to=gold,
            matching=_matching(collection),
            places=list(range(len(texts))),
            job=Job.objects.create(owner=owner, kind="judging", status=Job.Status.FINISHED),
            pooled=True,
        )
        Candidate.objects.bulk_create(
            Candidate(judging=judging, turn=turn, place=place, annotation=annotation)
            for turn, (place, annotation) in enumerate(text_by_text(pool, random))
        )
    return judging


@transaction.atomic
def delete_judging(judging: Judging) -> None:
    judging.job.delete()
    Corpus.objects.filter(pk=judging.gold_id, kind=Corpus.Kind.EXCERPT).delete()


def _chosen(collection: Collection, gold: Corpus | None, least_certain: bool) -> list[Annotated]:
    done = collection.texts.done()
    if least_certain:
        ranked = done.order_by(F("lowest_score").asc(nulls_last=True), "place")
        places = list(ranked.values_list("place", flat=True)[:LOOKED_AT])
    else:
        places = Random(collection.pk).sample(
            range(collection.size), min(collection.size, LOOKED_AT)
        )
    digests = dict(done.filter(place__in=places).values_list("place", "digest"))
    seen: set[str] = set()
    if gold:
        newest = Corpus.objects.of(collection.owner).versions_of(gold)[-1]
        seen = set(
            newest.texts.filter(digest__in=digests.values()).values_list("digest", flat=True)
        )
    chosen: list[Annotated] = []
    for place in places:
        if len(chosen) < TEXTS and place in digests and digests[place] not in seen:
            seen.add(digests[place])
            chosen += done.filter(place=place).annotated()
    return chosen


def _matching(collection: Collection) -> Matching:
    entry, gives = collection.recommendation, collection.gives
    if entry and entry.tuning:
        return entry.tuning.run.matching
    if gives.entities:
        return Matching("overlap" if gives.offsets else "entity", language=collection.language)
    return Matching("typed" if gives.types else "keyword", language=collection.language)
