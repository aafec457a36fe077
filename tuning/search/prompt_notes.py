"""What a language model's result tells the user besides its scores."""

from collections.abc import Iterator

from annotators.core.annotation import Rejection
from annotators.core.english import counted
from annotators.core.parameters import Settings
from annotators.services.chat.brief import Brief
from annotators.services.chat.language_model import LanguageModel
from tuning.gold.dataset import Dataset
from tuning.search.pool import Pool
from tuning.search.problem import TuningProblem
from tuning.search.split import Split


def capped(calls: int) -> str:
    return (
        f"To stay within its cap, the run planned {calls:,} calls. With a higher cap it may find "
        "better settings."
    )


def on_examples(brief: Brief, problem: TuningProblem, gold: Dataset, split: Split) -> Iterator[str]:
    if split.crossed:
        yield f"{counted(len(brief.examples), 'text was', 'texts were')} set aside as examples."
    lacking = gold.profile.types.keys() - {*brief.types}
    if lacking and problem.matching.mode == "typed":
        yield (
            f"No example text has the type {' or '.join(sorted(lacking))}, so the tested "
            "prompts did not ask for it. The saved annotator does."
        )
    if brief.naming == "ids":
        yield (
            "The model had to know each entity's id. Attach a vocabulary to the gold standard, "
            "and it can answer with names."
        )


def on_failures(model: LanguageModel, pool: Pool, settings: Settings) -> Iterator[str]:
    """The score leaves out the texts that the recommended settings fail on, so say how many."""
    sent = dict(pool.ledger().sent).get(pool.space.config(settings).request, [])
    texts = {place: pool.problem.documents[place].text for place in sent}
    texts = {place: text for place, text in texts.items() if not model.cannot_take(text)}
    # These answers are stored, so they cost nothing.
    calls = [model.call(texts[place], settings) for place in texts if place in pool.refused]
    if failed := sum(isinstance(one, Rejection) for one in model.answer(calls)):
        yield (
            f"The recommended settings gave no usable answer for {failed:,} of the "
            f"{counted(len(texts), 'text')} that they were tried on. The score is only for the "
            "others, and new texts are likely to fail as often."
        )
