"""What a language model's result tells the user besides its scores."""

from collections.abc import Iterator

from annotators.core.english import counted
from annotators.services.chat.brief import Brief
from tuning.gold.dataset import Dataset
from tuning.search.problem import TuningProblem
from tuning.search.split import Split

CAPPED = (
    "To stay within its cap, the search made fewer calls than usual. With a higher cap it may find "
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
