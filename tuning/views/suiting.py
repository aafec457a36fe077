"""For the forms that offer gold standards, and the annotators that suit them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from annotators.core.annotator import Annotator
from annotators.core.english import counted
from annotators.core.errors import UserError
from tuning.models.corpus import Corpus
from tuning.scoring.modes import choose_matching


def gold_labels(golds: Sequence[Corpus]) -> dict[str, str]:
    """Labels by id. Gold standards with the same name also show when they were added."""
    names = Counter(map(str, golds))
    labels = {}
    for gold in golds:
        added = f", added {gold.created:%d %b %H:%M} UTC" if names[str(gold)] > 1 else ""
        texts = gold.profile.texts
        labels[str(gold.pk)] = f"{gold} ({counted(texts, 'text')}{added})"
    return labels


def usual_annotators(gold: Corpus | None) -> list[str]:
    """The keys of those to tick at first."""
    return ["rake", "yake"] if gold and gold.task == "KW" else ["wiki-linker"]


def warnings(gold: Corpus, annotators: Sequence[Annotator]) -> Iterator[str]:
    """Why a run would be refused or score badly, while the choice can still be changed."""
    try:
        choose_matching(gold.profile, annotators)
    except UserError as error:
        yield str(error)
        return
    for annotator in annotators:
        if annotator.imitates:
            continue
        if annotator.task == "KW" and gold.task != "KW":
            yield (
                f"{annotator.title} finds keywords, but “{gold}” has names and concepts. "
                "Only the words will be compared, not what they link to."
            )
        elif annotator.task != "KW" and gold.task == "KW":
            yield (
                f"{annotator.title} links names and concepts, but “{gold}” has keywords. "
                "An annotator that finds keywords may suit it better."
            )
        elif gold.sample != "wikipedia" and (limit := annotator.caveat(gold.format)):
            yield limit
