"""How many annotator calls the search saves: python -m benchmarks.calls

The first run records real replies and replays Optuna, in about 40 minutes of one core. Both are
kept in the user's cache folder, or in PTA_BENCHMARK_CACHE.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.calls.replay import replay
from benchmarks.calls.report import plot, print_report
from benchmarks.calls.tasks import TASKS

if __name__ == "__main__":
    with ProcessPoolExecutor(min(4, os.cpu_count())) as workers:
        replays = list(workers.map(replay, TASKS))
    print_report(replays)
    plot(replays, Path(__file__).parents[2] / "docs/images/calls.png")
