"""Plans a run's tunings without any call, so that a run that must fail is refused at once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from random import Random

from annotators.core.english import counted
from annotators.core.errors import UserError
from tuning.actions.sources import Choice
from tuning.gold.document import Document
from tuning.gold.outputs import pair_outputs
from tuning.models.corpus import Corpus
from tuning.models.recommendation import Recommendation
from tuning.scoring.modes import Matching
from tuning.search.options import Options
from tuning.search.plan import SearchPlan
from tuning.search.problem import TuningProblem
from tuning.search.space import Space
from tuning.search.split import split_texts

# Places of texts, or None for all of them.
Sample = list[int] | None
# If the checks pass on this many texts, they pass on all. Reading more is too slow.
SAMPLE = 2_000


def rehearse(
    gold: Corpus,
    tunings: Sequence[tuple[Choice, Recommendation | None]],
    matching: Matching,
    options: Options,
) -> None:
    """Each annotator comes with the recommendation that it starts from."""
    for choice, start in tunings:
        try:
            _on_a_sample_first(gold, partial(_lay_out, gold, choice, start, matching, options))
            choice.annotator(gold.language).check_ready()
        except UserError as error:
            raise UserError(f"{choice} cannot be tuned on “{gold}”. {error}") from error


def check_texts_left(gold: Corpus, start: Recommendation) -> None:
    """Raises a UserError if the recommendation has left no text to test on."""
    inherited = frozenset(start.shaped_by)
    _on_a_sample_first(gold, lambda places: split_texts(_texts(gold, places), inherited, seed=0))


def _on_a_sample_first(gold: Corpus, check: Callable[[Sample], object]) -> None:
    """Checks a sample first. A run is refused only if the check also fails on all the texts."""
    if gold.profile.texts > SAMPLE:
        with suppress(UserError):
            check(Random(0).sample(range(gold.profile.texts), SAMPLE))
            return
    check(None)


def _texts(gold: Corpus, sample: Sample) -> Sequence[Document]:
    return list(gold.documents_at(sample).values()) if sample else gold.reading().documents


def _lay_out(
    gold: Corpus,
    choice: Choice,
    start: Recommendation | None,
    matching: Matching,
    options: Options,
    sample: Sample,
) -> None:
    documents, annotator = _texts(gold, sample), choice.annotator(gold.language)
    inherited = frozenset(start.shaped_by if start else ())
    problem = TuningProblem(documents, annotator, matching, inherited=inherited)
    space = Space(annotator.parameters, start.settings_now if start else None)
    plan = SearchPlan(problem, space, options)
    if isinstance(choice, Corpus):
        answers = _texts(choice, sample and _likely_answers(choice, gold, sample))
        _check_answers(pair_outputs(documents, answers), plan)


def _likely_answers(output: Corpus, gold: Corpus, places: list[int]) -> list[int]:
    """The output's places with the same texts, and the same places, in case it has only ids."""
    digests = gold.texts.filter(place__in=places).values("digest")
    same = output.texts.filter(digest__in=digests).values_list("place", flat=True)
    return [*places, *same[:SAMPLE]]


def _check_answers(paired: Sequence[Document | None], plan: SearchPlan) -> None:
    """Every search needs an answered text, and so does the test."""
    answered = {place for place, one in enumerate(paired) if one}
    tested = [place for fold in plan.held_out for place in fold]
    searched = (plan.scope(number).texts for number in range(plan.searches))
    if any(answered.isdisjoint(texts) for texts in (tested, *searched)):
        raise UserError(
            f"The output holds only {len(answered):,} of the {counted(len(paired), 'text')}, "
            "which is too few to tune and test on. Upload an output for all of them."
        )
