"""What a user can choose as an annotator: an endpoint, or one of their recorded outputs."""

from collections.abc import Callable, Iterable, Sequence

from django.contrib.auth.models import User

from annotators.calling.caller import Caller
from annotators.core.annotator import Annotator
from annotators.core.errors import DeadEnd
from annotators.local.learning_annotator import LearningAnnotator
from annotators.models import Endpoint
from tuning.comparison.systems import distinct
from tuning.gold.dataset import Dataset
from tuning.gold.recorded import RecordedOutput
from tuning.models.corpus import Corpus
from tuning.models.run import SourceChoice

# Both have a `choice_key`, and describe themselves with `annotator(language)`.
Choice = Endpoint | Corpus


def choices(user: User) -> list[Choice]:
    return [*Endpoint.objects.usable_by(user), *Corpus.objects.of(user).outputs()]


def endpoints_among(chosen: Iterable[Choice]) -> list[Endpoint]:
    return [choice for choice in chosen if isinstance(choice, Endpoint)]


def outputs_among(chosen: Iterable[Choice]) -> list[Corpus]:
    return [choice for choice in chosen if isinstance(choice, Corpus)]


def choice_fields(choice: Choice) -> dict[str, Choice]:
    """The choice as a field of an `AnnotatorChoice`."""
    return {"endpoint" if isinstance(choice, Endpoint) else "output": choice}


def whereabouts(choice: Choice) -> str:
    """Where its answers come from, for a label in a form."""
    if isinstance(choice, Corpus):
        return "recorded output"
    if choice.outside:
        return f"the texts go to {choice.host}"
    return "built in" if choice.built_in else "own server"


def learns(choice: Choice) -> bool:
    """Whether it is the learner, which answers only after it has learned from a gold standard."""
    return isinstance(choice, Endpoint) and choice.adapter == LearningAnnotator.name


def source_choices(chosen: Sequence[Choice]) -> list[SourceChoice]:
    return [
        SourceChoice(name, endpoint=one.pk)
        if isinstance(one, Endpoint)
        else SourceChoice(name, output=one.pk)
        for name, one in zip(distinct([str(one) for one in chosen]), chosen, strict=True)
    ]


def described(choice: Choice, language: str, combined: Sequence[Choice] = ()) -> Annotator:
    """Enough to check a run with. The learner has the `combined` as its sources."""
    if not learns(choice):
        return choice.annotator(language)
    names = (one.name for one in source_choices(combined))
    sources = {name: one.annotator(language) for name, one in zip(names, combined, strict=True)}
    return learner_with(choice, sources, language)


def learner_with(choice: Choice, sources: dict[str, Annotator], language: str) -> Annotator:
    learner = LearningAnnotator(sources)
    learner.read_in(language)
    learner.title = str(choice)
    return learner


def answering_sources(
    sources: Sequence[SourceChoice],
    gold: Dataset | None,
    language: str,
    user: User,
    on_progress: Callable[[], None],
) -> dict[str, Annotator]:
    """A recorded output answers only for the texts of a gold standard."""
    made: dict[str, Annotator] = {}
    for one in sources:
        if endpoint := Endpoint.objects.filter(pk=one.endpoint or 0).first():
            made[one.name] = Caller(endpoint, user, on_progress, language)
            made[one.name].look_for(gold.profile.types if gold else ())
        elif gold and (output := Corpus.objects.of(user).filter(pk=one.output or 0).first()):
            made[one.name] = answering(output, gold)
        else:
            raise DeadEnd(f"{one.name} has been deleted. Start a new run without it.")
    return made


def answering(
    choice: Choice,
    gold: Dataset,
    user: User | None = None,
    on_progress: Callable[[], None] = lambda: None,
) -> Annotator:
    """The choice, ready to answer for this gold standard's texts."""
    if learns(choice):
        return choice.annotator(gold.language)
    if isinstance(choice, Endpoint):
        caller = Caller(choice, user, on_progress, gold.language)
        caller.look_for(gold.profile.types)
        return caller
    return RecordedOutput.of(gold.in_own_terms(choice.dataset()), gold.documents)
