"""Which of a user's recorded outputs belong to which gold standard, and to which system."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import msgspec
from django.contrib.auth.models import User
from django.core.cache.backends.locmem import LocMemCache

from tuning.comparison.grouping import Output, grouped
from tuning.comparison.holding import Held
from tuning.gold.document import Document
from tuning.models.comparison import OutputSystem
from tuning.models.corpus import Corpus, CorpusText

# A corpus never changes, so a process reads its texts for this only once.
_KNOWN = LocMemCache("held", {"TIMEOUT": None})


def held_by(corpora: Sequence[Corpus]) -> list[Held]:
    keys = {one.pk: f"{one.pk}-{one.profile.checksum}" for one in corpora}
    known = _KNOWN.get_many(keys.values())
    unread = Corpus.objects.filter(pk__in=keys).exclude(
        pk__in=[p for p in keys if keys[p] in known]
    )
    texts = CorpusText.objects.filter(corpus__in=unread)
    rows = texts.order_by("corpus_id", "place").values_list("corpus", "document").iterator()
    for pk, own in groupby(rows, itemgetter(0)):
        known[keys[pk]] = Held.of(msgspec.json.decode(row, type=Document) for _, row in own)
        _KNOWN.set(keys[pk], known[keys[pk]])
    return [known.get(keys[one.pk], Held.of(())) for one in corpora]


def golds_of(output: Corpus, golds: Sequence[Corpus]) -> list[Corpus]:
    """The gold standards whose texts the output contains, with the best match first."""
    return golds_by_output([output], golds)[output]


def golds_by_output(
    outputs: Sequence[Corpus], golds: Sequence[Corpus]
) -> dict[Corpus, list[Corpus]]:
    corpora = [*outputs, *golds]
    held = dict(zip(corpora, held_by(corpora), strict=True))
    found = {}
    for output in outputs:
        likeness = {gold: held[gold].likeness(held[output]) for gold in golds}
        holding = (gold for gold in golds if likeness[gold])
        found[output] = sorted(holding, key=likeness.__getitem__, reverse=True)
    return found


def recorded_systems(user: User) -> dict[str, list[Corpus]]:
    outputs = list(Corpus.objects.of(user).outputs().order_by("id"))
    chosen = dict(OutputSystem.objects.filter(output__owner=user).values_list("output", "name"))
    described = [
        Output(one.name, held, chosen.get(one.pk, ""))
        for one, held in zip(outputs, held_by(outputs), strict=True)
    ]
    return {name: [outputs[p] for p in places] for name, places in grouped(described).items()}
