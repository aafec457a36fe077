"""How often a least precision or recall holds on held-out texts, on real systems' outputs.

python -m benchmarks.goals [SEEDS]
"""

import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

from pta_site.scripting.reading import read, read_output
from tuning.gold.recorded import RecordedOutput
from tuning.scoring.modes import Matching
from tuning.search.aiming import FEWEST_MATCHES
from tuning.search.options import Genetics, Options
from tuning.search.problem import TuningProblem
from tuning.search.tune import search_and_test

SCORED = Path(__file__).parents[2] / "shared/data/outputs/scored"
GOALS = ("precision:0.7", "precision:0.8", "precision:0.9", "recall:0.5", "recall:0.7")
KINDS = (
    "Some setting meets it on all texts",
    *(f"    {goal}" for goal in GOALS),
    "Said to be in reach",
    "    with a safe margin",
    "Said to be out of reach",
)
# Change the rule by these only, so that the others keep showing how it does on new texts.
DEVELOPMENT = ("kore50", "oke-2015-eval", "reuters-128")
# A target is aimed at over all filter settings, so one generation gives the same choice.
BRIEF = Genetics(generations=1)


def problems():
    for path in sorted(SCORED.glob("*.linked_articles.jsonl")):
        gold = read(path)
        output = RecordedOutput.of(read_output(str(path), gold), gold.documents)
        yield path.name.split(".linked")[0], TuningProblem(gold.documents, output, Matching("span"))


def can_be_met(result, labels):
    """Whether some settings meet it on all texts, with more than a handful of matches."""
    measure, level = result.target
    return any(
        {"precision": precision, "recall": recall}[measure] >= level
        for recall, precision in result.trade_off
        if recall * labels >= FEWEST_MATCHES
    )


def main(seeds):
    held = defaultdict(lambda: ([], []))
    for name, problem in problems():
        reported = not name.endswith(DEVELOPMENT)
        for goal, seed in product(GOALS, range(seeds)):
            options = Options(variants=("direct",), seed=seed, genetics=BRIEF, goal=goal)
            result = search_and_test(problem, options)
            scores = result.recommended.held_out
            kinds = ["Said to be out of reach" if result.out_of_reach else "Said to be in reach"]
            kinds += ["    with a safe margin"] * result.tuning.safe
            if can_be_met(result, scores.gold * result.held_out_texts):
                kinds += ["Some setting meets it on all texts", f"    {goal}"]
            for kind in kinds:
                held[kind][reported].append(result.target.met_by(scores.micro))
    print(f"{'Runs in which the target held':36}{'Development':>14}{'Reported':>14}")
    for kind in KINDS:
        print(f"{kind:36}" + "".join(f"{f'{sum(r)} of {len(r)}':>14}" for r in held[kind]))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
