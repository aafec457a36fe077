"""The texts and labels of a new version: those of the newest one, and one pool's judgements."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from annotators.core.errors import UserError
from annotators.knowledge.entities import NIL, entity_key
from tuning.actions.judging.naming import resolver
from tuning.gold.document import Document, Label
from tuning.gold.profile import profile
from tuning.judging.labels import as_label, keeps_offsets, question_of, with_labels, without_labels
from tuning.models.corpus import Corpus
from tuning.models.judgement import Candidate, Judging
from tuning.scoring.keys import Keys

_DECIDED = (Candidate.Answer.CORRECT, Candidate.Answer.INCORRECT)


def judged_documents(
    judging: Judging, candidates: Sequence[Candidate], newest: Corpus
) -> list[Document]:
    """Each version is made from the one before, so it holds whatever any pool has saved."""
    own = _by_identity(judging.gold.documents())
    identities = list(own)
    places: Iterable[int] = range(len(own))
    # Attaching a vocabulary makes a version too, which need not have any labels.
    labelled_since = newest != judging.gold and newest.profile.labels
    texts = _by_identity(newest.documents()) if labelled_since else {}
    if judging.from_scratch:
        left = dict.fromkeys(sorted({one.place for one in candidates}), 0)
        left |= Counter(one.place for one in candidates if not one.answer)
        places = sorted(finished_places(judging, left))
    for place in places:
        texts.setdefault(identities[place], own[identities[place]])

    judged = defaultdict(list)
    for one in candidates:
        if identities[one.place] in texts and (one.answer in _DECIDED or one.saved in _DECIDED):
            judged[identities[one.place]].append(one)
    if not judged:
        raise UserError("There is nothing to save yet. Judge some more, and then save again.")
    pool = [one.annotation for one in candidates]
    like = newest if judging.adds_to else judging.gold
    with_offsets = newest.profile.has_offsets or keeps_offsets(like.profile, pool)
    known = _known_entities(judging, [texts[identity] for identity in judged], candidates)
    for identity, some in judged.items():
        texts[identity] = _judged(texts[identity], some, judging, with_offsets, known)
    return list(texts.values())


def finished_places(judging: Judging, left: Mapping[int, int]) -> list[int]:
    """Without labels of its own, a text that is half judged would make right answers look wrong.

    `left` has the number of unanswered candidates of each text that has candidates.
    """
    finished = [place for place, count in left.items() if not count]
    # Texts without suggestions are finished from the start, and score 1 for whoever says nothing.
    # All of them at once would crowd a version that is saved early.
    silent = [place for place in judging.places if place not in left]
    Random(judging.pk).shuffle(silent)
    return finished + silent[: len(silent) * len(finished) // max(len(left), 1)]


def _by_identity(documents: Iterable[Document]) -> dict[object, Document]:
    """Versions may contain different texts, so a text cannot be identified by its position."""
    copies: Counter[Document] = Counter()
    found: dict[object, Document] = {}
    for document in documents:
        bare = replace(document, labels=())
        copies[bare] += 1
        found[bare, copies[bare]] = document
    return found


def _judged(
    document: Document,
    candidates: Sequence[Candidate],
    judging: Judging,
    with_offsets: bool,
    known: Mapping[str, str],
) -> Document:
    """An answer that is new since this pool was last saved replaces what the text has."""
    keys = Keys(document, judging.matching)
    given: dict[object, Label] = {}
    # Questions, each with a value of `incorrect` that no longer holds.
    outdated = set()
    for one in candidates:
        label = as_label(one.annotation, keys, with_offsets)
        question = question_of(label, keys)
        if one.answer in _DECIDED:
            given[question] = replace(label, incorrect=one.answer == Candidate.Answer.INCORRECT)
            if one.answer != one.saved:
                outdated.add((question, not given[question].incorrect))
        elif not _saved_elsewhere(one, judging):
            outdated.add((question, one.saved == Candidate.Answer.INCORRECT))
    document, orphans = without_labels(
        document, lambda label: (question_of(label, keys), label.incorrect) in outdated
    )
    present = {question_of(label, keys) for label in (*document.labels, *orphans)}
    new = [label for question, label in given.items() if question not in present]
    return with_labels(document, [*orphans, *new], judging.matching, known)


def _saved_elsewhere(candidate: Candidate, judging: Judging) -> bool:
    others = Candidate.objects.filter(judging__gold=judging.gold).exclude(judging=judging)
    alike = others.filter(place=candidate.place, saved=candidate.saved)
    return candidate.annotation in alike.values_list("annotation", flat=True)


def _known_entities(
    judging: Judging, documents: Sequence[Document], candidates: Sequence[Candidate]
) -> Mapping[str, str]:
    """The gold standard may name by an id, or by a redirect, what was judged by its title."""
    language = judging.gold.language
    new = Document("", tuple(Label(entity=one.annotation.entity) for one in candidates))
    if not (named := profile([new], language)).with_entities:
        return {}
    labels = (label for document in (*documents, new) for label in document.labels)
    try:
        resolve = resolver(judging, [named])
        return resolve({entity_key(label.entity or NIL, language) for label in labels} - {NIL})
    except UserError:
        # The judgements are still saved if an admin has since switched the look-up off.
        return {}
