"""What stopping the annotators that cannot win saves and loses, on real systems' outputs.

python -m benchmarks.stopping [SEEDS [GOLD...]]
"""

import sys

import numpy as np

from annotators.core.annotator import Wrapper
from annotators.core.directory import offline
from benchmarks.goals import SCORED
from pta_site.scripting.reading import read, read_output
from tuning.gold.dataset import Dataset
from tuning.gold.document import Reading
from tuning.gold.recorded import RecordedOutput
from tuning.scoring.modes import Matching
from tuning.search.options import Genetics, Options
from tuning.workflows.several import tune_several

GOLDS = ("kore50", "msnbc-updated", "oke-2015-eval", "reuters-128", "wiki-fair-v2-no-coref")
BRIEF = Genetics(generations=12, patience=1)


class Paid(Wrapper):
    """Counts distinct calls, as a service behind the store would."""

    def __init__(self, inner):
        super().__init__(inner)
        self.free, self.asked = False, set()

    def answer(self, calls):
        self.asked.update(call.text for call in calls)
        return self.inner.answer(calls)


def linkers(golds):
    """The gold standards as one, and the systems that have answered all of them."""
    files = {}
    for name in golds:
        for path in sorted(SCORED.glob(f"*_.{name}.linked_articles.jsonl")):
            files.setdefault(path.name.split("_.")[0], []).append(path)
    files = {system: paths for system, paths in files.items() if len(paths) == len(golds)}
    gold = _joined("gold", [read(path) for path in next(iter(files.values()))])
    outputs = [
        _joined(system, [read_output(str(path), gold) for path in paths])
        for system, paths in files.items()
    ]
    return gold, [RecordedOutput.of(output, gold.documents) for output in outputs]


def _joined(name, parts):
    documents = [document for part in parts for document in part.documents]
    return Dataset.of(name, Reading(parts[0].reading.format, documents))


def replay(gold, outputs, seed, in_full):
    paid = {output.name: Paid(output) for output in outputs}
    options = Options(variants=("direct",), seed=seed, genetics=BRIEF, budget=2_500)
    tuned = tune_several(gold, paid, Matching("span"), options, offline, in_full=in_full)
    return tuned.answer.score, sum(len(one.asked) for one in paid.values())


def main(seeds, chosen):
    print(f"{'Gold standard':24}Texts  Systems  F1 in full  F1 lost  Share of calls")
    for golds in [[name] for name in chosen or GOLDS] + ([] if chosen else [GOLDS]):
        gold, outputs = linkers(golds)
        (full, calls), (stopped, fewer) = (
            np.mean([replay(gold, outputs, seed, in_full) for seed in range(seeds)], axis=0)
            for in_full in (True, False)
        )
        print(
            f"{golds[0] if len(golds) == 1 else 'all five as one':24}{len(gold.documents):5}"
            f"{len(outputs):9}{full:12.3f}{full - stopped:9.4f}{fewer / calls:16.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3, sys.argv[2:])
