"""Evaluating for scripts."""

from collections.abc import Mapping

from pta_site.scripting.installation import online
from pta_site.scripting.reading import FileName, as_gold, as_output
from tuning.gold.dataset import Dataset
from tuning.scoring.evaluation import Evaluation
from tuning.scoring.modes import Mode
from tuning.workflows import evaluate as workflow


def evaluate(
    gold: Dataset | FileName,
    output: Dataset | FileName,
    *,
    match: Mode | None = None,
    whole_words: bool = False,
    threshold: float | None = None,
    top: int | None = None,
    type_mapping: Mapping[str, str | None] | None = None,
    learn_types: bool = False,
) -> Evaluation:
    """Scores a recorded output. The attributes are the keys of `pta evaluate --json`."""
    gold = as_gold(gold)
    output = as_output(output, gold)
    return workflow.evaluate(
        gold, output, online, match, whole_words, threshold, top, type_mapping, learn_types
    )
