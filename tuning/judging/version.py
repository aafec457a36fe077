"""The texts and labels of the gold standard that a judging makes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random

from django.db.models import Count, Q

from annotators.entities import NIL, entity_key
from annotators.errors import UserError
from annotators.wikipedia.naming import common_naming
from tuning.gold.document import Document, Label
from tuning.gold.profile import profile
from tuning.judging.labels import as_label, with_labels
from tuning.models.judgement import Candidate, Judging
from tuning.scoring.modes import POSITIONAL


def judged_documents(judging: Judging) -> list[Document]:
    """With what other judgings of the same version have saved, or the newest would lack it."""
    gold, matching = judging.gold, judging.matching
    others = gold.judgings.exclude(pk=judging.pk).exclude(saved_as=None).order_by("id")
    # Without labels of its own, the mode decides what kind of gold standard it becomes.
    judgings = [one for one in others if not judging.from_scratch or one.matching == matching]
    judgings.append(judging)
    documents, added = gold.documents(), _labels(judgings)
    places: Sequence[int] = range(len(documents))
    if judging.from_scratch:
        places = sorted({place for one in judgings for place in finished_places(one)})
    if not any(place in added for place in places):
        raise UserError("There is nothing to save yet. Judge some more, and then save again.")
    known = _known_entities(judging, [documents[place] for place in added], added)
    return [with_labels(documents[p], added.get(p, ()), matching, known) for p in places]


def finished_places(judging: Judging) -> list[int]:
    """Without labels of its own, a text that is half judged would make right answers look wrong."""
    by_place = judging.candidates.order_by().values_list("place")
    left = dict(by_place.annotate(left=Count("id", filter=Q(answer=""))))
    finished = [place for place, count in left.items() if not count]
    # Texts without suggestions are finished from the start, and score 1 for whoever says nothing.
    # All of them at once would crowd a version that is saved early.
    silent = [place for place in judging.places if place not in left]
    Random(judging.pk).shuffle(silent)
    return finished + silent[: len(silent) * len(finished) // max(len(left), 1)]


def _labels(judgings: Sequence[Judging]) -> dict[int, list[Label]]:
    """By place. Where two judgings differ on an annotation, the later one holds."""
    judged: defaultdict[int, dict[object, Label]] = defaultdict(dict)
    for judging in judgings:
        gold, matching = judging.gold, judging.matching
        # The new labels are like the old ones, so that the same match modes fit.
        with_offsets = gold.profile.has_offsets or matching.mode in POSITIONAL
        decided = judging.candidates.exclude(answer__in=["", Candidate.Answer.UNSURE])
        for place, annotation, answer in decided.values_list("place", "annotation", "answer"):
            correct = answer == Candidate.Answer.CORRECT
            new = as_label(annotation, correct, matching.language, with_offsets)
            judged[place][new.start, new.end, new.mention, new.entity] = new
    return {place: list(labels.values()) for place, labels in judged.items()}


def _known_entities(
    judging: Judging, documents: Sequence[Document], added: Mapping[int, Sequence[Label]]
) -> Mapping[str, str]:
    """The gold standard may name by an id, or by a redirect, what was judged by its title."""
    gold, new = judging.gold, [Document("", tuple(labels)) for labels in added.values()]
    if not (named := profile(new, gold.language)).with_entities:
        return {}
    try:
        resolve = common_naming([gold.profile, named], gold.language)
    except UserError:
        # That the look-up has been switched off since is no reason to withhold the judgements.
        return {}
    labels = (label for document in (*documents, *new) for label in document.labels)
    return resolve({entity_key(label.entity or NIL, gold.language) for label in labels} - {NIL})
