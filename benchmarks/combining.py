"""The learner with real linkers as its sources: against the best one, and with weak ones.

python -m benchmarks.combining triples|weak
"""

import sys
from itertools import combinations
from random import Random

from annotators.core.directory import offline
from annotators.local.learning_annotator import LearningAnnotator
from benchmarks.stopping import BRIEF, Paid, linkers
from tuning.scoring.modes import Matching
from tuning.search.learning import Teaching
from tuning.search.options import Options
from tuning.search.problem import TuningProblem
from tuning.workflows.screening import screen
from tuning.workflows.tune import tune

SPAN = Matching("span")
TRIPLES = 10
# Each weak source is a linker that keeps this share of its annotations.
WEAK = (("dbpedia_spotlight", 1), ("dbpedia_spotlight", 0.3), ("wat", 0.3), ("rel", 0.2))


class Thinned(Paid):
    def __init__(self, inner, share):
        super().__init__(inner)
        self.share = share

    def answer(self, calls):
        return [
            [one for one in reply if Random(f"{call.text}{one.start}").random() < self.share]
            for call, reply in zip(calls, super().answer(calls), strict=True)
        ]


def options(seed=0):
    return Options(variants=("direct",), seed=seed, genetics=BRIEF)


def triples():
    gold, outputs = linkers(["kore50"])
    print(
        f"{'Sources, each with a seed of its own':44}Learner  Single, by folds  Best in hindsight"
    )
    for seed, three in enumerate(Random(1).sample(list(combinations(outputs, 3)), TRIPLES)):
        learner = LearningAnnotator({one.name: one for one in three})
        found = tune(gold, learner, SPAN, options(seed), offline).result.learning.combination
        print(
            f"{', '.join(learner.sources):44}{found.f1:7.3f}{found.best_single.f1:18.3f}"
            f"{max(one.f1 for one in found.sources):19.3f}",
            flush=True,
        )


def learned_f1(gold, sources):
    problem = TuningProblem(gold.documents, LearningAnnotator(sources), SPAN)
    return Teaching(problem, gold, options()).test().recommended.held_out.f1


def weak():
    print(f"{'Gold standard':16}{'Added to ReFinED':28}Left out  F1 that it would add")
    for name in ("kore50", "oke-2015-eval", "reuters-128"):
        gold, outputs = linkers([name])
        outputs = {one.name: one for one in outputs}
        leader = {"refined": outputs["refined"]}
        without = learned_f1(gold, leader)
        for system, share in WEAK:
            both = leader | {"weak": Thinned(outputs[system], share)}
            hopeless = screen(gold, both, SPAN, options(), offline)["weak"].hopeless
            print(
                f"{name:16}{f'{share:.0%} of {system}':28}{'yes' if hopeless else 'no':>8}"
                f"{learned_f1(gold, both) - without:+22.3f}",
                flush=True,
            )


if __name__ == "__main__":
    {"triples": triples, "weak": weak}[sys.argv[1]]()
